// Each case is run twice. With `bad` 0 it comes as near to its fault as it can, and with 1 it
// commits it. The comment has the kind of check and the words under the operation.

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct pair { int first, second; };
struct node { struct node *next; unsigned bits : 3; struct pair pair; int items[2]; };
struct old { char tag[1]; char text[2]; };

int elsewhere(int gives);
static int table[4];
static volatile long sink;

static int twice(int n) { return 2 * n; }
static int second(struct pair pair) { return pair.second; }
static int integer(int gives) { if (gives) return 0x5a5a5a5a; }
static double real(int gives) { if (gives) return 1; }
static struct pair both(int gives) { if (gives) return (struct pair){1, 2}; }

__attribute__((no_sanitize("signed-integer-overflow"))) static int exempt(int n) { return n + 1; }

static long attempt(int line, int bad) {
  struct node node = {0}, *p = bad ? NULL : &node;
  struct old *old = calloc(1, 64);
  int (*function)(int) = bad ? NULL : twice, (*open)(int) = integer;
  int grid[2][3] = {{0}}, sized[bad + 2], n = INT_MAX - 1 + bad, later;
  switch (line) {
  case __LINE__: return n + 1;                          // overflow: 2147483647 + 1 does not fit in 32 bits
  case __LINE__: return ++n;                            // overflow: 2147483647 + 1 does not fit in 32 bits
  case __LINE__: return -2 - n;                         // overflow: -2 - 2147483647 does not fit in 32 bits
  case __LINE__: return -(-n - 1);                      // overflow: 0 - -2147483648 does not fit in 32 bits
  case __LINE__: return (LONG_MAX / 2 + bad) * 2;       // overflow: 4611686018427387904 * 2 does not fit in 64 bits
  case __LINE__: return ((__int128)bad << 126) * -3;    // overflow: 85070591730234615865843651857942052864 * -3 does not fit in 128 bits
  case __LINE__: return (-n - 1) / (bad - 2 * bad | 1); // overflow: -2147483648 / -1 does not fit in 32 bits
  case __LINE__: return (-n - 1) % -1;                  // overflow: -2147483648 % -1 does not fit in 32 bits
  case __LINE__: return (1 + bad) << 31;                // overflow: 2 << 31 does not fit in 32 bits
  case __LINE__: return (-1 - bad) << 31;               // overflow: -2 << 31 does not fit in 32 bits
  case __LINE__: return 7 / (1 - bad);                  // division: 7 / 0
  case __LINE__: return UINT_MAX % (1 - bad);           // division: 4294967295 % 0
  case __LINE__: return 1u << (31 + bad);               // shift: 1 << 32: the count must be from 0 to 31
  case __LINE__: return -8L >> -bad;                    // shift: -8 >> -1: the count must be from 0 to 63
  case __LINE__: return (int)(2147483647.5 + bad / 2.); // conversion: 2147483648 does not fit in a signed integer of 32 bits
  case __LINE__: return (int)(-2147483648.5 - bad / 2.); // conversion: -2147483649 does not fit in a signed integer of 32 bits
  case __LINE__: return (unsigned char)(-0.9f - bad);   // conversion: -1.9 does not fit in an unsigned integer of 8 bits
  case __LINE__: return (long)(LONG_MIN * 1.0L - bad);  // conversion: -9223372036854775809 does not fit in a signed integer of 64 bits
  case __LINE__: return (long)(bad ? NAN : -0x1p63f);   // conversion: NaN does not fit in a signed integer of 64 bits
  case __LINE__: return p->pair.second;                 // null: `p` is null
  case __LINE__: return p->bits = 1;                    // null: `p` is null
  case __LINE__: return second(p->pair);                // null: `p` is null
  case __LINE__: node = *p; return 0;                   // null: `p` is null
  case __LINE__: return function(1);                    // null: `function` is null
  case __LINE__: return __sync_fetch_and_add(p->items, 1); // null: `p` is null
  case __LINE__: return table[3 + bad];                 // bounds: the index is 4, and the length 4
  case __LINE__: return table[-bad] = 1;                // bounds: the index is -1, and the length 4
  case __LINE__: return &table[4 + bad] - table;        // bounds: the index is 5, and the length 4
  case __LINE__: return grid[0][2 + bad];               // bounds: the index is 3, and the length 3
  case __LINE__: return grid[1 + bad][0];               // bounds: the index is 2, and the length 2
  case __LINE__: return grid[2 + bad] - grid[0];        // bounds: the index is 3, and the length 2
  case __LINE__: return node.items[1 + bad];            // bounds: the index is 2, and the length 2
  case __LINE__: return old->tag[bad];                  // bounds: the index is 1, and the length 1
  case __LINE__: { int u = u; if (!bad) u = 1; return u; } // unset: `u`, from line
  case __LINE__: return sized[1 + 2 * bad] = 1;         // bounds: the index is 3, and the length 3
  case __LINE__: if (!bad) later = 1; return later;     // unset: `later`, from line 29, has no value yet
  case __LINE__: for (int i = 0; i <= bad; i++) { int u; if (!i) u = 1; sink = u; } return 0; // unset: `u`, from line
  case __LINE__: { if (bad) goto past; int u = 1; past: return u; } // unset: `u`, from line
  case __LINE__: { int u; if (!bad) sscanf("1", "%d", &u); return u; } // unset: `u`, from line
  case __LINE__: integer(0); return integer(!bad);      // return: `integer` reached its end with no `return`
  case __LINE__: real(0); return real(!bad);            // return: `real` reached its end with no `return`
  case __LINE__: both(0); return both(!bad).first;      // return: `both` reached its end with no `return`
  case __LINE__: open(0); return open(!bad);            // return: it reached its end with no `return`
  case __LINE__: elsewhere(0); return elsewhere(!bad);  // return: `elsewhere` reached its end with no `return`
  case __LINE__: if (bad) __builtin_unreachable(); return 0; // unreachable: the program promised never to get here
  case __LINE__: return 0.0 / (1 - bad) > 0;            // nan: 0 / 0 gives NaN
  case __LINE__: return sqrtf(-bad) > 0;                // nan: sqrtf(-1) gives NaN
  case __LINE__: return (bad ? INFINITY : NAN) * 0 > 0; // nan: inf * 0 gives NaN
  case __LINE__: return (bad ? 1e308 : INFINITY) * 2 > 0; // infinity: 1e+308 * 2 gives inf
  case __LINE__: return (float)(1e38 * (1 + 9 * bad)) > 0; // infinity: narrowing 1e+39 gives inf
  }
  // None of this is a fault.
  return old->text[9] + (UINT_MAX + (unsigned)n) + exempt(n) + (char)(n - 1) + (-n << 0) + (long)&p->pair;
}

int main(int count, char **arguments) {
  printf("before\n");
  sink = attempt(atoi(arguments[1]), atoi(arguments[2]));
  printf("after\n");
}
