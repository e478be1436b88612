// `step` goes from C into Kaleidoscope, and from there into C again.

double area(double width, double height);

double scale(double length) {
  return 10 * length; // @scale
}

int main(void) {
  double result = area(2, 3); // @call
  return result != 60;        // @end
}

//> with parts/area.ks

//> break main
//> run => @call
//> step => area @area
//> locals => width = 2, height = 3
//> step => scale @scale
//> backtrace => scale @scale < area @area < main @call
//> finish => area @area returning 20
//> next => main @end
//> locals => result = 60
//> continue => exit 0
