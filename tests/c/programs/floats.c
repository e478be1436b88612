// Floating constants, arithmetic, comparisons, and conversions to and from each integer type.
#include <math.h>
#include <stdio.h>

float third = 1.0f / 3;
double widened = 0.1f, from_integer = 9007199254740993L;
int truncated = -2.9;
unsigned long huge = 1.5e19;

void compare(double a, double b) {
  printf("%d%d%d%d%d%d", a < b, a <= b, a > b, a >= b, a == b, a != b);
  printf("%d%d%d%d ", !a, a && b, a || b, a ? 1 : 0);
  if (!(a < b)) putchar('n');
}

void convert(double d, unsigned long big, unsigned u, signed char c) {
  printf("%d %d %u %ld %lu ", (char)(d / 100), (int)-d, (unsigned)d, (long)-d, (unsigned long)(d * 1e15));
  printf("%a %a %a %a %a\n", (float)d, (double)big, (float)big, (double)u, (float)c);
}

float scale(float x, int n) { return x * n + 0.1; }

int main(void) {
  printf("%a %a %a %a %a\n", 1., .5, 1e3, 1.5E-3, 012.5);
  printf("%a %a %a %a\n", 0x1.8p1, 0x.1p-4f, 0x1p-1074, 0x1.fffffffffffff8p0);
  printf("%a %a %a\n", 0x1.000001p0f, 0x1.0000011p0f, 1.00000017881393432617187499f);
  printf("%a %a %a %d %lu\n", third, widened, from_integer, truncated, huge);
  printf("%zu %zu %zu\n", sizeof 1.f, sizeof(1.f + 1L), sizeof(1.f + 1.));
  printf("%a %a %a\n", -0.0, 0.1 + 0.2, 0.1f + 0.2f);
  double values[] = {0, -0.0, 1.5, NAN, INFINITY};
  for (int i = 0; i < 5; i++) {
    for (int j = 0; j < 5; j++) compare(values[i], values[j]);
    putchar('\n');
  }
  convert(12345.678, -1, -1, -7);
  convert(0.99, 9223372586610589697ul, 16777217, 127);
  float f = 16777215;
  double d = 0.5;
  int n = 7;
  f++, ++f, d--, n *= 1.5, d /= n, f -= 1e-9;
  printf("%a %a %d %a %a\n", f, d, n, -d, scale(d, 3));
  printf("%f %f %f\n", sqrt(n), pow(2, n), fabsf(-f));
  return d;
}
