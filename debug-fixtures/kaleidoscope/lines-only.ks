# -gline-tables-only is enough for breakpoints, stepping and backtraces.

def inner(x)
  printd(x) :                           # @print
  x;                                    # @result

def outer(x)
  inner(x + 1) * 2;                     # @outer

outer(1);                               # @call

#> flags -gline-tables-only
#> break @print
#> run => inner @print
#> next => @result
#> backtrace => inner @result < outer @outer < main @call
#> locals => none
