/* The block has no code in the inlined copy, so gdb lets its `x` hide the parameter. */
int printf(const char *format, ...);

static int twice(int x) {
  printf("%d\n", x);
  for (int round = 0; round < 2; round++) {
    int x[2] = {round, 1};
    x[1] += x[0];
  }
  return printf("%d\n", x * 2);
}

int main(int count, char **words) {
  return twice(count) - 2;
}
