// A short `memcpy` or `memset` is written out, unless its row is needed for a line or a scope.
#include <string.h>

#define READ(to, from) do { int word; memcpy(&word, from, sizeof word); to = word; } while (0)

int main(void) {
  int from[3] = {1, 2, 3};
  int to[3] = {7, 8, 9};
  int *same = memcpy(to, from, 2 * sizeof(int));
  memset(from, 0, sizeof(int));
  same =
      memcpy(to + 1, from, sizeof(int));
  if (to[0] && memset(to, 0, sizeof(int)))
    READ(*same, from + 2);
  memset(to, 1, 2);
  return to[0] + to[1] - 260;
}
