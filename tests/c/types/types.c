// One variable of each kind of type, for debuggers to print. They stop in `look`.
#include <stdio.h>

typedef unsigned long Size;
typedef struct node { int value; struct node *next; } Node;
typedef struct { float x, y; } Point;
typedef int Row[3];
typedef void Nothing;
struct opaque;
struct cast_only { char first; };
struct text { Size length; char bytes[]; };
struct shape { int kind; struct { short width, height; }; const char *const label; Point corners[2]; };
struct even { struct odd *other; };
struct odd { struct even *other; };
enum color { RED, GREEN = 5, BLUE };
enum sign { MINUS = -1, PLUS = 1 };
enum { CAPACITY = 12 };

char plain = 'a';
signed char small = -3;
unsigned char byte = 200;
short shorter = -300;
unsigned short word = 60000;
unsigned natural = 4000000000;
long wide = -5000000000;
unsigned long long widest = -1;
long long longest = 7;
float single = 0.1f;
const double ratio = 2.5;
static int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
const Row constant_row = {7, 8, 9};
Row rows[2] = {{1}, {2}};
int (*no_row)[3];
char name[8] = "kaleido";
const char *greeting = "hello";
Nothing *nothing;
const void *constant_nothing;
struct opaque *opaque;
struct text *text;
struct shape shape = {1, {2, 3}, 0, {{0.5f, 1.5f}}};
struct even even;
enum color color = BLUE;
enum sign sign = MINUS;

int look(const Node *node, Size count, int cells[][3], char *restrict out) {
  static int calls = 41;
  struct local { char tag; } local = {'l'};
  enum { IDLE, BUSY } state = BUSY;
  typedef short Small;
  Small scores[2] = {1, 2};
  scores[0] = CAPACITY + ((struct cast_only *)out)->first;
again:
  if (++calls < 42) goto again;
  return node->value + count + cells[1][2] + local.tag + state + scores[0] + *out; // stop
}

// Its `struct local` is another type than the one in `look`.
void other(void) {
  struct local { double weight; } local = {1};
  typedef long Small;
  Small count = local.weight;
  printf("%ld\n", count);
}

int main(void) {
  Node last = {2, 0}, first = {1, &last};
  other();
  return look(&first, 3, grid, name);
}
