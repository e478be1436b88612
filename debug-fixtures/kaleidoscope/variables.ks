# A variable is visible from just after it is bound to the end of its scope, in every frame, with
# its true value.

def probe(x)
  x;                                    # @probe

def shadow(a)
  (var a = a + 1,                       # @rebind
       b = probe(a) * 10,               # @second
       a = a * b in                     # @again
     probe(a)) :                        # @inner
  a = a + 100 :                         # @outer
  a;                                    # @assigned

def loops(i)
  (for i = i + 1, i < 7 in              # @header
     var square = i * i in              # @square
       probe(square)) :                 # @body
  (var k in                             # @sibling
     k) :                               # @unset
  i;                                    # @after

def exact()
  var tenth = 0.1,
      huge = 1e300,
      minus = -0,
      infinite = 1 / 0,
      undefined = infinite - infinite in
    0;                                  # @exact

shadow(1);                              # @first
loops(5);
exact();
var top = 8 in                          # @top
  probe(top);                           # @use
0;                                      # @end

# An initialiser sees the outer variable of its name, and so does the debugger.
#> break shadow
#> run => @rebind
#> locals => a = 1
#> next => @second
#> locals => a = 2
#> print a => 2
#> print b => <error>
#> step => probe @probe
#> frame 1
#> locals => a = 2
#> frame 2
#> locals => none
#> break @again
#> continue => @again
#> locals => a = 2, b = 20
#> next => @inner
#> locals => a = 40, b = 20
#> print a => 40
#> step => @probe
#> frame 1
#> print a => 40
#> next => @outer
#> locals => a = 1
#> print b => <error>
#> next => @assigned
#> print a => 101

# A loop's variable hides the parameter, and a variable in its body starts afresh in each round.
#> break loops
#> continue => @header
#> locals => i = 5
#> next => @square
#> locals => i = 6
#> next => @body
#> locals => i = 6, square = 36
#> next => @header
#> locals => i = 6
#> next => @square
#> locals => i = 7
#> next => @body, @header, @sibling
#> locals => i = 5
#> next => @unset
#> locals => i = 5, k = 0
#> next => @after
#> locals => i = 5

#> break @exact
#> continue => @exact
#> locals => tenth = 0.1, huge = 1e300, minus = -0, infinite = inf, undefined = nan

#> next => @top
#> locals => none
#> next => @use
#> locals => top = 8
#> next => @end
#> locals => none
