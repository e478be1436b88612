# A variable that changes only the sign of its zero.
def flip(x)
  x = x * -1 :
  x = x * -1 :
  x;

flip(0);
