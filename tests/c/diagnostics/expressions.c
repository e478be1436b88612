struct s { int a; const int fixed; } s, other, *ps;
struct t { int a; } t;
struct opaque *opaque;
int i, *p, array[2], two(int, int), print(const char *, ...);
const int constant = 1, *to_constant;
long *pl;
double d;
void nothing(void), *any;
enum { ONE };

void operands(void) {
  d % 2;                           // error: `%` cannot be applied to `double` and `int`
  i << d;                          // error: `<<` cannot be applied
  d & 1;                           // error: `&` cannot be applied
  ~d;                              // error: expected an integer
  -p;                              // error: expected a number, found `int *`
  +s;                              // error: expected a number
  !s;                              // error: expected a number or a pointer
  s && i;                          // error: expected a number or a pointer
  s == other;                      // error: `==` cannot be applied
  p * 2;                           // error: `*` cannot be applied
  p + p;                           // error: `+` cannot be applied
  p + d;                           // error: `+` cannot be applied
  1 - p;                           // error: `-` cannot be applied
  p - pl;                          // error: `-` cannot be applied to `int *` and `long *`
  opaque + 1;                      // error: incomplete type `struct opaque`
  (void)(p == pl);                  // warning: needs a cast
  (void)(p == 1);                   // warning: needs a cast
  (void)(p < 0);
  (void)(p < any);
  nothing() + 1;                   // error: `+` cannot be applied to `void`
  i ? p : pl;                      // error: `?:` cannot be applied
  i ? p : 1;                       // error: `?:` cannot be applied
  i ? s : t;                       // error: `?:` cannot be applied
  i ? nothing() : 1;
  i = 65536 * 65536;               // warning: does not fit in its signed type
  s ? 1 : 2;                       // error: expected a number or a pointer
}

void objects(register int fast) {
  *i;                              // error: expected a pointer
  *opaque;                         // error: incomplete type
  &1;                              // error: cannot take the address
  &(i + 1);                        // error: cannot take the address
  &ONE;                            // error: cannot take the address
  &fast;                           // error: `register` variable `fast`
  i[0];                            // error: expected an array or a pointer
  p[d];                            // error: expected an integer
  p[p];                            // error: expected an integer
  i.a;                             // error: `.` needs a struct, not `int`
  ps.a;                            // error: `.` needs a struct, not `struct s *`
  s->a;                            // error: `->` needs a pointer to a struct
  s.b;                             // error: `struct s` has no member `b`
  opaque->a;                       // error: incomplete type
  sizeof(void);
  sizeof *opaque;                  // error: incomplete type
  _Generic(i, long: 1);            // error: no association matches `int`
  _Generic(i, int: 1, signed: 2);  // error: covers the same case
}

void assignments(const struct t *fixed) {
  1 = i;                           // error: it is a value
  +i = 1;                          // error: it is a value
  (int)i = 1;                      // error: it is a value
  (i, i) = 1;                      // error: it is a value
  (1 ? i : i) = 1;                 // error: it is a value
  (i = 1) = 2;                     // error: it is a value
  i++ ++;                          // error: it is a value
  (t = t).a = 1;                   // error: it is a value
  &*p = p;                         // error: it is a value
  array = p;                       // error: it is an array
  array++;                         // error: it is an array
  constant = 2;                    // error: `constant` cannot be changed: it is `const`
  --*to_constant;                  // error: it is `const`
  fixed->a = 1;                    // error: it is `const`
  s = other;                       // error: has a `const` member
  *any = 1;                        // error: incomplete type `void`
  t++;                             // error: expected a number or a pointer
  t = s;                           // error: cannot assign `struct s` to `struct t`
  i = p;                           // error: cannot assign `int *` to `int`
  p = i;                           // error: cannot assign `int` to `int *`
  p = pl;                          // error: cannot assign `long *` to `int *`
  p = &array;                      // error: cannot assign `int (*)[2]` to `int *`
  p = to_constant;                 // warning: should not assign `const int *` to `int *`
  any = to_constant;               // warning: should not assign
  i = nothing();                   // error: cannot assign `void`
  i += p;                          // error: `+=` cannot be applied
  p -= p;                          // error: `-=` cannot be applied
  d %= 2;                          // error: `%=` cannot be applied
}

void casts_and_calls(void) {
  (double)p;                       // error: cannot cast `int *` to `double`
  (int *)d;                        // error: cannot cast
  (int)s;                          // error: cannot cast
  (struct t)t;
  (int[2])p;                       // error: cannot cast
  (int)nothing();                  // error: cannot cast
  two(1);                          // error: `two` takes 2 arguments, but is given 1
  nothing(1);                      // error: takes 0 arguments
  print();                         // error: takes at least 1 argument
  printnum(1, 2);                  // error: `printnum` takes 1 argument
  two(1, p);                       // error: cannot pass `int *` for a parameter of type `int`
  print("", nothing());            // error: found `void`
  i();                             // error: not a function
  unknown(i);                      // error: undeclared function `unknown`
}
