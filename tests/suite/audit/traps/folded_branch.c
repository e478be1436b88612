/* The optimiser removed a branch, and its breakpoint moved to the next line and fired there. */
static int clamp(int value, int limit) {
  if (value > limit)
    return limit;
  return value;
}

int main(void) {
  int verbose = 0;
  int result = clamp(3, 9);
  if (verbose)
    result = 0;
  return result;
}
