// long double, complex numbers, wide literals, alignment, and what counts as a constant.
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <uchar.h>
#include <wchar.h>

static long double third = 1.0L / 3, tiny = 0x1p-16000L;
static double complex rotation = (1 + 2 * I) * (3 - I), quotient = 4 / (1.0 + I);
static wchar_t wide[] = L"é" "x\x100";
static char16_t pair[] = u"😀";
static alignas(64) char aligned;
struct spaced { char first; alignas(32) char second; };

static void show(long double complex z) { printf("%Lg%+Lgi\n", creall(z), cimagl(z)); }
static float complex halved(float complex z) { return z / 2; }

int main(void) {
  volatile long double one = 1;
  printf("%.20Lf %d %La %d\n", third, one / 3 == third, tiny, one + LDBL_EPSILON > 1);
  printf("%llu %Lf %g\n", (unsigned long long)(one * 0x1p63L), (long double)UINT64_MAX, (double)third);

  double complex z = rotation;
  show(z);
  show(quotient);
  show(z * z / (z - 1));
  show(halved(z++));
  show(2 - z);
  show(-z * 0.5);
  z *= I;
  z += one;
  show(z);
  double real = z;
  real *= I;
  printf("%g %d %d %d %g\n", real, z == z, z != 1, !z, cabs(3 + 4 * I));
  show(CMPLX(INFINITY, 0) * 2);

  printf("%zu %x %x %zu %x %x %x\n", wcslen(wide), wide[0], wide[2], sizeof pair, pair[0], U'😀', L'\xff');
  printf("%d %d %d %d\n", isnan(NAN) != 0, isinf(-HUGE_VAL) != 0, signbit(-0.0) != 0, fpclassify(DBL_MIN / 2) == FP_SUBNORMAL);
  alignas(128) int local = 0;
  printf("%d %d %zu %zu\n", (int)((uintptr_t)&aligned % 64), (int)((uintptr_t)&local % 128), sizeof(struct spaced), alignof(struct spaced));
}
