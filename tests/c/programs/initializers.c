// Each form of initialiser, for a static object and again for an automatic one.
#include <stdio.h>

struct point { int x, y; };
struct record { char name[4]; struct point corners[2]; int last; };

void dump(const void *object, unsigned long size) {
  for (unsigned long i = 0; i < size; i++) printf("%x ", ((const unsigned char *)object)[i]);
  putchar('\n');
}

#define DECLARATIONS                                                        \
  int scalar = {3};                                                         \
  short partial[5] = {1, 2,};                                               \
  int counted[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};                              \
  int elided[][3] = {1, 2, 3, 4};                                           \
  char mixed[2][2][2] = {{1}, 2, 3, {4}};                                   \
  int designated[] = {[4] = 1, 2, [1] = 3, 4, [4] = 5};                     \
  char exact[3] = "abc", braced[] = {"de"}, empty[2] = "";                  \
  unsigned char words[][4] = {"a", {"bc"}, 'd', 'e'};                       \
  float floats[3] = {1, -0.0, 'a'};                                         \
  struct record flat = {"ab", 1, 2, 3};                                     \
  struct record chosen = {.corners[0].y = 1, 2, 3, 4, .name = "xyz", .name[1] = 'Y'}; \
  struct point again[2] = {{1, 2}, {3, 4}, [0] = {.y = 5}, [1].x = 6};

#define DUMP                                                                \
  dump(&scalar, sizeof scalar), dump(partial, sizeof partial);              \
  dump(counted, sizeof counted), dump(elided, sizeof elided);               \
  dump(mixed, sizeof mixed), dump(designated, sizeof designated);           \
  dump(exact, sizeof exact), dump(braced, sizeof braced);                   \
  dump(empty, sizeof empty), dump(words, sizeof words);                     \
  dump(floats, sizeof floats), dump(&flat, sizeof flat);                    \
  dump(&chosen, sizeof chosen), dump(again, sizeof again);

DECLARATIONS

struct link { struct link *next; const char *label; int *cell; };
struct link ring[2] = {{ring + 1, "first", &flat.corners[1].x}, {&ring[0], "second", counted + 8}};
int *literal = (int[]){7, 8, 9};

void automatic(int n) {
  DECLARATIONS
  DUMP
  struct point p = {n, n + 1};
  struct record r = {{'a', n}, p, n * 2};
  dump(&r, sizeof r);
}

int main(void) {
  DUMP
  printf("%s %d %d %d\n", ring->next->next->label, *ring[0].cell, *ring[1].cell, literal[2]);
  automatic(5);
  for (int round = 0; round < 2; round++) {
    int fresh[12] = {1, 2, 3, 4, round, 6, 7, 8, 9};
    int *unnamed = (int[3]){round};
    dump(fresh, sizeof fresh);
    dump(unnamed, 3 * sizeof *unnamed);
    fresh[0] = fresh[11] = unnamed[2] = ++(int){98};
  }
}
