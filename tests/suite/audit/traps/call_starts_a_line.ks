# The breakpoint of the last line belongs on its call of `twice`, and the audit wanted it later.
def twice(x) x * 2;
def add(a b) a + b;

def f(n)
  n = add(n,
          twice(n)) : n + 1;

f(3);
