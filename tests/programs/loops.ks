def say(x) putchard(48 + x) : x;
def line() putchard(10);

def main()
  # The test comes after the body.
  (for i = 1, i < 3 in say(i)) : line() :                 #> 123
  (for i = 5, 0 in say(i)) : line() :                     #> 5
  (for i = 6, 0 < i, -2 in say(i)) : line() :             #> 6420
  # Body, step, condition.
  (for i = 0, say(2) & i < 1, say(1) in say(0)) : line() :  #> 012012
  # The step is added to what the body left.
  (for i = 0, i < 6 in say(i) : i = i + 2) : line() :     #> 036
  (var i = 9 in (for i = i - 8, i < 2 in say(i)) : say(i)) : line() :  #> 129
  for i = 0, 0 in 7
#> Evaluated to 0.000000
