def steps(x)
  printd(x)
  x + 1;
deff typo(x) x;
def logic(a b) a && b;
def power(a b) a ^ b;
def braces(a) { a; a };
def assign(a) a + 1 = 2;
def pasted(a) a − 1;
def keyword(a) if a thn 1 else 2;
typo(1) + steps;
