// Storage classes, repeated declarations, and what each name refers to.
int printf(const char *, ...);

int tentative;
int tentative;
extern int tentative;
int late;
int late = 4;
static int hidden = 5;
extern int hidden;
extern int sized[];
int assumed[];
struct later completed;
struct later { int a, b; };
long unsigned static int const scrambled = 6;

static int twice(int);
int twice(const int n) { return 2 * n; }
static inline int thrice(register int n) { return 3 * n; }
inline int exported(void) { return 8; }
extern int exported(void);
int no_parameters() { return 9; }

int next(void) {
  static int counter = 10, *alias = &counter;
  {
    static int counter;
    counter += 100;
  }
  return ++*alias;
}

int odd(unsigned n);
int even(unsigned n) { return n == 0 || odd(n - 1); }
int odd(unsigned n) { return n != 0 && even(n - 1); }

int main(int argc, char *argv[]) {
  auto int late = 1;
  {
    extern int late;
    int defined_below(void);
    printf("%d %d\n", late, defined_below());
  }
  int size = sizeof size;
  next();
  assumed[0] = 3;
  printf("%d %d %d %d %d\n", late, size, tentative, hidden, sized[1] + assumed[0]);
  printf("%d %lu %d %d\n", completed.b, scrambled, (twice)(thrice(2)), exported());
  printf("%d %d %d %d\n", no_parameters(), next(), even(10), argv[argc] == 0);
  return 0;
}

int sized[] = {1, 2, 3};
int defined_below(void) { return sizeof sized; }
