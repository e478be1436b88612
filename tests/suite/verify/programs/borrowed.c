/* Code that comes from macros, from inline functions in headers and from a generator. */
#include <ctype.h>
#include <stdatomic.h>
#include <stdio.h>
#include <assert.h>
#include <byteswap.h>
#define SWAP(a,b) do { int t_ = a; a = b; b = t_; } while (0)
#define DEF(n) static int get_##n(int k) { int z = k + n; return z; }
#define MAX(a,b) ({ typeof(a) _a = (a); typeof(b) _b = (b); _a > _b ? _a : _b; })
DEF(1)
DEF(
2)
inline int c99(int x) { return x + 1; }
static inline __attribute__((always_inline)) int always(int x) { int y = x * 2; return y; }
extern inline __attribute__((always_inline, gnu_inline)) int gnu(int x) { return x * 3; }
int old(a, b)
  int a;
  char *b;
{ return a + *b; }
int main(int n, char **v) {
  atomic_int at = 1;
  int a = 1, b = toupper(n) + getc_unlocked(stdin);
  char buf[n + 1];
  buf[0] = 1;
  SWAP(a,
       b);
  assert(a);
#line 100 "parse.y"
  int gen = MAX(a, MAX(b, 3));
  a += gen;
#line 37 "a.c"
#include "body.inc"
  return get_1(a) + get_2(b) + always(a) + gnu(a) + atomic_exchange(&at, 2) + bswap_32(n) + buf[0] + old(1, "x") + included;
}
