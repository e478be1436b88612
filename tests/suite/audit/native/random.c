#include <stdio.h>

/* Each of these has a backtrace that differs from run to run. */
static int first(void) { return 1; }
static int second(void) { return 2; }
static int third(void) { return 3; }

static int wander(FILE *noise, int depth, int end) {
  if (depth == 0)
    return end == 1 ? first() : end == 2 ? second() : third();
  if (fgetc(noise) % 2)
    return wander(noise, depth - 1, end);
  return -wander(noise, depth - 1, end);
}

int main(void) {
  int steady = 5;
  FILE *noise = fopen("/dev/urandom", "r");
  for (int round = 0; round < 3; round++) {
    int sum = wander(noise, 4, 1) + wander(noise, 4, 2) + wander(noise, 4, 3);
    printf("%d %d %d %d\n", sum, fgetc(noise), fgetc(noise), fgetc(noise));
  }
  return steady - 5;
}
