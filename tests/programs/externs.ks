extern odd(a);
def even(n) if n == 0 then 1 else odd(n - 1);
def odd(b) if b == 0 then 0 else even(b - 1);
even(10);                                  #> Evaluated to 1.000000

extern atan2(y x);
extern putchard(byte);
atan2(0, 1) + hypot(3, 4) + fma(2, 3, 4);  #> Evaluated to 15.000000

# Nothing reaches this call, so nothing needs to define it.
extern nowhere(x);
def unused() nowhere(1);

def many(a b c d e f g h i j) a - b + c - d + e - f + g - h + i * j;
many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);       #> Evaluated to 86.000000
