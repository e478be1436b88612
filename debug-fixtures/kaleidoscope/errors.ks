# A debugger stops at a `raise`, and steps from it to the `catch`.

def root(x)
  var work: double[int(fabs(x))] in
  if x < 0 then                       # @test
    raise(x)                          # @raise
  else
    sqrt(len(work));

def safe(x)
  try                                 # @try
    root(x) :                         # @call
    print("fine")                     # @fine
  catch problem in                    # @catch
    print("caught ", problem);        # @handle

safe(4);
safe(-2);                             # @second
assert(root(-3) > 0);                 # @uncaught

#> break @raise
#> run => @raise
#> backtrace => root @raise < safe @call < main @second
#> next => @catch, @handle
#> locals => problem = -2, x = -2
#> delete

# One breakpoint stops at every `raise`.
#> break kaleidoc_raise
#> continue
#> frame 1
#> print x => -3

# An error that nothing catches stops with its frames still there.
#> gdb: continue => @raise
#> lldb: continue => SIGTRAP @raise
#> backtrace => root @raise < main @uncaught
#> print work => {0, 0, 0}
