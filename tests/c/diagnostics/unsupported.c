// Valid C, or GNU C, that is outside the subset: each construct is refused by name.
#define MAX(a, b) ((a) > (b) ? (a) : (b))  // error: function-like macros are not supported
#pragma pack(1)                    // error: `#pragma pack` is not supported
#include_next <stdio.h>            // error: `#include_next` directives are a GNU extension
_Pragma("once")                    // error: `_Pragma` is not supported
struct s { int a; };
union u { int a; float b; } u;     // error: unions are not supported
struct bits { int a : 3; } bits;   // error: bit-fields are not supported
void take(struct s s);             // error: structs passed by value are not supported
struct s give(void);               // error: structs returned by value are not supported
int (*handler)(int);               // error: function pointers are not supported
void apply(int callback(int));     // error: function pointers are not supported
typedef int Function(int);         // error: typedefs of function types are not supported
int log(const char *f, ...) { return 0; }  // error: defining variadic functions is not supported
int old(a, b) int a, b; { return a + b; }  // error: old-style parameters
void star(int n, int a[*]);        // error: variable-length arrays are not supported
long double precise;               // error: `long double` is not supported
double suffixed = 1.0L;            // error: `long double` constants are not supported
_Bool flag;                        // error: `_Bool` is not supported
double _Complex z;                 // error: `_Complex` is not supported
volatile int port;                 // error: `volatile` is not supported
_Atomic int counter;               // error: `_Atomic` is not supported
_Thread_local int mine;            // error: `_Thread_local` is not supported
_Alignas(16) int aligned;          // error: `_Alignas` is not supported
int caf\u00e9;                     // error: `\u` escapes in names are not supported
int wide = L'a';                   // error: wide character constants are not supported
void *text = L"a";                 // error: wide string literals are not supported

int packed __attribute__((aligned(8)));  // error: the GNU extension `__attribute__`
typeof(port) same;                 // error: the GNU extension `typeof`
int binary = 0b1;                  // error: binary constants are a GNU extension
int escape = '\e';                 // error: `\e` escapes are a GNU extension
int none[0];                       // error: arrays of length zero are a GNU extension
struct empty {};                   // error: structs with no members are a GNU extension
int zeros[2] = {};                 // error: empty initialisers are a GNU extension
int range[3] = {[0 ... 2] = 1};    // error: ranges in designators are a GNU extension
struct s colon = {a: 1};           // error: designators with a colon are a GNU extension
#if __has_include(<stdio.h>)       // error: `__has_include` and its like are not supported
#endif

int body(int n, void *p, struct s *s) {
  int lengths[n];                  // error: variable-length arrays are not supported
  p = body;                        // error: function pointers are not supported
  log("", *s);                     // error: structs passed by value are not supported
  p++;                             // error: calculations on `void *` are a GNU extension
  n = ({ 1; });                    // error: statement expressions are a GNU extension
  n = n ?: 1;                      // error: no middle operand are a GNU extension
  switch (n) { case 1 ... 2:; }    // error: case ranges are a GNU extension
  p = &&there;                     // error: addresses of labels are a GNU extension
  goto *p;                         // error: computed `goto`s are a GNU extension
  int inner(void) { return 1; }    // error: nested functions are a GNU extension
  asm("nop");                      // error: the GNU extension `asm`
  __builtin_trap();                // error: `__builtin_trap` are a GNU extension
  take(*s);
  return MAX(u.a, bits.a) + handler(lengths[0]) + give().a + inner() + flag;
}

div_t quotient;                    // error: `div_t` needs structs returned by value
long place = offsetof(struct s, a);  // error: `offsetof` needs function-like macros
void sort(int *all) {
  qsort(all, 2, sizeof *all, body);  // error: `qsort` needs function pointers
}

#include <stdarg.h>                // error: the header `<stdarg.h>` is not supported
va_list not_reached;
