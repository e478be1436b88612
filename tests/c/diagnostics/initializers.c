struct point { int x, y; };
struct text { int n; char bytes[]; };
int one = 1, function(void);

int copy = one;                    // error: must be a constant
int called = function();           // error: must be a constant
int sequence = (1, 2);             // error: must be a constant
int narrow = (int)&one;            // error: must be a constant
int scalar = {1, 2};               // warning: too many initialisers for `int`
int array[2] = {1, 2, 3};          // warning: too many initialisers for `int[2]`
int nested[1][1] = {{1, 2}};       // warning: too many initialisers for `int[1]`
struct point p = {1, 2, 3};        // warning: too many initialisers for `struct point`
struct text t = {1, "a"};
int bare[2] = 1;                   // error: needs an initialiser in braces
int wide[4] = "abc";               // error: needs an initialiser in braces
char small[2] = "abc";             // warning: a string of 3 bytes does not fit
struct point q = 1;                // error: cannot initialise `struct point` with `int`
int *pointer = 1;                  // error: cannot initialise `int *` with `int`
int *zero = 0.0;                   // error: cannot initialise `int *` with `double`
signed char *sign = "abc";
int beyond[2] = {[2] = 1};         // error: has no element 2
int before[2] = {[-1] = 1};        // error: has no element -1
int varying[2] = {[one] = 1};      // error: must be a constant
int member[2] = {.x = 1};          // error: has no member `x`
struct point r = {.z = 1};         // error: has no member `z`
struct point s = {[0] = 1};        // error: has no element 0
struct unknown u = {1};            // error: incomplete type

void locals(int n) {
  static int *address = &n;        // error: must be a constant
  int first[2] = {0};
  int second[2] = first;           // error: needs an initialiser in braces
  int both[] = {
    "a",                           // error: cannot initialise `int` with `char *`
    &n,                            // error: cannot initialise `int` with `int *`
  };
  n = sizeof both;
}
