// The warnings from the control-flow graph, and the common idioms that get none.
#include <stdlib.h>
#define DEBUG 0
void fill(int *);

int unset(int n) {
  int never, sometimes, both, pointed, own = own + 1;  // warning: `own` is read before it is assigned
  if (n) sometimes = both = 1; else both = 2;
  fill(&pointed);
  n += never;                      // warning: `never` is read before it is assigned
  n += never + both + pointed + sizeof sometimes;
  return n + sometimes;            // warning: `sometimes` may be read before it is assigned
}

int rounds(int n) {
  while (n--) {
    int fresh;
    if (n == 1) return fresh;      // warning: `fresh` is read before it is assigned
    fresh = n;
  }
  goto past;
  int skipped = 1;                 // warning: can never run
past:
  return skipped;                  // warning: `skipped` is read before it is assigned
}

int assigned_on_every_path(int n) {
  int a, b, c, unused;
  (void)unused;
  while (1) if ((a = n--) < 3) break;
  if (n && (b = n) > 1) n = b;
  switch (n) {
  case 1: c = 1; break;
  default: exit(1);
  }
  return a + c;
}

int falls_off(int n) {
  if (n) return 1;
}                                  // warning: without returning a value

int always_returns(int n) {
  switch (n) {
  case 1: return 1; break;
  case 2: abort();
  default: do { return 2; } while (0);
  }
}

int spins(void) { for (;;) {} }
int exits(void) { exit(1); }
int exits_and_returns(void) { exit(1); return 0; }
int main(void) {}

int dead(int n) {
  if (DEBUG) n++;
  if (DEBUG && n) n++;
  if (sizeof n == 4) n++; else n--;
  if (0) n++;                      // warning: can never run
  for (int i = 0; i < n; i++) {
    continue;
    n++;                           // warning: can never run
  }
  switch (n) {
    n++;                           // warning: can never run
  case 1: break;
  }
  while (1) {}
  n++;                             // warning: can never run
  if (n) return 1;
  return 2;
}

#define NEVER(why) ((void)0)
int next_value(void);

int loops_that_run_once(long bound) {
  int last, maybe, skipped;
  for (int i = 0; i < 10L; i++) last = next_value();
  for (int i = 0; i < bound; i++) maybe = next_value();
  for (int i = 10; i < 10; i++) skipped = next_value();
  if (bound) return maybe;   // warning: `maybe` may be read
  return last + skipped;     // warning: `skipped` is read
  NEVER("it has returned");
}
