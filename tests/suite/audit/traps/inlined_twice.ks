# Two inlined calls in a row looked like one.
def unary ~ (v)
  1 - v;

def both(a b)
  ~a + ~b;

both(2, 5);

# An inlined call left no code on its line, and lldb gave its first stop to that line.
both(1,
     ~7);
