// The small headers, after the C library has asked them for single names.
#include <stdio.h>
#include <wchar.h>

#include <iso646.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdnoreturn.h>

noreturn void exit(int);

static void twice(const char *format, ...) {
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  vprintf(format, arguments);
  printf("%d\n", va_arg(again, int));
  va_end(again);
  va_end(arguments);
}

int main(void) {
  struct record { char tag; alignas(32) bool flags[3]; };
  twice("%d %zu ", true and not false, offsetof(struct record, flags[2]));
  printf("%zu %zu %zu %zu\n", alignof(max_align_t), sizeof(max_align_t), sizeof(wchar_t), sizeof NULL);
  exit(6 xor 6);
}
