# `next` follows evaluation order. It does not bounce to the `def` line, to a trailing `:`, or into
# the branch not taken.

def sign(x)
  if x < 0 then                         # @negative
    0 - 1                               # @minus
  else if 0 < x then                    # @positive
    1                                   # @plus
  else
    0;                                  # @zero

def tally(limit)
  var sum = 0,                          # @sum
      odd = 0 in                        # @odd
    (for i = 1, i < limit in            # @loop
       (if odd then                     # @which
          sum = sum + i                 # @add
        else
          sum = sum - i) :              # @subtract
       odd = !odd)                      # @flip
    :
    printd(sum)                         # @print
    :
    sum;                                # @result

def countdown(n)
  for i = n,                            # @from
      1 < i,                            # @while
      0 - 1 in                          # @by
    putchard(48 + i);                   # @digit

def clamp(x)
  var low =                             # @low
        if x < 0 then                   # @below
          0                             # @floor
        else
          x in                          # @keep
    low;                                # @clamped

sign(-5);                               # @first
sign(5);                                # @second
sign(0);                                # @third
tally(2);                               # @fourth
countdown(2);                           # @fifth
clamp(7);                               # @sixth
sign(1);                                # @last

#> break @first
#> run => @first
#> step => @negative
#> next => @minus, @second
#> step => @negative
#> next => @positive, @plus, @third
#> step => @negative
#> next => @positive, @zero, @fourth

# The body runs before the test.
#> step => @sum
#> next => @odd, @loop
#> next => @which, @subtract, @flip, @loop
#> next => @which, @add, @flip, @loop
#> next => @print, @result, @fifth

# Each round is body, step, condition.
#> step => @from
#> next => @digit, @by, @while
#> next => @digit, @by, @while, @sixth

#> step => @low
#> next => @below, @keep, @clamped, @last
#> continue => exit 0
