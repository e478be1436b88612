#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum colour { RED, GREEN };
struct pair { int first, second; };

static int odd(int depth);
static int even(int depth) { return depth < 0 ? 0 : 1 + odd(depth + 1); }
static int odd(int depth) { return 2 + even(depth + 1); }
static int give_up(const void *left, const void *right) { abort(); }
static void *follow(void *address) { return *(void **)address; }

static int crash(char how, const char *name, double size, enum colour colour, bool flag, struct pair pair) {
  int (*stray)(void) = (int (*)(void))16;
  pthread_t thread;
  switch (how) {
  case 'w': return *(volatile int *)0x100000 = 1;
  case 'l': return strlen((char *)(long)pair.first);
  case 'a': qsort(&pair, 2, sizeof(int), give_up);
  case 'c': return stray();
  case 'r': return even(0);
  case 't': pthread_create(&thread, NULL, follow, (void *)8); pthread_join(thread, NULL);
  }
  return 0;
}

int main(int count, char **arguments) {
  printf("before\n");
  return crash(arguments[1][0], "a\033b", 2.5, GREEN, true, (struct pair){8, 2});
}
