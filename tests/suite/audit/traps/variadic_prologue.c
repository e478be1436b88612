/* The branch that saves a variadic function's registers hid the end of its prologue from LLVM. */
#include <stdarg.h>

static int second(int count, ...) {
  va_list list;
  va_start(list, count);
  int first = va_arg(list, int);
  int next = va_arg(list, int);
  va_end(list);
  return first + next - count;
}

int main(void) {
  return second(3, 1, 2) + second(3, 1, 2, 0.5);
}
