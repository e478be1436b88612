static int is_even(int n) {
  return n % 2 == 0;
}

static inline int either(int first, int *flag) {
  if ((first || // @test
       is_even(first)) && *flag)
    return 1;
  return 0;
}
