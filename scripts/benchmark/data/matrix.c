#include <stdio.h>
#include <stdlib.h>

void multiply(long rows, long inner, long columns, double product[rows][columns],
              double left[rows][inner], double right[inner][columns]) {
  for (long row = 0; row < rows; row++) {
    for (long column = 0; column < columns; column++) {
      double sum = 0;
      for (long k = 0; k < inner; k++) sum += left[row][k] * right[k][column];
      product[row][column] = sum;
    }
  }
}

long size = 200;

int main(void) {
  double (*a)[size] = calloc(size, sizeof *a), (*b)[size] = calloc(size, sizeof *b);
  double (*c)[size] = calloc(size, sizeof *c);
  for (long i = 0; i < size; i++) {
    for (long j = 0; j < size; j++) {
      a[i][j] = (i + j) % 7 / 600.0;
      b[i][j] = (i * j) % 5;
    }
  }
  for (int round = 0; round < 40; round++) {
    multiply(size, size, size, c, a, b);
    multiply(size, size, size, b, a, c);
  }
  printf("%f\n", b[17][33]);
  free(a), free(b), free(c);
}
