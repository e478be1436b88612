# A g++ program calls Kaleidoscope, which calls back. The exception that the callback throws passes
# through Kaleidoscope's frames, which takes unwind tables.

extern check(x);

def binary % 40 (a b)
  check(fmod(a, b));                    # @remainder

def digit(n)
  var last = n % 10 in                  # @digit
    last;

#> with host.cpp by g++ -g -c
#> flags -lstdc++

#> break @check
#> run => check @check
#> backtrace => check @check < binary% @remainder < digit @digit < Host::ask @ask < main @first
#> frame 2
#> locals => n = 42
#> frame 3
#> print number => 42
#> delete
#> break @caught
#> continue => main @caught
#> continue => exit 0
#> output => "2\nzero\n"
