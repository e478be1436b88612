// lldb's script failed on a string that was not UTF-8, such as freed memory. And a breakpoint
// on a line with both a statement and a heading was taken for one that had slid.
#include <stdlib.h>
int first(char *s) { return s[0]; } int main(void) {
  char *latin = "caf\xe9";
  char *freed = malloc(32);
  free(freed);
  return first(latin) != 'c';
}
