static int clamp(int value, int limit) {
  if (value > limit) // @compare
    return limit;    // @cut
  return value;      // @keep
}
