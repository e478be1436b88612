def area(width height)
  width * (height + 1;

def volume(width height depth)
  area(width, height) * dept + dept;

def broken(x
  x;

volum(1, 2, 3) + broken(1, 2) + area(1);
1.2.3;
later(1);
def later(x) if x then 1;
