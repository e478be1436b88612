// Typed data: arrays, strings, enums, and structs that point to their own kind.

#include <stdlib.h>

typedef struct node {
  int value;
  struct node *next;
} Node;

enum state { IDLE, BUSY = 4 };

struct job {
  char name[6];
  enum state state;
  float costs[2];
};

static int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
const char *const title = "data";

Node *push(Node *next, int value) {
  Node *node = malloc(sizeof *node); // @allocate
  node->value = value;
  node->next = next;
  return node; // @pushed
}

void finish(struct job *job) {
  job->state = IDLE; // @finish
  grid[1][2] = 60;
}

int main(void) {
  struct job job = {"build", BUSY, {0.5f}};
  unsigned char byte = 200;
  long wide = -5000000000;
  Node *list = push(push(NULL, 1), 2);
  finish(&job); // @call
  return list->value + job.state + byte + (wide < 0) - 203; // @end
}

//> break @pushed
//> run => push @pushed
//> print *node => {value = 1, next = null}
//> continue => push @pushed
//> print node->next->value => 1
//> delete
//> break @call
//> continue => main @call
//> locals => job = {name = "build", state = BUSY, costs = {0.5, 0}}, byte = 200, wide = -5000000000, list = <pointer>
//> print grid => {{1, 2, 3}, {4, 5, 6}}
//> print title => "data"
//> step => finish @finish
//> print job->name => "build"
//> watch grid[1][2]
//> continue
//> print grid[1][2] => 60
//> delete
//> break @end
//> continue => @end
//> print job.state => IDLE
//> O0: set byte = 207
//> O0: continue => exit 7
