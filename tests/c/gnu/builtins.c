// Built-in functions, on constants and at run time.
#include <limits.h>
#include <stdio.h>

#define BITS(x) printf("%d %d %d %d %d %d %x %llx\n", __builtin_clz(x), __builtin_ctzl(x), __builtin_popcountll(x), \
  __builtin_parity(x), __builtin_ffs(x), __builtin_clrsb(x), __builtin_bswap16(x), (unsigned long long)__builtin_bswap64(x))
#define KINDS(x) printf("%d %d %d %d %d %d\n", !!__builtin_isnan(x), __builtin_isinf_sign(x), !!__builtin_isfinite(x), \
  !!__builtin_isnormal(x), !!__builtin_signbit(x), __builtin_fpclassify(0, 1, 2, 3, 4, x))
#define CHECKED(op, type, a, b) do { type result; int over = __builtin_##op##_overflow(a, b, &result); \
  printf("%d:%lld ", over, (long long)result); } while (0)
#define IN_TYPES(op, a, b) do { CHECKED(op, signed char, a, b); CHECKED(op, int, a, b); CHECKED(op, unsigned, a, b); \
  CHECKED(op, long, a, b); CHECKED(op, unsigned long, a, b); } while (0)
#define OVERFLOWS(a, b) do { IN_TYPES(add, a, b); IN_TYPES(sub, a, b); IN_TYPES(mul, a, b); puts(""); } while (0)

static int folded[__builtin_popcount(7) + __builtin_strlen("ab")];
_Static_assert(__builtin_types_compatible_p(const int, int) && !__builtin_types_compatible_p(int, long), "");
_Static_assert(__builtin_add_overflow_p(INT_MAX, 1, 0) && __builtin_constant_p(1 + 2), "");

int main(void) {
  volatile int number = 0x1230, negative = -7;
  volatile unsigned long most = ULONG_MAX;
  BITS(0x1230);
  BITS(number);
  BITS(negative);
  volatile double samples[] = {0.0, -0.0, 1e-310, -2, __builtin_inf(), -__builtin_inf(), __builtin_nan("")};
  for (int i = 0; i < 7; i++) KINDS(samples[i]);
  KINDS(-1e-40f);
  printf("%d %d %d\n", __builtin_isless(samples[3], 0), __builtin_isunordered(samples[6], 1.f), __builtin_islessgreater(samples[0], samples[1]));
  OVERFLOWS(number, negative);
  OVERFLOWS(most, most);
  OVERFLOWS(most, negative);
  OVERFLOWS(INT_MAX, 2);
  OVERFLOWS(number, 1000000);

  char *buffer = __builtin_alloca(number), fixed[8];
  __builtin_memcpy(buffer, "text", 5);
  __builtin_prefetch(buffer, 0, 1);
  __builtin___strcpy_chk(fixed, buffer, __builtin_object_size(fixed, 0));
  printf("%s %zu %g %d\n", fixed, sizeof folded, __builtin_sqrt(number + 0.0), __builtin_choose_expr(0, "no", 4));
  if (__builtin_expect(number == 0, 0)) __builtin_unreachable();
  printf("%s %d\n", __builtin_FUNCTION(), __builtin_frame_address(0) != 0);

  long counter = 5, expected = 4;
  printf("%ld ", __sync_fetch_and_add(&counter, 2));
  printf("%ld ", __sync_val_compare_and_swap(&counter, 7, 12));
  printf("%ld ", __atomic_nand_fetch(&counter, 6, __ATOMIC_RELAXED));
  printf("%d ", __atomic_compare_exchange_n(&counter, &expected, 0, 0, negative & 0, __ATOMIC_RELAXED));
  printf("%ld %ld\n", expected, __atomic_load_n(&counter, __ATOMIC_ACQUIRE));

  int passed;
  __asm__ volatile("" : [out] "=r"(passed) : "0"(41 + 1), "m"(counter) : "memory");
  printf("%d\n", passed);
}
