/* What the interpreter runs beyond numbers, pointers and direct calls. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

struct flags { unsigned low : 3; int sign : 4; unsigned never : 9; };
struct point { long x, y, z; };
static _Thread_local int own = 2;

static struct point moved(struct point from, int by) {
  from.y += by;
  return from;
}

static long sum(int count, ...) {
  va_list list;
  va_start(list, count);
  long total = va_arg(list, struct point).y;
  while (count--) total += va_arg(list, int);
  va_end(list);
  return total;
}

int main(int argc, char **argv) {
  struct flags flags;
  flags.sign = -3;
  flags.low = 5;
  struct point (*move)(struct point, int) = moved;
  int (*write)(const char *) = puts;
  struct point point = move((struct point){1, 2, 3}, flags.sign);
  int row[argc + 1];
  row[1] = __builtin_popcount(flags.low) + __builtin_clz(own);
  __atomic_fetch_add(&own, 4, __ATOMIC_SEQ_CST);
  void *next = flags.low ? &&report : &&done;
  goto *next;
report:
  printf("%ld %d %d %d %d\n", sum(2, point, 10, 20), row[1], own, isdigit('7'), isspace('x'));
  write("done");
done:
  return 0;
}
