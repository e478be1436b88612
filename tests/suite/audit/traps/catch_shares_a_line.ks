# The `catch` began with a reload on line 0, which gdb took for the end of the `try` on its line.
def guarded(x)
  try
    (if x < 1 then
      raise(x)
    else 0) :
    x + 1 catch e in
    e;

guarded(0);
