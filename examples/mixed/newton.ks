# A square root by Newton's method.
def newton(square rounds)
  var guess = square in
  (for round = 1, round < rounds in
    guess = (guess + square / guess) / 2) :
  guess;
