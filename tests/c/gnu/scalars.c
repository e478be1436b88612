// Every operator on every scalar type and every conversion, at the edges of each type.
#include <stdio.h>
#include <string.h>

typedef __int128 i128;
typedef unsigned __int128 u128;

#define INTEGERS(X) \
  X(signed char) X(unsigned char) X(short) X(unsigned short) X(int) X(unsigned) X(long) \
  X(unsigned long) X(i128) X(u128)
#ifdef __x86_64__
#define FLOATS(X) X(float) X(double) X(long double) X(__float128)
#else
#define FLOATS(X) X(float) X(double) X(long double)
#endif
#define COUNT(array) (int)(sizeof array / sizeof *array)
#define EACH(name, array) for (int name = 0; name < COUNT(array); name++)

static unsigned long digest;

static void note(u128 bits) {
  digest = (digest * 1000003 ^ (unsigned long)bits) * 1000003 ^ (unsigned long)(bits >> 64);
}

// The sign of a NaN is the compiler's choice, and so is the padding of a long double.
#define NOTE_FLOAT(T, value) do { \
    T it = (value); \
    u128 bits = 0; \
    memcpy(&bits, &it, _Generic(it, long double: 10, default: sizeof it)); \
    note(it != it ? 1 : bits); \
  } while (0)

static void report(const char *what, const char *type) {
  printf("%s %s: %016lx\n", what, type, digest);
  digest = 0;
}

static const i128 integers[] = {
  0, 1, -1, 2, -7, 127, -128, 255, 32767, -32768, 0x7fffffff, -0x80000000l, 0xffffffff,
  0x123456789abcdef1, (i128)1 << 63, ((i128)1 << 63) + 1025, -((i128)1 << 63), (i128)1 << 64,
  (i128)0x7654321 << 77 | 99, (u128)1 << 127, ~((u128)1 << 127),
};

static const double floats[] = {
  0, -0.0, 0.75, -0.75, 1, -2.5, 100.9, 40000.5, 3e9, -3e9, 1e19, 1e30, -1e30, 1e-40,
  __builtin_inf(), __builtin_nan(""),
};

#define COMPARE(a, b) \
  note((a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5); \
  if (a < b) note(1); \
  if (a >= b) note(2); \
  if (a == b) note(3)

#define OVERFLOW(T, builtin) { T result; note(builtin(a, b, &result)); note(result); }

#define INTEGER_OPERATORS(T) \
  EACH(i, integers) { \
    T a = integers[i]; \
    note(a / 8); note(a % 8); note(a / 7); note(a % 1); note(a >> 3); note(a > 100); note(!a); \
    EACH(j, integers) { \
      T b = integers[j]; \
      COMPARE(a, b); \
      note(a & b); note(a | b); note(a ^ ~b); \
      note(a >> j * 6 % (8 * sizeof a)); note((u128)a << j * 6); \
      if (b != 0 && b != (T)-1) { note(a / b); note(a % b); } \
      OVERFLOW(T, __builtin_add_overflow) \
      OVERFLOW(T, __builtin_sub_overflow) \
      OVERFLOW(T, __builtin_mul_overflow) \
    } \
  } \
  report("operators", #T);

#define FLOAT_OPERATORS(T) \
  EACH(i, floats) EACH(j, floats) { \
    T a = floats[i], b = floats[j]; \
    COMPARE(a, b); \
    NOTE_FLOAT(T, a + b); NOTE_FLOAT(T, a - b); NOTE_FLOAT(T, a * b); NOTE_FLOAT(T, a / b); \
    NOTE_FLOAT(T, -a); NOTE_FLOAT(T, a - 0.5f); \
  } \
  report("operators", #T);

#define TO_INTEGER(U) note((U)a);
#define TO_FLOAT(U) NOTE_FLOAT(U, a);
// Only a number that the type can hold may be converted to it.
#define TRUNCATE(U) { \
    int is_signed = (U)-1 < 0; \
    double limit = 2.0 * ((u128)1 << (8 * sizeof(U) - 1 - is_signed)); \
    if (a < limit && a > (is_signed ? -limit : -1)) note((U)a); \
  }

static void from_integers(void) {
#define FROM(T) \
  EACH(i, integers) { \
    T a = integers[i]; \
    TO_INTEGER(_Bool) TO_INTEGER(signed char) TO_INTEGER(unsigned short) TO_INTEGER(int) \
    TO_INTEGER(unsigned) TO_INTEGER(long) TO_INTEGER(u128) FLOATS(TO_FLOAT) \
  } \
  report("conversions from", #T);
  INTEGERS(FROM)
#undef FROM
}

static void from_floats(void) {
#define FROM(T) \
  EACH(i, floats) { \
    T a = (T)floats[i] / 3 * 2; \
    INTEGERS(TRUNCATE) TO_INTEGER(_Bool) TO_FLOAT(float) TO_FLOAT(double) TO_FLOAT(long double) \
  } \
  report("conversions from", #T);
  FLOATS(FROM)
}

static long mix(long a, long b, long c, long d, long e, long f, long g) {
  return ((((((a * 3 + b) * 5 + c) * 7 + d) * 11 + e) * 13 + f) * 17) + g;
}

// More values are alive than there are registers, and arguments must change places.
static void crowd(long *p, double *q) {
  long (*indirect[])(long, long, long, long, long, long, long) = {mix};
  note(p[0] - (p[1] - (p[2] - (p[3] - (p[4] - (p[5] - (p[6] - (p[7] - (p[0] - p[3] * p[5])))))))));
  note(mix(p[0], p[1], p[2], p[3], p[4], p[5], p[6]));
  note(indirect[p[0] - 1](p[1], p[0], (long)(p + 2 - p), p[3], mix(p[7], 1, 2, 3, 4, 5, 6), p[5], p[6]));
  NOTE_FLOAT(double, q[0] - (q[1] - (q[2] - (q[0] * q[1] - (q[2] / (q[1] - (q[0] - (q[2] -
                     (q[1] * (q[0] - (q[2] + mix(1, 2, 3, 4, 5, 6, p[1]))))))))))));
  report("crowded", "registers");
}

static int sparse(long n) {
  switch (n) {
    case -0x8000000000000000: return 1;
    case -7: case -1: case 0: case 1: case 2: case 4: return 2 + n;
    case 127: return 20;
    case 0xffffffff: return 21;
    case 0x123456789abcdef1: case 0x123456789abcdef2: case 0x123456789abcdef3:
    case 0x123456789abcdef4: case 0x123456789abcdef6: return 22;
    default: return 23;
  }
}

int main(void) {
  INTEGERS(INTEGER_OPERATORS)
  FLOATS(FLOAT_OPERATORS)
  from_integers();
  from_floats();
  crowd((long[]){1, 20, 300, 4000, 5, 60, 700, 8000}, (double[]){1.5, 2.25, 7});
  EACH(i, integers) note(sparse(integers[i]));
  report("switch on", "long");
}
