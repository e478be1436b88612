// Every integer operator, on each pair of ranks, both folded and at run time.
#include <limits.h>
#include <stdio.h>

void constants(void) {
  printf("%d %d %d %d\n", 017, 0x1F, 0XaB, 'a' + '\n' + '\0' + '\x7f' + '\101' + '\'');
  printf("%zu %zu %zu %zu %zu\n", sizeof 2147483647, sizeof 2147483648, sizeof 0xffffffff,
         sizeof 0x100000000, sizeof 'a');
  printf("%d %d %d %d\n", -1 < 0u, -1 < 0L, -1L < 0u, -1LL < 0ul);
  printf("%d %d %d\n", -0x80000000 > 0, -2147483648 > 0, '\377' == (char)255);
  printf("%d %d %d %d\n", 7 / -2, -7 / 2, 7 % -2, -7 % 2);
  printf("%d %u %ld %llu\n", -16 >> 2, -16u >> 2, 1L << 40, ULLONG_MAX / 3);
  printf("%d %d %d %d\n", ~5, !5, -+-5, 1 ? 2 : 1 / 0);
  printf("%d %d %d\n", 0 && 1 / 0, 2 || 1 / 0, 1 + 2 * 3 << 1 & 12 | 1 ^ 3);
  printf("%d %d %d\n", (char)300, (unsigned char)-1, (short)70000);
}

void signed_operators(int a, int b) {
  printf("%d %d %d %d %d ", a + b, a - b, a * b, a / b, a % b);
  printf("%d %d %d %d %d %d ", a & b, a | b, a ^ b, ~a, -a, a >> (b & 7));
  printf("%d%d%d%d%d%d", a < b, a <= b, a > b, a >= b, a == b, a != b);
  printf("%d%d%d\n", a && b, a || b, !a);
}

void unsigned_operators(unsigned a, unsigned long b) {
  printf("%lu %lu %lu %lu %lu ", a + b, a - b, a * b, a / b, a % b);
  printf("%u %u %u %u ", -a, ~a, a << (b & 31), a >> (b & 31));
  printf("%d%d%d%d\n", a < b, a <= b, a > b, a >= b);
}

void promotions(signed char c, unsigned char u, short s, unsigned short w) {
  printf("%d %d %d %d %d ", c + u, c * s, w - u, -w, ~u);
  printf("%zu %zu %zu ", sizeof(c + c), sizeof +s, sizeof(c << 1L));
  printf("%d %u %ld %lu %d\n", c < u, (unsigned)c, (long)s, (unsigned long)c, u << 8);
}

void compound_assignments(void) {
  signed char c = 100;
  unsigned char u = 200;
  short s = -5;
  unsigned n = 7;
  long l = 1;
  printf("%d ", c += 100);
  printf("%d ", c /= 3u);
  printf("%d ", u *= 2);
  printf("%d ", u >>= 3L);
  printf("%d ", s %= 3);
  printf("%d ", s -= 2.7);
  printf("%u ", n -= 9);
  printf("%u ", n /= -2L);
  printf("%ld ", l <<= 40);
  printf("%ld ", l |= 5);
  printf("%ld ", l ^= -1);
  printf("%ld\n", l &= 0xffffffff);
  u = 255;
  printf("%d ", u++);
  printf("%d ", u--);
  printf("%d ", ++u);
  printf("%d\n", --u);
  l = n = c = 257 + 128;
  printf("%ld\n", l);
}

int calls;
int count(int value) {
  calls = calls * 10 + value + 1;
  return value;
}

void sequencing(void) {
  int r = count(0) && count(1);
  r += count(1) || count(2);
  r += count(0) || (count(3) && !count(0));
  count(1) && count(4);
  count(0) ? count(5) : count(6);
  printf("%d %d\n", r, calls);
  calls = 0;
  r = (count(1), count(2), count(3));
  r ? (void)count(4) : (void)0;
  printf("%d %d %zu\n", r, calls, sizeof count(9));
}

int main(void) {
  int values[] = {0, 1, -1, 7, -13, 255, 40000};
  constants();
  for (int i = 0; i < 7; i++)
    for (int j = 1; j < 7; j++) {
      signed_operators(values[i], values[j]);
      unsigned_operators(values[i], values[j]);
      promotions(values[i], values[j], values[i], values[j]);
    }
  compound_assignments();
  sequencing();
  return INT_MAX % 251;
}
