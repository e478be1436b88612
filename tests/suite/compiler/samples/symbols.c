/* Aliases, sections, constructors, weak and thread-local symbols, and the addresses of labels. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int twice(int n) { return 2 * n; }
int doubled(int) __attribute__((alias("twice")));
static int quietly(int) __attribute__((alias("twice")));
int same(int) __asm__("doubled");

int count = 3;
extern int tally __attribute__((weak, alias("count")));
extern int missing(void) __attribute__((weak));
extern int absent __attribute__((weak));

struct flexible { int length, items[]; } list = {3, {4, 5, 6}};
static _Alignas(64) char aligned[3];
__attribute__((section(".data.mine"))) int placed = 7;
static const __int128 wide = (__int128)1 << 100;
static const long double third = 1.0L / 3;
static const int letters[] = L"wide";

_Thread_local int own = 5;
static _Thread_local long zeroed[4];

static void *worker(void *result) {
  static _Thread_local int calls = 10;
  own += ++calls;
  zeroed[3] += own;
  *(long *)result = zeroed[3];
  return 0;
}

__attribute__((constructor(300))) static void second(void) { puts("second"); }
__attribute__((constructor)) static void last(void) { puts("last"); }
__attribute__((constructor(200))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void goodbye(void) { puts("goodbye"); }
static void at_end(void) { puts("at end"); }

static int interpret(const char *code) {
  static void *const table[] = {&&add, &&square, &&end};
  static const int distances[] = {&&add - &&add, &&square - &&add, &&end - &&add};
  int value = 1;
  goto *table[*code++ - '0'];
add:
  value += 2;
  goto *(&&add + distances[*code++ - '0']);
square:
  value *= value;
  goto *table[*code++ - '0'];
end:
  return value;
}

int main(void) {
  atexit(at_end);
  tally++;
  printf("%d %d %d %d\n", doubled(1), quietly(2), same(3), count);
  printf("%d %d\n", missing != 0, &absent != 0);
  printf("%d %d %d\n", list.items[2], (int)((unsigned long)aligned % 64), placed);
  printf("%d %.20Lf %c\n", (int)(wide / count >> 96), third, letters[count - 1]);
  long results[2];
  pthread_t thread;
  pthread_create(&thread, 0, worker, &results[0]);
  pthread_join(thread, 0);
  own = 100;
  worker(&results[1]);
  printf("%ld %ld %d\n", results[0], results[1], interpret("01012"));
}
