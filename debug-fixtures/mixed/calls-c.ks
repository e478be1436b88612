# A backtrace crosses from Kaleidoscope to gcc's C and back, and gdb still finds the C source: an
# index of names in one object alone would hide it.

extern apply_twice(x);

def halve(x)
  x / 2;                                # @halve

apply_twice(20);                        # @call

#> with apply.c by gcc -g -c

#> break @apply
#> run => apply_twice @apply
#> step => halve @halve
#> next => @again
#> locals => x = 20, once = 10
#> step => halve @halve
#> locals => x = 10
#> backtrace => halve @halve < apply_twice @again < main @call
#> finish => apply_twice returning 5
#> continue => exit 0
#> output => "Evaluated to 5.000000\n"
