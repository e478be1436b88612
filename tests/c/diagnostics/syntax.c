// After each mistake the parser finds its feet, and says nothing more about it.
int missing_semicolon(void) {
  int a = 1                        // error: expected `;`, found `int`
  int b = a + ;                    // error: expected an expression, found `;`
  a = (b + 1;                      // error: expected `)`, found `;`
  a = b c;                         // error: expected `;`, found `c`
  return a + b                     // error: expected `;`, found `}`
}

void statements(int n) {
  if n > 0 { n = 1; }              // error: expected `(`, found `n`
  if (n +) n = 2; else n = 3;      // error: expected an expression
  while (n {                       // error: expected `)`, found `{`
    break;
  }
  for (int i = 0; i < n) n += i;   // error: expected `;`, found `)`
  for (int i = ; i < n; i++) n++;  // error: expected an expression
  do n++; until (n);               // error: expected `while`
  else n = 4;                      // error: expected an expression, found `else`
  if (n) int late = 1;             // error: found a declaration
  label: int after;
  goto 3;                          // error: expected a name
  n = n ? 1;                       // error: expected `:`
  n = sizeof int;                  // error: expected an expression, found `int`
  int list[2] = {1, +, 2}, more;   // error: expected an expression
  n = list[0] + more;
  int 2x;                          // error: expected a name
  int return;                      // error: expected a name
  n = (int x)1;                    // error: expected `)`, found `x`
  last: }

struct open { int a; }             // error: expected `;`, found `int`
int after_struct;
struct members { int a b; int c; };            // error: expected `;`, found `b`
struct initialised { int a = 1; };             // error: expected `;`, found `=`
enum none {};                                  // error: expected a name
enum gap { ONE TWO };                          // error: expected `}`, found `TWO`
int trailing(int a,) { return a; }             // error: expected a type, found `)`
int dots(...);                                 // error: expected a type, found `...`
implicit(void) { return 0; }                   // error: expected a type, found `implicit`
Strnig name;                                   // error: unknown type `Strnig`
Strnig *other;
long long long wide;                           // error: do not go together
unsigned double sign;                          // error: do not go together
int char both;                                 // error: do not go together
signed unsigned undecided;                     // error: do not go together
static extern int twice;                       // error: only one storage class
return 0;                                      // error: expected a declaration
}                                              // error: expected a declaration
;

int uses(struct members *m) {
  return m->b + ONE + TWO + trailing(1) + implicit() + name + wide + after_struct;
}

int unclosed(void) {
  return 0;                        // error: expected `}`, found the end of the file
