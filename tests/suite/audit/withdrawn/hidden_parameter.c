/* The inner `step` has no entry in the inlined copy, so lldb shows the parameter in its place. */
int printf(const char *format, ...);

static void walk(int step) {
  printf("%d\n", step);
  for (int round = 0; round < 2; round++) {
    static int step = 7;
    step += round;
    printf("%d\n", step);
  }
}

int main(void) {
  walk(3);
  return 0;
}
