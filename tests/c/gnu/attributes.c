// The attributes and pragmas that change layout, linkage and what runs when.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct __attribute__((packed)) wire { char tag; int value; short pair[2]; long long bits : 60; long double wide; };
struct partly { char tag; int value __attribute__((packed)); long spaced __attribute__((aligned(32))); };
#pragma pack(push, 2)
struct two { char tag; long value; int low : 20, high : 20; };
#pragma pack(pop)
typedef int __attribute__((aligned(1))) loose;
typedef unsigned __attribute__((mode(HI))) half;
typedef float four __attribute__((vector_size(16)));
typedef union { int *number; char *text; } __attribute__((transparent_union)) any;

static int real(int value) { return value + 1; }
int other(int) __attribute__((alias("real")));
int renamed(void) __asm__("under_another_name");
int renamed(void) { return 7; }
int under_another_name(void);
extern int absent(void) __attribute__((weak));
extern int missing;
#pragma weak missing

static int entries[] __attribute__((section("listed"), used)) = {3, 4};
extern int __start_listed[], __stop_listed[];

__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

static void release(int *value) { printf("release %d\n", *value); }
static int first_byte(any pointer) { return *pointer.text; }
int never_linked(void);
static inline int unused(void) { return never_linked(); }
extern inline __attribute__((gnu_inline, always_inline)) int only_inline(void) { return 8; }

static int scoped(void) {
  __attribute__((cleanup(release))) int outer = 1;
  for (int round = 0;; round++) {
    __attribute__((cleanup(release))) int inner = 10 + round;
    if (round == 0) continue;
    if (round == 2) goto done;
  }
done:
  return outer++;
}

int main(void) {
  printf("%zu %zu %zu %zu\n", sizeof(struct wire), sizeof(struct partly), sizeof(struct two), offsetof(struct two, value));
  printf("%zu %zu %zu %zu\n", _Alignof(loose), sizeof(half), sizeof(four), __alignof__(((struct partly *)0)->spaced));
  struct wire wires[2] = {[1] = {'a', 5, {6, 7}, -8, 9.5}};
  wires[0] = wires[1];
  wires[0].pair[1] += wires[0].value;
  wires[0].bits *= 1LL << 50;
  printf("%d %lld %Lg\n", wires[0].pair[1], (long long)wires[0].bits, wires[0].wide);
  struct two two = {.low = -1, .high = 99};
  printf("%d %d\n", two.low, two.high);
  printf("%d %d %d %d %td\n", other(1), under_another_name(), absent == 0, !&missing, __stop_listed - __start_listed);
  printf("%d %d\n", first_byte((char *)"a"), only_inline());
  printf("%d\n", scoped());
}
