#include "greeter.h"

#include <stdio.h>

/* The build system has looked for one function and one header that exist, and one that does not. */
#if !HAVE_STRNLEN || !HAVE_UNISTD_H || HAVE_NO_SUCH_FUNCTION || HAVE_NO_SUCH_HEADER_H
#error "a probe got the wrong answer"
#endif

size_t greet(char *buffer, size_t size, const char *name) {
  int length = snprintf(buffer, size, "hello, %s", name);
  return length;
}
