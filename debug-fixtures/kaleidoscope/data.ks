# Arrays, structs and globals print whole, where they are made and where they are passed.

def struct Body(x y mass);
def var steps: int = 0, title = "orbit";
def var pair: int[steps + 2], entries: int[steps + 4];

def heavier: bool (body: Body, limits: double[2])
  body.mass > limits[0];                                    # @compare

def weight(bodies: Body[], spare: Body[])
  var sum = 0, i: int = 0, limits: double[2] in
  (while i < len(bodies) in                                 # @test
    sum = sum + heavier(bodies[i], limits) :                # @add
    steps = steps + 1 :                                     # @count
    i = i + 1) :                                            # @next
  sum + len(spare);

def count: int (n: int)
  var bodies: Body[n], spare: Body[1], rows: int[n][2] in
  bodies[0] = Body(1, 2, 0.5) :                             # @fill
  bodies[n - 1].x = 7 :                                     # @last
  rows[2][1] = 5 :                                          # @row
  print("weight ", weight(bodies, spare)) :                 # @print
  entries[3] = rows[2][1] :                                    # @store
  int(bodies[n].x);                                         # @fault

count(3);                                                   # @start

#> break @fill
#> run => @fill
#> print bodies => {{x = 0, y = 0, mass = 0}, {x = 0, y = 0, mass = 0}, {x = 0, y = 0, mass = 0}}
#> print title => "orbit"
#> next => @last, @row, @print
#> print bodies[2].x => 7
#> print rows => {{0, 0}, {0, 0}, {0, 5}}
#> print sqrt(bodies[0].y + 2) => 2
#> print floor(sin(n)) => 0

#> break @add if i == 2 && bodies[i].x > 6
#> continue => @add
#> print bodies => {{x = 1, y = 2, mass = 0.5}, {x = 0, y = 0, mass = 0}, {x = 7, y = 0, mass = 0}}
#> print spare => {{x = 0, y = 0, mass = 0}}
#> print heavier(bodies[0], limits) => true
#> step => @compare
#> locals => body = {x = 7, y = 0, mass = 0}, limits = {0, 0}
#> backtrace => heavier @compare < weight @add < count @print < main @start
#> frame 2
#> print rows => {{0, 0}, {0, 0}, {0, 5}}
#> delete

#> watch steps
#> continue => weight
#> print steps => 3
#> delete
#> watch entries[3]
#> continue => count
#> print pair => {0, 0}
#> print entries => {0, 0, 0, 5}
#> delete

# An index out of range stops in its own frame.
#> gdb: continue => @fault
#> lldb: continue => SIGTRAP @fault
#> backtrace => count @fault < main @start
#> print n => 3
