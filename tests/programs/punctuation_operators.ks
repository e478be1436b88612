# What the tutorial's compiler makes of operators that are also syntax.
def unary = (x) x + 10;
5 <= 0                                     #> Evaluated to 1.000000
def binary + 50 (a b) 0
2 * 3 + 4                                  #> Evaluated to 14.000000
def binary , 5 (a b) a * b;
(3, 4)                                     #> Evaluated to 12.000000
def binary ; 1 (a b) a - b;
7; 2                                       #> Evaluated to 5.000000
