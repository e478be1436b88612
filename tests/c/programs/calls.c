// Function pointers, structs by value, variadic and old-style functions, and setjmp.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double x, y; } Point;
typedef struct { long items[5]; char last; } Large;
typedef int Operation(int, int);

static Operation add, subtract;
static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
static Operation *const table[] = {add, &subtract};
static int (*choose(int which))(int, int) { return which ? subtract : add; }
static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static Point scaled(Point point, double by) {
  point.x *= by;
  point.y *= by;
  return point;
}

static Large shifted(Large large) {
  for (int i = 0; i < 5; i++) large.items[i]++;
  return large;
}

static double total_of(const char *kinds, va_list list) {
  double total = 0;
  for (; *kinds; kinds++) {
    switch (*kinds) {
    case 'i': total += va_arg(list, int); break;
    case 'd': total += va_arg(list, double); break;
    case 'e': total += va_arg(list, long double); break;
    case 'p': total += va_arg(list, Point).y; break;
    case 'l': total += va_arg(list, Large).items[4]; break;
    }
  }
  return total;
}

static double twice_total(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double total = total_of(kinds, list) + total_of(kinds, copy);
  va_end(copy);
  va_end(list);
  return total;
}

static double later();
static int old(letter, ratio, text) char letter; float ratio; char *text; {
  return letter + ratio + text[1];
}

static jmp_buf escape;
static void descend(int depth) {
  if (depth == 3) longjmp(escape, depth);
  descend(depth + 1);
}

int main(void) {
  printf("%d %d %d %d\n", table[0](5, 3), (*table[1])(5, 3), choose(1)(1, 2), table[0] == add);
  int numbers[] = {3, 1, 2};
  qsort(numbers, 3, sizeof *numbers, ascending);
  printf("%d%d%d %d\n", numbers[0], numbers[1], numbers[2], div(17, 5).rem);

  Point point = {1, 2};
  Large large = {{1, 2, 3, 4, 5}, 'x'};
  printf("%g %g\n", scaled(scaled(point, 2), 3).y, point.y);
  large = shifted(shifted(large));
  printf("%ld %ld %c\n", large.items[0], shifted(large).items[4], large.last);
  printf("%g\n", twice_total("idplediiiiidddddddd", 1, 2.5, point, large, 0.25L, 1.f, 1, 2, 3, 4, 5,
                             1., 2., 3., 4., 5., 6., 7., 8.));
  printf("%d %g\n", old('a', 1.5f, "xy"), later(2, 0.5f));

  volatile int attempts = 0;
  if (setjmp(escape) == 0) {
    attempts++;
    descend(0);
  }
  printf("%d\n", attempts);
}

static double later(int count, double each) { return count * each; }
