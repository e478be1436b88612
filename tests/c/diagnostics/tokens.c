// Characters and literals.
int a = 1 @ 2;                     // error: stray `@`
int b = `1;                        // error: stray ```
int c = 1foo;                      // error: `1foo` is not a valid number
int d = 08;                        // error: `08` is not a valid number
int e = 0x;                        // error: `0x` is not a valid number
int f = 1lul;                      // error: `1lul` is not a valid number
long g = 1lL;                      // error: `1lL` is not a valid number
double h = 1.2.3;                  // error: `1.2.3` is not a valid number
double i = 1e+;                    // error: `1e+` is not a valid number
double j = 0x1.8;                  // error: `0x1.8` is not a valid number
double k = 1.0e10.0;               // error: not a valid number
long l = 9223372036854775808;      // warning: too large for `long long`
long m = 0x10000000000000000;      // error: too large for its type
int n = '';                        // error: cannot be empty
int o = '\q';                      // warning: unknown escape sequence `\q`
int p = '\400';                    // warning: does not fit in one character
char *q = "\x100";                 // warning: does not fit in one character
char *r = "\x";                    // error: needs a hexadecimal digit
char *s = "\u12";                  // error: invalid universal character name
int t = 'ab';                      // warning: more than one byte
int u = 'abcde';                   // warning: more than one byte
char *v = "open;                   // error: no closing quote
int w = 'x;                        // error: no closing quote
int x = undeclared;                // error: undeclared name
/* never closed                    // error: this comment is never closed
