# Two inlined calls in a row looked like one.
def unary ~ (v)
  1 - v;

def both(a b)
  ~a + ~b;

both(2, 5);
