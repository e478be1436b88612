# A matrix product: turning points by a quarter, and moving them along.

# `points` has any number of rows.
def multiply(product: double[][3], points: double[][3], transform: double[3][3])
  for row: int = 0, row < len(points) - 1 in
    for column: int = 0, column < len(transform[0]) - 1 in
      var sum = 0 in
      (for k: int = 0, k < len(transform) - 1 in
        sum = sum + points[row][k] * transform[k][column]) :
      product[row][column] = sum;

def set(row: double[3], a b c)
  row[0] = a : row[1] = b : row[2] = c;

def turn(count: int)
  var points: double[count][3], turned: double[count][3], transform: double[3][3] in
  set(transform[0], 0, 1, 0) :
  set(transform[1], -1, 0, 0) :
  set(transform[2], 10, 20, 1) :
  (for i = 0, i < count - 1 in
    set(points[i], i, i * i, 1)) :
  multiply(turned, points, transform) :
  print(points, " become ", turned);

turn(3);
