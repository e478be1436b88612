# A debugger stops where the NaN is made, and not where it shows.

def leg(c a)
  var square = c * c - a * a in
    sqrt(square);                # @root

def area(c a)
  a * leg(c, a) / 2;             # @area

area(5, 3);
area(3, 5);                      # @bad

#> flags --check
#> run => SIGILL @root
#> backtrace => leg @root < area @area < main @bad
#> locals => c = 3, a = 5, square = -16
