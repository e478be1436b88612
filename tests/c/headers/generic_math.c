// <tgmath.h> picks each function by the types of its arguments.
#include <stdio.h>
#include <tgmath.h>

#define SHOW(call) \
  printf("%s: %zu %.4Lf %.4Lf\n", #call, sizeof(call), creall(call), cimagl(call))

int main(void) {
  float complex z = 3 + 4 * I;
  int exponent;
  SHOW(sqrt(4));
  SHOW(sqrt(4.0f));
  SHOW(sqrt(sqrt(16.0L)));
  SHOW(sqrt(z));
  SHOW(fabs(z));
  SHOW(conj(z));
  SHOW(cimag(2.0f));
  SHOW(pow(2.0f, 3));
  SHOW(pow(2.0f, 3.0f));
  SHOW(pow(z, 2.0));
  SHOW(fmax(1.0f, 2.0L));
  SHOW(ldexp(1.0f, 3));
  SHOW(frexp(8.0f, &exponent));
  SHOW(fma(1.0f, 2.0f, 3));
  SHOW(lround(2.5f));
}
