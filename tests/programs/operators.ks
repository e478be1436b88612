def binary % (a b) a * 10 + b;
1 % 2 * 3 + 4;                             #> Evaluated to 20.000000
1 % 2 % 3;                                 #> Evaluated to 123.000000
def binary |> 5 (a, b) a * 100 + b;
1 |> 2 | 0;                                #> Evaluated to 1.000000
def binary ** 60 (base n) if n < 1 then 1 else base * base ** (n - 1);
3 * 2 ** 4;                                #> Evaluated to 48.000000
def unary @ (x) x + 1;
@@1 ** 2;                                  #> Evaluated to 9.000000
var x = 0 in x<-1;                         #> Evaluated to 0.000000
var x in x=-1;                             #> Evaluated to -1.000000

extern binary ? 50 (a b);
def early() 2 * 3 ? 1;
def binary ? (a b) a - b;
early() + 2 * 3 ? 1;                       #> Evaluated to 8.000000

# A default holds until the program defines the operator.
def before() 6 / 3 : 4;
def binary / 40 (a b) a + b;
def binary : 1 (a b) 0;
def unary - (a) 5;
before();                                  #> Evaluated to 4.000000
6 / 3 + -1;                                #> Evaluated to 14.000000
printd(1) : 9;                             #> 1.000000
                                           #> Evaluated to 0.000000
def binary $ 1 (a b) a;
3 $ printd(2) $ 4;                         #> 2.000000
                                           #> Evaluated to 3.000000

# The symbol that `|>` would get.
def binary_pipe_greater() 7;
binary_pipe_greater() |> 1;                #> Evaluated to 701.000000
