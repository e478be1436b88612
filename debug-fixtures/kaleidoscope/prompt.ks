# Conditions, watchpoints and calling functions from the prompt work. At -O0, so does setting a
# variable; at -Og the debugger goes on showing the value that the program has.

def fib(n)
  if n < 2 then n else fib(n - 1) + fib(n - 2);

def half(x)
  x / 2;

def sum(limit)
  var total = 0, large = 0 in
    (for i = 1, i < limit in
       total = total + half(i) :        # @add
       if 20 < total then
         large = i
       else
         0) :
    printd(total) :                     # @print
    total;

sum(10);
fib(1);

#> break @add if i == 4 && total > 1
#> run => @add
#> locals => i = 4, large = 0, limit = 10, total = 3

# The arguments are integers in C's eyes, and must arrive as doubles.
#> print fib(10) => 55
#> print half(i) + total / 2 => 3.5
#> print printd(7) => 0
#> output => "7.000000\n"

#> gdb: watch large
#> gdb: continue => sum
#> gdb: locals => i = 9, large = 9, limit = 10, total = 22.5
#> gdb: continue => sum
#> gdb: print large => 10

# At -Og, lldb finds no address to watch.
#> O0 lldb: watch large
#> O0 lldb: continue => sum
#> O0 lldb: locals => i = 9, large = 9, limit = 10, total = 22.5
#> delete

#> break @print
#> continue => @print
#> O0: set total = 1.5
#> O0: print total => 1.5
#> Og gdb: print total = 1.5 => <error>
#> Og: print total => 27.5
#> continue => exit 0
#> O0: output => "1.500000\nEvaluated to 1.500000\nEvaluated to 1.000000\n"
#> Og: output => "27.500000\nEvaluated to 27.500000\nEvaluated to 1.000000\n"
