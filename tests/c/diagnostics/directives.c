#defin X                           // error: unknown directive `#defin`
#define                            // error: expected the name of a macro
#define 1 2                        // error: expected the name of a macro
#define defined 1                  // error: cannot be defined
#undef __LINE__                    // warning: built-in meaning of `__LINE__`
#define SIZE 1
#define SIZE 2                     // warning: macro `SIZE` is redefined
#define EDGE a ##                  // error: needs a token on each side
#define JOIN + ## -
int sum = 1 JOIN 2;                // error: not a single token
#else                              // error: `#else` without `#if`
#elif 1                            // error: `#elif` without `#if`
#endif                             // error: `#endif` without `#if`
#if                                // error: expected a value
#elif 1 +                          // error: expected a value
#elif (1                           // error: expected `)`
#elif 1 2                          // error: expected an operator
#elif 1 / 0                        // error: division by zero
#elif 1.5                          // error: only use integers
#elif defined                      // error: expected the name of a macro
#else
#else                              // error: `#else` after `#else`
#endif SIZE                        // warning: extra tokens
#ifdef                             // error: expected the name of a macro
#endif
#define TIGHT+1                    // warning: needs a space after it
#line x                            // error: expected a line number
#include stdio.h                   // error: expected `"file"` or `<file>`
#error stop here                   // error: #error stop here
#warning go on                     // warning: #warning go on
#ifndef OPEN                       // error: has no `#endif`
