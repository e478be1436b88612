# A breakpoint on a line with one statement fires once each time the statement runs, before it
# runs, and never for code that does not run.

def collatz(n)
  if n < 2 then                         # @done
    0                                   # @base
  else if fmod(n, 2) then               # @parity
    1 + collatz(3 * n + 1)              # @odd
  else
    1 + collatz(n / 2);                 # @even

def triangle(rows)
  var total = 0,                        # @total
      unused in                         # @default
    (for row = 1,                       # @start
         row < rows in                  # @test
       for column = 1, column < row in
         total = total + 1) :           # @count
    (if total < 0 then                  # @check
       printd(total)                    # @negative
     else
       putchard(43)) :                  # @positive
    total;                              # @result

def idle(x)
  x + 1;                                # @idle

collatz(6);                             # @first
triangle(4);                            # @second

# Nothing that the line does has happened yet.
#> break @count
#> break @positive
#> run => @count
#> print total => 0
#> continue => @count
#> print total => 1
#> output => "Evaluated to 8.000000\n"
#> continue 8
#> print total => 9
#> continue => @positive
#> output => ""
#> continue => exit 0
#> output => "+Evaluated to 10.000000\n"

# 6 3 10 5 16 8 4 2 1
#> hits collatz => 9
#> hits @done => 9
#> hits @base => 1
#> hits @parity => 8
#> hits @odd => 2
#> hits @even => 6

#> hits @total => 1
#> hits @default => 1
#> hits @start => 1
#> hits @test => 4
#> hits @count => 10
#> hits @check => 1
#> hits @positive => 1
#> hits @result => 1
#> hits @first => 1
#> hits @second => 1
#> never @negative
#> never @idle
