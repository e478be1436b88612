# `step` and function breakpoints arrive with every argument right. A backtrace shows each call's
# own line, and `finish` shows the value.

def fib(n)
  if n < 2 then                         # @test
    n                                   # @base
  else
    fib(n - 1) +                        # @left
    fib(n - 2);                         # @right

# Two more arguments than there are registers for.
def weigh(a b c d e f g h i j)
  a + b + c + d + e + f + g + h + i * j; # @weigh

def mean(x y) (x + y) / 2;              # @mean

def last(x)
  mean(x, 0.5);                         # @tail

mean(3, 4);                             # @first
weigh(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);   # @second
last(2);                                # @third
fib(3);                                 # @fourth

#> break @first
#> run => main @first
#> step => mean @mean
#> locals => x = 3, y = 4
#> O0: finish => @first returning 3.5

#> break weigh
#> continue => weigh @weigh
#> locals => a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10
#> backtrace => weigh @weigh < main @second

# A call in tail position keeps its caller's frame.
#> break mean
#> continue => mean @mean
#> backtrace => mean @mean < last @tail < main @third
#> frame 1
#> locals => x = 2

#> break @base
#> continue => @base
#> backtrace => fib @base < fib @left < fib @left < main @fourth
#> continue => @base
#> backtrace => fib @base < fib @right < fib @left < main @fourth
#> locals => n = 0
#> frame 1
#> locals => n = 2
#> frame 2
#> locals => n = 3
#> finish => fib returning 0
#> finish => fib returning 1
#> print n => 3
#> continue => @base
#> backtrace => fib @base < fib @right < main @fourth
#> continue => exit 0
