# What gives Kaleidoscope its data takes no name or operator from a program.
def struct(x) x + 1;
def print(x) printd(x);
def len(int x) int * x;
def try(catch) catch + 1;
def raise(true) true;
def exit(x) x;
def calloc2(while) while - 1;
def fmod(a b) 42;

print(struct(len(2, 3)) + try(1) + raise(2) + calloc2(1));  #> 11.000000
                                                            #> Evaluated to 0.000000
var while = 2, false = 3 in while * false;                  #> Evaluated to 6.000000
# The runtime still gets the C library's functions.
exit(7 % 4) + fmod(1, 1);                                   #> Evaluated to 45.000000

def unary % (x) x / 100;
1 %50                                                       #> Evaluated to 1.000000
                                                            #> Evaluated to 0.500000
def binary [ 50 (a b) a - b;
def unary ] (a) -a;
def unary " (a) a * 2;
var a = 5 in a["1 + ]1;                                     #> Evaluated to 2.000000
