/* Built-in functions, atomics, variable-length arrays and `setjmp`. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

struct __attribute__((packed)) header { char kind; long size; };
static jmp_buf escape;

static long sum(int count, ...) {
  va_list list, again;
  va_start(list, count);
  va_copy(again, list);
  long total = 0;
  for (int i = 0; i < count; i++) total += va_arg(list, int) * va_arg(again, int);
  va_end(again);
  va_end(list);
  return total;
}

static int width(int size) { return size + 1; }
static int corner(int size, int grid[][width(size)]) { return grid[size - 1][size]; }

static int trace(int size) {
  int grid[size][size + 1];
  for (int i = 0; i < size; i++)
    for (int j = 0; j <= size; j++) grid[i][j] = i * j;
  int total = (unsigned long)grid % 16 + corner(size, grid);
  for (int i = 0; i < size; i++) total += grid[i][i];
  return total;
}

static int misaligned(void *address) { return (unsigned long)address % 16 != 0; }
__attribute__((noreturn)) static void fail(int code) { longjmp(escape, code); }
__attribute__((const)) static int cube(int n) { return n * n * n; }

int main(int argc, char **argv) {
  unsigned bits = 0x00f0u * argc;
  printf("%d %d %d %x\n", __builtin_clz(bits), __builtin_ctzl(bits), __builtin_popcount(bits),
         __builtin_bswap32(bits));
  int product;
  printf("%d ", __builtin_mul_overflow(argc << 30, 4, &product));
  printf("%d %g\n", product, __builtin_copysign(__builtin_fabs(-2.5 * argc), -1));
  if (__builtin_expect(argc > 5, 0)) __builtin_trap();
  __builtin_prefetch(argv);

  long shared = 5, expected = 8;
  __atomic_fetch_add(&shared, 3, __ATOMIC_RELAXED);
  __atomic_compare_exchange_n(&shared, &expected, 12, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  __atomic_fetch_nand(&shared, 4, __ATOMIC_SEQ_CST);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  static _Atomic int turn = 3;
  printf("%ld %d\n", __atomic_load_n(&shared, __ATOMIC_ACQUIRE), atomic_exchange(&turn, argc));

  struct header headers[2] = {{1, 1L << 40}, {2, argc}};
  int five[5], seven[7];
  printf("%ld %ld %d %d\n", headers[0].size + headers[1].size, sum(8, 1, 2, 3, 4, 5, 6, 7, 8),
         trace(argc + 3), misaligned(five) + misaligned(seven));

  double _Complex z = argc + 2.0i;
  z = z * z / (z + 1);
  printf("%g %g %d\n", __real__ z, __imag__ z, cube(argc + 1));

  volatile int tries = 0;
  if (setjmp(escape) < 3) fail(++tries);
  printf("%d\n", tries);
}
