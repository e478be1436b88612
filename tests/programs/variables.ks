def order(a) a + (a = 5);
order(1);                                  #> Evaluated to 6.000000
def pair(a b) a * 10 + b;
def arguments(a) pair(a, a = 2);
arguments(1);                              #> Evaluated to 12.000000
var a = 1, b = a + 1, a = a + b, c in a * 100 + b * 10 + c;  #> Evaluated to 320.000000
var a, b in (a = b = 3) + a + b;           #> Evaluated to 9.000000
var a = 1 in (var a = 2 in a = 7) + a;     #> Evaluated to 8.000000
def same(same) if same < 1 then 0 else same + same(same - 1);
same(4);                                   #> Evaluated to 10.000000
var snake_case, _x1 = 2 in (snake_case) = _x1;  #> Evaluated to 2.000000
var x = 1 in x + (if x then x = 10 else 0) + x;  #> Evaluated to 21.000000
