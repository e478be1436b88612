// Every statement, with jumps into and out of each.
#include <stdio.h>

int classify(long n) {
  int score = 0;
  switch (n) {
    int skipped;
  case 0:
  case 1:
    score += 1;
  default:
    score += 10;
    break;
  case 1L << 40:
    skipped = 5;
    return skipped;
  case -1:
    switch ((char)n) {
    case 255: return 0;
    case -1: score = 7;
    }
  }
  return score;
}

void copy(char *to, const char *from, int count) {
  int rounds = (count + 2) / 3;
  switch (count % 3) {
  case 0: do { *to++ = *from++;
  case 2:      *to++ = *from++;
  case 1:      *to++ = *from++;
          } while (--rounds > 0);
  }
}

int starts_with_label(int n) {
again:
  if (n % 7) {
    n++;
    goto again;
  }
  goto inside;
  while (n < 30) {
    int twice = 2;
    n *= twice;
  inside:
    n++;
  }
  return n;
}

void loops(void) {
  int i = 0;
  do {
    if (i == 1) continue;
    printf("d%d ", i);
  } while (++i < 3);
  for (;;)
    if (i++ > 5) break;
  for (int i = 0, j = 9; i < j; i++, j--) {
    switch (i) {
    case 1: continue;
    case 2: break;
    }
    int j = i * 100;
    printf("f%d ", j);
  }
  while (i--)
    ;
  for (i = 0; i < 2;) i++;
  switch (3) {
  case 3: printf("constant ");
  }
  switch (4294967295u + i - 2) case -1: printf("wrapped ");
  printf("%d\n", i);
}

const char *dangling(int a, int b) {
  if (a)
    if (b) return "both";
    else return "first";
  else if (b) return "second";
  return "neither";
}

int main(void) {
  printf("%d %d %d %d\n", classify(1), classify(2), classify(1L << 40), classify(-1));
  char buffer[9] = {0};
  copy(buffer, "abcdefgh", 7);
  printf("%s %d\n", buffer, starts_with_label(2));
  loops();
  for (int n = 0; n < 4; n++) puts(dangling(n & 1, n & 2));
  goto main;
main:;
}
