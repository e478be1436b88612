# Each `#>` line is a line of output, with both streams in one pipe.
2 + 3 * 4 - 1;           #> Evaluated to 13.000000
10 - 4 - 3;              #> Evaluated to 3.000000
64 / 4 / 2;              #> Evaluated to 8.000000
.5 + 1. + 25e-2 + 1E1;   #> Evaluated to 11.750000
2 < 1 + 2;               #> Evaluated to 1.000000
--3;                     #> Evaluated to 3.000000
-2 * -3;                 #> Evaluated to 6.000000
if 0 then 1else 2;       #> Evaluated to 2.000000

# Fusing the product with the sum would keep the bits that rounding drops.
def residue(a b c) (a * b - c) * 1e20;
residue(0.1, 10, 1);     #> Evaluated to 0.000000
# Reordering the sum would keep the 1.
def absorb(big) big + 1 - big;
absorb(1e17)             #> Evaluated to 0.000000
