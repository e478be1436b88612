# A loop with a user-defined operator: the sum of the first n squares.

def unary ~ (x)
  x * x;

def squares(n)
  var sum = 0 in
  (for i = 1, i < n in
    sum = sum + ~i) :
  sum;

squares(4);
