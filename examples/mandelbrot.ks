# Draws the Mandelbrot set in text.

# The squared length of the vector (x, y).
def binary ^^ 30 (x y)
  x * x + y * y;

# How many rounds the point (re, im) takes to leave the circle of radius 2.
def escape(re im limit)
  var x = 0,
      y = 0,
      rounds = 0 in
  (for round = 1, round < limit & x ^^ y <= 4 in
    var next = x * x - y * y + re in
    y = 2 * x * y + im :
    x = next :
    rounds = round) :
  rounds;

def shade(rounds)
  if rounds >= 60 then
    putchard(64)       # @
  else if rounds > 10 then
    putchard(111)      # o
  else if rounds > 5 then
    putchard(45)       # -
  else
    putchard(32);

# Inside the loops, `row` and `column` are shadowed by their places in the plane.
def draw(rows columns)
  for row = 0, row < rows - 1 in
    (for column = 0, column < columns - 1 in
      var row = 2.2 * row / (rows - 1) - 1.1,
          column = 2.8 * column / (columns - 1) - 2.1 in
      shade(escape(column, row, 60))) :
    putchard(10);

draw(21, 65);
