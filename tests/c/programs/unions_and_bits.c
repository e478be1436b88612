// Unions, bit-fields and _Bool: layout, promotion, updates and initialisers.
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

struct flags { unsigned ready : 1; signed level : 3; unsigned : 0; unsigned wide : 31; bool on : 1; };
struct straddling { char before; int low : 7, high : 20, over : 9; char after; };
struct padded { int : 4; int value : 4; };
union number { int integer; float real; unsigned char bytes[sizeof(float)]; };
struct value { int tag; union { long count; struct { short x, y; }; }; };

static struct flags fixed = {1, -2, 12345, true};
static struct straddling designated = {.over = -3, .low = 5, .after = 'z'};
static union number chosen = {.real = 1.5f};
static union number overridden = {.integer = -1, .bytes[1] = 2};
static struct value values[] = {{1, {7}}, {.tag = 2, .x = 3, 4}, 3, 9};
static struct padded padded = {6};

int main(void) {
  printf("%zu %zu %zu %zu\n", sizeof fixed, sizeof designated, sizeof padded, offsetof(struct straddling, after));
  printf("%d %d %d %d\n", fixed.ready, fixed.level, fixed.wide, fixed.on);
  printf("%d %d %d %c %d\n", designated.low, designated.high, designated.over, designated.after, padded.value);
  printf("%x %x\n", chosen.integer, overridden.integer);
  printf("%ld %d %d %ld\n", values[0].count, values[1].x, values[1].y, values[2].count);

  struct flags flags = {0};
  printf("%d\n", flags.ready - 1 < 0);
  printf("%d\n", flags.level = 5);
  printf("%d\n", flags.level--);
  printf("%d\n", --flags.level);
  flags.wide = 0x7fffffff;
  printf("%d\n", flags.wide += 2u);
  flags.on = 4;
  flags.on++;
  printf("%d %d\n", flags.on, flags.ready);

  struct straddling local;
  memset(&local, 0xff, sizeof local);
  for (int step = -70; step < 70; step += 23) {
    local.low = step;
    local.high = step * 5000;
    local.over ^= step;
    printf("%d %d %d %d %d\n", local.before, local.low, local.high, local.over, local.after);
  }
  int seven = 7;
  struct straddling mixed = {1, seven, -seven, .after = 2};
  printf("%d %d %d\n", mixed.low, mixed.high, mixed.over);

  bool truth = 0.25, pointer = &truth, none = NULL;
  truth -= 1;
  none--;
  printf("%d %d %d %zu\n", truth, pointer, none, sizeof truth);
}
