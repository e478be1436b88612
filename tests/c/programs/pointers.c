// Pointers, arrays of several ranks, declarators and strings.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int grid[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
int *corner = &grid[2][3], (*row)[4] = grid + 1, *rows[] = {grid[0], *(grid + 2)};
long distance = &grid[2][0] - &grid[2][3];
const char *const names[] = {"zero", "one" "!", &"two"[1], 0};

int sum(int count, int cells[][4]) {
  int total = 0;
  for (int(*at)[4] = cells; at < cells + count; at++)
    for (int *cell = *at; cell != *at + 4; ++cell) total += *cell;
  return total;
}

int (*second_row(void))[4] { return &grid[1]; }

int first(const int values[static 1], int *restrict out) { return *out = values[0]; }

void reverse(char *text) {
  for (char *end = text + strlen(text) - 1; text < end; text++, end--) {
    char held = *text;
    *text = *end;
    *end = held;
  }
}

int main(void) {
  printf("%d %d %d %ld %d\n", *corner, (*row)[2], rows[1][1], distance, sum(3, grid));
  printf("%d %d %d\n", 2[grid][1], (*second_row())[3], row[-1][0]);
  printf("%zu %zu %zu %zu %zu\n", sizeof grid, sizeof *grid, sizeof &grid, sizeof(int *[3]),
         sizeof(int(*)[3]));
  printf("%zu %zu %zu\n", sizeof "abc", sizeof(0, grid), _Alignof(short[3]));
  for (const char *const *name = names; *name; name++) puts(*name);

  int x = 1, *p = &x, **pp = &p;
  **pp += 2;
  void *self = &self;
  printf("%d %d %d %d\n", x, self == &self, !p, &*p == p);
  printf("%d %d\n", first(grid[1], p), (x ? p : 0) == (0 ? NULL : (void *)p));

  unsigned back = 2;
  p = &grid[1][3];
  p -= back;
  printf("%d ", *p++);
  printf("%d ", *--p);
  printf("%d ", (*p)++);
  printf("%d %td %d\n", *(1 + p), p - grid[1], *(p - 1u));
  printf("%d %d\n", *(int *)(unsigned long)p, (char)(char *)0x141);
  printf("%ld %d\n", (long)(char *)(long)-x, ((unsigned char *)&x)[0]);

  char text[] = "tab\t\"quoted\" \\ \1011 \x41" "1 \u00e9 é ??";
  printf("%s %zu\n", text, sizeof text);
  char word[8] = "stop";
  reverse(word);
  printf("%s %c %s\n", word, "xyz"[1], __func__);

  double(*cube)[2][3] = calloc(4, sizeof *cube);
  int i = 3;
  cube[i][1][i - 1] = 2.5;
  printf("%g\n", ((double *)cube)[23]);
  free(cube);
}
