// Mistakes in unions, bit-fields, variable lengths, attributes, built-ins and asm.
#include <stdarg.h>

union tag { int a; };
struct tag *wrong;                 // error: is the tag of a union, not a struct
struct bits {
  int wide : 33;                   // error: must be from 1 to 32
  int named : 0;                   // error: must be from 1 to 32
  double real : 1;                 // error: a bit-field cannot have the type `double`
  _Bool two : 2;                   // error: must be from 1 to 1
};
struct fine { int field : 3; } fine;
_Alignas(3) int odd;               // error: a power of two
_Alignas(1) int lowered;           // error: cannot lower the alignment
_Atomic(int[2]) pair;              // error: cannot be `_Atomic`
extern int shared;
_Thread_local int shared;          // error: thread-local in only one
_Thread_local int mine;
int *into_thread = &mine;          // error: must be a constant
const int length = 2;
int global[length];                // error: the length of an array must be a constant
int narrow(char);
int narrow();                      // error: is `int ()` here
int old(a) int a, b; { return 0; }   // error: `b` is not in the list
int dangling(void) __attribute__((alias("nowhere")));  // error: an alias must name
int backwards[4] = {[2 ... 1] = 0};  // error: this range is empty
struct text { int length; char bytes[]; };
struct text texts[2] = {{1, "a"}};  // error: a nested flexible array member has no room
void *mixed = u"a" U"b";           // error: different prefixes

void body(int n, int (*function)(int), va_list list) {
  &fine.field;                     // error: cannot take the address of a bit-field
  sizeof fine.field;               // error: cannot be applied to a bit-field
  function(1, 2);                  // error: takes 1 argument, but is given 2
  function = body;                 // error: cannot assign
  body = 0;                        // error: it is a function
  1.0i < 2;                        // error: `<` cannot be applied
  static int lasting[n];           // error: only an automatic array
  _Thread_local int local;         // error: must be `static` or `extern`
  va_start(list, n);               // error: needs a function with `...`
  va_arg(n, int);                  // error: expected a `va_list`
  __builtin_clz(1, 2);             // error: takes 1 argument
  asm("%1" : "=r"(n));             // error: an operand that the `asm` lacks
  asm("" : "r"(n));                // error: needs `=` or `+`
  goto inside;                     // error: cannot jump into the scope of an array's variable length
  { int array[n]; inside:; }
  { int set[n] = {1}; }            // error: only with `{}`
  goto within;                     // error: cannot jump into a statement expression
  ({ within:; });
  switch (n) {
  case 1 ... 5:
  case 4:;                         // error: already has a case for 4
    int array[n];
  default:;                        // error: cannot jump into the scope
  }
}
