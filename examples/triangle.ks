# The second call has its arguments the wrong way round.

def leg(hypotenuse other)
  sqrt(hypotenuse * hypotenuse - other * other);

def area(hypotenuse side)
  side * leg(hypotenuse, side) / 2;

area(5, 3);
area(3, 5);
