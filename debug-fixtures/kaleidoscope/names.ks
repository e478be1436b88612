# A debugger knows each function by its name in the source, even if the C library or the C language
# has a use for that name, and `def main()` is where `break main` stops.

def double(x)
  x * 2;                                # @double

def sin(x)
  double(x) + 40;                       # @sin

def printf(format)
  sin(format);                          # @printf

def exit(status)
  printf(status + 1);                   # @exit

def main()
  var total = exit(1) in                # @main
    printd(total);

#> break main
#> break @sin
#> break double
#> run => main @main
#> continue => sin @sin
#> backtrace => sin @sin < printf @printf < exit @exit < main @main
#> locals => x = 2
#> continue => double @double
#> continue => exit 0
#> output => "44.000000\nEvaluated to 0.000000\n"

