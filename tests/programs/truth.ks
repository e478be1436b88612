def nan() 0 / 0;
def test(x) if x then 1 else 2;
def digits(a, b, c, d, e, f) printd(((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f + 2e6);
def compare(a b) digits(a < b, a > b, a <= b, a >= b, a == b, a != b);
def loud(x) printd(x) : x;

def main()
  compare(1, 2) :                                       #> 2101001.000000
  compare(2, 2) :                                       #> 2001110.000000
  compare(3, 2) :                                       #> 2010101.000000
  compare(nan(), 2) :                                   #> 2110001.000000
  digits(test(nan()), test(-0), test(0.1), !nan(), !!5, !0) :  #> 2221111.000000
  digits(0 | 3, 0 | 0, 2 & 3, 2 & 0, 1 | 0 & 0, nan() | 0) :   #> 2101010.000000
  loud(0) & loud(7) :                                   #> 0.000000
                                                        #> 7.000000
  loud(1) | loud(8)                                     #> 1.000000
                                                        #> 8.000000
#> Evaluated to 1.000000
