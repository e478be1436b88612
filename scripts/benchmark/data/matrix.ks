# The product of examples/matrix.ks, on square matrices whose size is known only at run time.
def multiply(product: double[][], left: double[][], right: double[][])
  for row: int = 0, row < len(left) - 1 in
    for column: int = 0, column < len(right[0]) - 1 in
      var sum = 0 in
      (for k: int = 0, k < len(right) - 1 in
        sum = sum + left[row][k] * right[k][column]) :
      product[row][column] = sum;

def var size: int = 200;

def main()
  var a: double[size][size], b: double[size][size], c: double[size][size] in
  (for i: int = 0, i < size - 1 in
    for j: int = 0, j < size - 1 in
      a[i][j] = (i + j) % 7 / 600 :
      b[i][j] = (i * j) % 5) :
  (for round = 1, round < 40 in
    multiply(c, a, b) :
    multiply(b, a, c)) :
  printd(b[17][33]);
