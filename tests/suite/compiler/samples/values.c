/* A variable of each type that needs more of a debugger than a number does. */
#include <stdarg.h>

#define LIMIT 12
#define SQUARE(x) ((x) * (x))

typedef int Four __attribute__((vector_size(16)));
typedef long Loose __attribute__((aligned(2)));
struct flags { unsigned low : 3, : 2; int sign : 4; _Bool on : 1; long wide : 40; };
union number { int whole; unsigned char bytes[4]; };
struct tagged { char tag; union { int number; struct { short x, y; }; }; };
struct __attribute__((packed)) tight { char kind; int size : 20; long rest; };
struct __attribute__((aligned(32))) spacious { char only; };
struct point { double x; int y; };
struct large { long values[4]; };

Four vector;
Loose loose = 3;
_Thread_local int own = 6;
static int unprototyped();
int (*old)() = unprototyped;
int (*variadic)(const char *, ...);
void (*nothing)(void);
static int unprototyped(n) char n; { return n; }

struct point moved(struct point from, struct large by) {
  from.x += by.values[3];
  return from;
}

struct large widened(struct point from) {
  struct large result = {{from.y, 2, 3, 4}};
  return result;
}

int look(int length) {
  struct flags flags = {5, -3, 1, -(1L << 35)};
  union number number = {0x01020304};
  struct tagged tagged = {'t', {0x00020001}};
  struct tight tight = {1, -70000, 9};
  struct spacious spacious = {'s'};
  _Bool truth = 1;
  double _Complex z = 1.5 + 2.5i;
  long double precise = 1.25L;
  __int128 huge = (__int128)1 << 70;
  volatile int changing = 4;
  _Atomic long shared = 5;
  int row[length], grid[length][length + 1];
  for (int i = 0; i < length; i++) {
    row[i] = i + own;
    for (int j = 0; j <= length; j++) grid[i][j] = i * j;
  }
  struct point point = {1.5, 2};
  struct large large = widened(point);
  point = moved(point, large);
  return row[0] + LIMIT; // stop
}

int main(void) { return look(3) != 18; }
