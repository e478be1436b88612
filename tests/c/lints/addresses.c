#include <string.h>

struct pair { int first, rest[2]; };
struct old { int length; char text[1]; };
typedef int row[4];
extern char start[], stop[];
int table[4];
#define ENTRIES 4

int *variable(void) { int n = 0; return &n; }                    // shown: return-local-addr
char *array(void) { char text[9] = ""; return text + 1; }        // shown: return-local-addr
int *member(struct pair pair) { return &pair.rest[1]; }          // shown: return-local-addr
int *literal(void) { return (int[]){1, 2}; }                     // shown: return-local-addr
void *sized(int n) { char text[n]; return text; }                // shown: return-local-addr
int *kept(void) { static int n; return &n; }
int *passed(struct pair *pair) { return &pair->rest[1]; }
int *element(int values[]) { return &values[1]; }

int indices(struct pair *pair, struct old *old, int *pointer) {
  int grid[2][3] = {{0}}, sum = 0;
  sum += table[4];                                               // shown: array-bounds
  sum += table[-1];                                              // shown: array-bounds
  sum += grid[2][0];                                             // shown: array-bounds
  sum += grid[1][3];                                             // shown: array-bounds
  sum += pair->rest[2];                                          // shown: array-bounds
  sum += &table[5] - pointer;                                    // shown: array-bounds
  sum += table[3] + grid[1][2] + pointer[9] + old->text[9];
  sum += (&table[4] - pointer) + (grid[2] - pointer) + sizeof table[9];
  sum += ENTRIES > 4 ? table[4] : 0;
  if (ENTRIES > 4) sum += table[4];
  return sum;
}

int sizes(int values[8], row one, int *pointer, int (*rows)[8]) {
  int own[8], sum = 0;
  sum += sizeof values;                                          // shown: sizeof-array-argument
  sum += sizeof(one);                                            // shown: sizeof-array-argument
  return sum + sizeof values[0] + sizeof pointer + sizeof own + sizeof *rows;
}

int strings(const char *name) {
  char first[4] = "a", second[4] = "a";
  if (name == "quit") return 1;                                  // shown: address
  if ("quit" != first) return 2;                                 // shown: address
  if (first == second) return 3;                                 // shown: array-compare
  return strcmp(name, "quit") == 0 || name == first || *name == "q"[0] || start == stop;
}
