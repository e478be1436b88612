# At -O1 and above a variable may be unavailable, but it is never wrong, and inlined calls keep
# their frames.

def show(x)
  printd(x) :                           # @show
  x + 1;

def scale(x factor)
  var product = x * factor in
    show(product) * 2;                  # @scale

scale(7, 3);                            # @call

#> only O1 O2 O3
#> break @show
#> run => show @show
#> backtrace => show @show < scale @scale < main @call
#> locals => x = 21 or <unavailable>
#> frame 1
#> locals => x = 7 or <unavailable>, factor = 3 or <unavailable>, product = 21 or <unavailable>
#> delete
#> continue => exit 0
#> output => "21.000000\nEvaluated to 44.000000\n"
