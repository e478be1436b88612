/* Part of calls-c.ks. */

double halve(double x);

double apply_twice(double x) {
  double once = halve(x); // @apply
  return halve(once);     // @again
}
