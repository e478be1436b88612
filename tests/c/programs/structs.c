// Struct layout, members, copying, recursion, tags, enums and typedefs.
#include <stdio.h>
#include <stdlib.h>

struct padded { char c; double d; short s; };
struct nested { char tag; struct padded inner[2]; int last; };
typedef struct node { int value; struct node *next; } Node;
struct text { int length; long bytes[]; };
struct shape { int kind; struct { int x, y; struct { char z; }; }; };

enum color { RED, GREEN = 5, BLUE, LAST = BLUE * 2, };
enum sign { MINUS = -1, PLUS = 1 };
typedef int Row[3], *Pointer;
typedef const Row ConstantRow;
_Static_assert(sizeof(struct padded) == 24, "the tail is padded");

Node *push(Node *next, int value) {
  Node *node = malloc(sizeof *node);
  *node = (Node){value, next};
  return node;
}

void copying(int which) {
  struct padded a = {'a', 1.5, 2}, b = {'b', 2.5, 3}, c, d;
  d = c = which ? a : b;
  c.s++;
  a = a;
  printf("%c %g %d %d ", d.c, d.d, d.s, c.s);
  printf("%c ", (which ? b : a).c);
  printf("%d ", (c = b).s);
  struct nested n = {'n', {a, b}, 9}, m = n, *p = &m;
  p->inner[which].s += 40;
  printf("%d %d %d\n", n.inner[which].s, (*p).inner[which].s, (which, n).inner[1].s);
}

void scopes(void) {
  struct padded;
  struct padded *early;
  struct padded { int only; } mine = {4};
  early = &mine;
  typedef char Node;
  {
    int Node = 3, Row = Node * 2;
    enum { RED = RED + 7 };
    printf("%d %d ", Row, RED);
  }
  Node Pointer = sizeof(Node);
  printf("%d %d\n", early->only, Pointer);
}

int main(void) {
  printf("%zu %zu %zu %zu\n", sizeof(struct nested), sizeof(struct text), sizeof(struct shape),
         (size_t) & ((struct nested *)0)->inner[1].s);
  Node *list = NULL;
  for (int i = 0; i < 4; i++) list = push(list, i * i);
  printf("%d\n", list->next->next->value);
  copying(0);
  copying(1);
  scopes();

  struct text *text = malloc(sizeof *text + 3 * sizeof(long));
  text->bytes[2] = 77;
  struct shape shape = {1, .y = 3, 'z'};
  printf("%ld %d %d %c\n", text->bytes[2], shape.x, shape.y, shape.z);

  enum color color = BLUE;
  enum sign sign = MINUS;
  ConstantRow row = {RED, color++, LAST};
  printf("%d %d %d %d %d\n", row[1], row[2], color, color - 8 > 0, sign < 0);
  printf("%d %d %d\n", _Generic(row, const int *: 1, default: 2),
         _Generic('a', char: 1, int: 2), _Generic(1L + 1u, long: 1, long long: 2, default: 3));
  return color;
}
