# `int`, `bool` and `%`, and how `print` spells each number.
def var most: int = 9223372036854775807, least: int = -9223372036854775808;

def half: int (n: int) int(n / 2);
def is_even: bool (n: int) n % 2 == 0;
def binary %% 40 : int (a: int, b: int) (a % b + b) % b;

def main()
  print(1e-9, " ", 0.1 + 0.2, " ", 100, " ", -0, " ", 2.5) :  #> 1e-9 0.30000000000000004 100 -0 2.5
  print(1e15, " ", 1e16, " ", 0.0001, " ", 0.00001234) :      #> 1000000000000000 1e16 0.0001 1.234e-5
  print(1 / 0, " ", -1 / 0, " ", 0 / 0, " ", 5e-324) :        #> inf -inf nan 5e-324
  print(pow(2, -44)) :                                        #> 5.684341886080802e-14
  # An `int` wraps, and keeps digits that a double would lose.
  print(most + 1 == least, " ", most - 1, " ", -least) :      #> true 9223372036854775806 -9223372036854775808
  print(least % -1, " ", most * 2) :                          #> 0 -2
  # Whole literals are `int`s only beside one, or where one is wanted.
  print(most + 0.0, " ", 9223372036854775807 + 1) :           #> 9.223372036854776e18 9.223372036854776e18
  (var n: int = 2 * 3 + 1, big: int = 1e15, x = 7 in
    print(n / 2, " ", half(n), " ", x / 2, " ", big + n)) :   #> 3.5 3 3.5 1000000000000007
  print(half(if is_even(4) then 10 else 1e2)) :               #> 5
  print(int(-2.9), " ", int(true), " ", true + true) :        #> -2 1 2
  print(7 % 3, " ", -7 % 3, " ", 7.5 % 2, " ", -7 %% 3) :     #> 1 -1 1.5 2
  print(1 < 2, " ", !1, " ", isnan(0 / 0), " ", isnan(1)) :   #> true false true false
  # A comparison that is kept with no type is a double.
  (var kept = 1 < 2, flag: bool = 1 < 2, small: cint = 4294967295 in
    print(kept, " ", flag, " ", small)) :                     #> 1 true -1
  (for i: int = 3, 1 < i, -1 in print(most - most + i)) :     #> 3
                                                              #> 2
                                                              #> 1
  (while false in print("never"));                            #> Evaluated to 0.000000
