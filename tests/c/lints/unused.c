#include <assert.h>

#define ZERO 0
#define PASS(x) (x)
int next(void);
static void release(int *n) { *n = 0; }

static int idle;                                // all: unused-variable
static int forgotten(void) { return 0; }        // all: unused-function
static int measured;
static const char version[] = "1";
static inline int helper(void) { return 0; }
__attribute__((unused)) static int excused(void) { return 0; }
__attribute__((constructor)) static void early(void) {}

int variables(int needed, int spare) {          // extra: unused-parameter
  int never;                                    // all: unused-variable
  int once = next();                            // all: unused-variable
  static int lasting;                           // all: unused-variable
  int written;                                  // all: unused-but-set-variable
  int chained, counted = 0, sized, cast, checked = next();
  int marked __attribute__((unused));
  [[maybe_unused]] int standard;
  int cleaned __attribute__((cleanup(release))) = 0;
  written = chained = needed;
  counted += sizeof sized + sizeof measured;
  (void)cast;
  assert(checked);
  return counted;
}

int parameters(int cast, __attribute__((unused)) int marked) {
  (void)cast;
  return 0;
}

int values(int n, int *pointer, volatile int *port) {
  n == 3;                                       // shown: unused-value
  n + next();                                   // shown: unused-value
  next;                                         // shown: unused-value
  *pointer++;                                   // shown: unused-value
  pointer[1];                                   // shown: unused-value
  n, next();                                    // shown: unused-value
  for (; n < 9; n + 1) next();                  // shown: unused-value
  next(), n++;
  (void)(n + 1);
  (*pointer)++;
  *port;
  ZERO;
  PASS(n);
  n && next();
  return ({ next(); n + 1; });
}
