#include "loops.h"
#include "unused.h"

int sum(int *a, int n, int k) {
  int s = 0;
  int unused = k / n;
  for (int i = 0; i < n; i++)
    s += SQUARE(a[i]) + halve(k);
  return s;
}

void chase(int *a, int n, int gap) {
  for (int i = 1; i < n; i++)
    a[i] = opaque(a[i - gap]);
}

int pick(int c, int a) {
  int x;
  if (c > 3)
    x = 1;
  else
    x = a;
  return x;
}
