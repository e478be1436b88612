// Variable-length arrays: sizes, parameters, pointers to them, and when their memory is freed.
#include <stdio.h>

static int trace(int rows, int columns, int grid[*][*]);

static int trace(int rows, int columns, int grid[rows][columns]) {
  columns = 0;
  int sum = sizeof grid[0];
  for (int i = 0; i < rows; i++) sum += grid[i][i];
  return sum;
}

static int next(int *counter) { return ++*counter; }
static int evaluated(int count, char unused[next(&count)]) { return count + !unused; }

int main(void) {
  int rows = 3, columns = 4, counter = 1;
  int grid[rows][columns];
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) grid[i][j] = 10 * i + j;
  printf("%zu %zu %d\n", sizeof grid, sizeof grid[0], trace(rows, columns, grid));

  int (*row)[columns] = grid;
  row += 2;
  row--;
  printf("%d %td %d\n", (*row)[1], row - grid, ((int (*)[columns / 2])grid)[3][1]);

  typedef long Row[next(&counter)];
  Row first, second[2];
  printf("%zu %zu %d\n", sizeof first, sizeof second, counter);
  printf("%zu ", sizeof(char[next(&counter)]));
  printf("%d %d\n", counter, evaluated(5, "x"));

  // Each of these would overflow the stack if it were not freed.
  long sum = 0;
  for (int round = 0; round < 4000; round++) {
    volatile char large[10000 + round];
    large[round] = 1;
    if (round % 2) continue;
    sum += large[round];
  }
again:;
  volatile char large[10000 + counter];
  large[0] = 1;
  sum += large[0];
  if (++counter < 4000) goto again;
  printf("%ld\n", sum);
}
