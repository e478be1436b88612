#include <stdio.h>
#include <stdlib.h>

void swap(double *a, long i, long j) {
  double kept = a[i];
  a[i] = a[j];
  a[j] = kept;
}

long partition(double *a, long first, long last) {
  long border = first;
  for (long i = first; i < last; i++) {
    if (a[i] < a[last]) swap(a, i, border++);
  }
  swap(a, border, last);
  return border;
}

void sort(double *a, long first, long last) {
  if (first >= last) return;
  long middle = partition(a, first, last);
  sort(a, first, middle - 1);
  sort(a, middle + 1, last);
}

long seed = 7;

long random_below(long limit) {
  seed = (seed * 1103515245 + 12345) % 2147483648;
  return seed % limit;
}

int main(void) {
  long count = 3000000;
  double *numbers = calloc(count, sizeof *numbers);
  for (long i = 0; i < count; i++) numbers[i] = random_below(1000000007) / 4.0;
  sort(numbers, 0, count - 1);
  printf("%f\n", numbers[1000000]);
  free(numbers);
}
