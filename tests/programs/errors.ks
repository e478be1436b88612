# `raise` and `try`. Each frame that an error leaves has arrays to free.
def struct Point(x y);
extern later(n: int);

def dive: int (depth: int)
  var row: double[depth + 1], grid: int[600][2] in
  (if depth > 2 then raise(len(row) + grid[0][0]) else 0) :
  dive(depth + 1) + 1;

def checked: Point (x) if x < 0 then raise(x) else Point(x, x);
def or_else(x, fallback) try checked(x).y catch _e in fallback;
def through(n: int) var kept: int[n] in later(len(kept)) : print("not reached");
def later(n: int) raise(n);

def main()
  (try print(dive(0)) catch e in print("caught ", e)) :               #> caught 4
  print(or_else(2, 9), " ", or_else(-2, 9)) :                         #> 2 9
  (try through(7) catch e in print(e)) :                              #> 7
  # A handler's own error goes to the next `try` out.
  print(try (try raise(1) catch e in raise(e + 1)) catch f in f * 10) :  #> 20
  # The `try` that is over catches no more, and variables keep what they were given.
  (var rounds: int = 0 in
    (try
      (try 0 catch _e in print("stale")) :
      while true in
        var scratch: double[rounds + 1] in
        rounds = rounds + 1 :
        if len(scratch) == 3 then raise(0.5) else 0
    catch e in print(rounds, " ", e))) :                              #> 3 0.5
  (try checked(-1) catch e in Point(e, 0)).x;                          #> Evaluated to -1.000000
