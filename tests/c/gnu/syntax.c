// GNU C's statements and expressions.
#include <stddef.h>
#include <stdio.h>

#define LARGER(a, b) ({ __auto_type first = (a); typeof(b) second = (b); first > second ? first : second; })
#define INDEX_OF(text, letter) ({ __label__ found; int at = 0; \
  for (; text[at]; at++) if (text[at] == letter) goto found; at = -1; found: at; })

struct empty {};
struct message { int length; char text[]; };
struct sized { char before; int none[0]; };
union either { int integer; double real; };
enum later;
enum later { SMALL, HUGE_ONE = 1L << 40 };
enum __attribute__((packed)) narrow { LOW = -1, HIGH = 100 };

static const int limit = 3;
static int twice = 2 * limit, letter = "abc"[1], exists = &twice != 0;
static const double pi = 4 * __builtin_atan(1);
static struct message greeting = {5, "hello"};
static char classes[256] = {['a' ... 'z'] = 1, ['0' ... '9'] = 2, ['m'] = 3};
static struct { int x, y; } points[4] = {[0 ... 3].y = 7, [2] = {y: 1, x: 2}};
static struct sized copy = (struct sized){'c'};

static int run(const char *program) {
  static void *const labels[] = {&&stop, &&increment, &&double_it};
  static const int distances[] = {0, &&increment - &&stop};
  int value = 0;
  goto *(&&stop + distances[1]);
increment:
  value++;
  goto *labels[*program++ - '0'];
double_it:
  value *= 2;
  goto *labels[*program++ - '0'];
stop:
  return value;
}

static int kind(__int128 wide, int code) {
  switch (wide) {
  case (__int128)1 << 100: return 100;
  case -5 ... 5: break;
  default: return -1;
  }
  switch (code) {
  case 'a' ... 'z': return 1;
  case 1000 ... 1000000: return 2;
  case 0: __attribute__((fallthrough));
  default: int declared_after_label = 3; return declared_after_label;
  }
}

static void nothing(void) { return (void)0; }

int main(void) {
  int calls = 0;
  printf("%d %g\n", LARGER(++calls, LARGER(0, -1)), LARGER(1, 2.5));
  printf("%d %d\n", INDEX_OF("gnu", 'u'), INDEX_OF("gnu", 'x'));
  printf("%d %d\n", calls++ ?: 9, 0 ?: 9);
  printf("%d %d %d %d %d\n", run("2120"), kind(0, 'q'), kind(1, 5000), kind((__int128)1 << 100, 0), kind(-5, 0));
  printf("%zu %zu %zu %zu %zu\n", sizeof(struct empty), sizeof(struct sized), sizeof(enum later), sizeof HUGE_ONE, sizeof(enum narrow));
  printf("%a %d %c %d %s %c\n", pi, twice, letter, exists, greeting.text, copy.before);
  printf("%d%d%d %d %d\n", classes['b'], classes['5'], classes['m'], points[3].y, points[2].x);
  int repeated[5] = {[1 ... 3] = ++calls}, zeros[calls + 1];
  printf("%d %d %d %zu\n", repeated[1], repeated[3], calls, sizeof zeros);
  printf("%g %td %d\n", ((union either)2.5).real, (void *)&points[1] - (void *)points, 0b101 + '\e');
  printf("%zu %zu\n", offsetof(struct message, text[calls]), __alignof__(points[0].x));

  unsigned __int128 big = 1;
  for (int i = 2; i < 34; i++) big *= i;
  printf("%llx %llx %g\n", (unsigned long long)(big >> 64), (unsigned long long)(big / 12345), (double)big);
  double _Complex z = 1 + 2.0i;
  __imag__ z += 1;
  printf("%g %g\n", __real__ ~z, __imag__ ~z);
  calls ? nothing() : 0;
}
