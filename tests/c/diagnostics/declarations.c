int;                               // warning: declares nothing
struct { int a; };                 // warning: declares nothing
auto int automatic;                // error: cannot be `auto`
register int fast;                 // error: cannot be `register`
inline int variable;               // warning: cannot be `inline`
restrict int plain;                // error: only a pointer can be `restrict`
void nothing;                      // error: incomplete type `void`
static struct unknown opaque;      // error: incomplete type `struct unknown`
struct unknown tentative;          // error: incomplete type `struct unknown`
static int no_length[];
int negative[-1];                  // error: must be positive
int fractional[1.5];               // error: expected an integer, found `double`
int rows[2][];                     // error: incomplete type `int[]`
void voids[2];                     // error: incomplete type `void`
int enormous[1L << 62];            // error: too large
char large[1L << 31];              // error: smaller than 2 GiB
int qualified[const 2];            // error: only a parameter's first brackets
int functions[2](void);            // error: an array cannot hold functions
int returns_array(void)[2];        // error: cannot return an array
int returns_function(void)(void);  // error: cannot return a function

int once = 1;
int once = 2;                      // error: `once` is already defined
int length[once];                  // error: must be a constant
int typed;
long typed;                        // error: is `long` here, but was `int` before
extern const int typed_const;
int typed_const;                   // error: was `const int` before
extern int sized[2];
int sized[3];                      // error: was `int[2]` before
static int private;
int private;                       // error: was `static` before
int public;
static int public;                 // error: is `static` here
int kind;
int kind(void);                    // error: already declared as a variable
typedef int Alias;
typedef long Alias;                // error: already declared in this scope
typedef int Value = 1;             // error: only a variable can have an initialiser

int prototype(int);
int prototype(long);               // error: is `int (long)` here
int result(void);
void result(void);                 // error: is `void (void)` here
int empty();
int empty(int a);
int defined(void) { return 1; }
int defined(void) { return 2; }    // error: `defined` is already defined
int exported(void);
static int exported(void);         // error: is `static` here
int initialised(void) = 0;         // error: only a variable can have an initialiser
int repeated(int a, int a);        // error: `a` is already declared
int stored(static int a);          // error: a parameter cannot be `static`
int voided(void a);                // error: cannot have the type `void`
int extra(void, int);              // error: cannot have the type `void`
int unnamed(int) { return 0; }
static int absent(void);
inline int main(void);             // warning: `main` cannot be `inline`
_Static_assert(1 > 2, "order");    // error: static assertion failed: order

void blocks(int parameter) {
  int parameter;                   // error: `parameter` is already declared
  int local;
  extern int local;                // error: `local` is already declared
  extern int outside = 1;          // error: cannot have an initialiser
  extern double once;              // error: is `double` here
  static int helper(void);         // error: cannot be `static`
  int open[];                      // error: incomplete type
  void v;                          // error: incomplete type `void`
  { int inner; }
  inner = 1;                       // error: undeclared name `inner`
  inner = 2;
  absent();                        // warning: `absent` is never defined
  (void)(static int)1;             // error: a type name cannot be `static`
}

struct s { int a; };
struct s { int b; };               // error: `s` is already defined
enum s *e;                         // error: the tag of a struct
enum color { RED, RED };           // error: `RED` is already declared
struct color *c;                   // error: the tag of an enum
enum color { BLUE };               // error: already defined
enum later *l;
enum { BIG = 2147483647, BIGGER };
enum { VARYING = typed_pointer };  // error: undeclared name
enum { ZERO = 1 / 0 };             // error: division by zero
enum { OVER = 2147483647 + 1 };    // warning: does not fit in its signed type
int rest_of_least = (-2147483647 - 1) % -1; // warning: does not fit in its signed type
long rest_of_long = (-9223372036854775807 - 1) % -1; // warning: does not fit in its signed type
_Static_assert(-2147483647 % -1 == 0 && -1ul % 1 == 0, "these quotients fit");
int shifted = 1 << 32;             // error: the shift count is out of range
struct members {
  int a, a;                        // error: `a` is already a member
  struct members self;             // error: incomplete type
  static int shared;               // error: a member cannot be `static`
  int method(void);                // error: a member cannot be a function
  int;                             // warning: declares no member
};
struct early { int a[]; int b; };  // error: must be the last member
struct flexible { int n, a[]; };
struct flexible several[2];
struct outer { struct flexible f; };

static int private_count;
static int private_get(void) { return private_count; }
inline int counts(void) { static int n; return ++n; }  // warning: should not use this `static`
inline int reads(void) { return private_count; }       // warning: should not use this `static`
inline int calls(void) { return private_get(); }       // warning: should not use this `static`
inline int looks_up(int n) { static const int table[] = {1, 2}; return table[n]; }
static inline int stays_here(void) { return private_count; }
inline int is_exported(void) { return private_count; }
extern int is_exported(void);
