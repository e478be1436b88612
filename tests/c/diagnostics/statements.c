struct s { int a; } s;

int jumps(int n) {
  break;                           // error: `break` outside a loop or `switch`
  continue;                        // error: `continue` outside a loop
  switch (n) { default: continue; }  // error: `continue` outside a loop
  case 1: n++;                     // error: `case` outside a `switch`
  default: n++;                    // error: `default` outside a `switch`
  goto nowhere;                    // error: no label `nowhere`
twice:
twice:                             // error: `twice` is already a label
  return;                          // error: must return `int`
  return &n;                       // error: cannot return `int *`
}

void conditions(int n, double d) {
  if (s) n++;                      // error: expected a number or a pointer
  while (s) n++;                   // error: expected a number or a pointer
  do n++; while ((void)0);         // error: found `void`
  for (; s;) n++;                  // error: expected a number or a pointer
  for (static int i;;) n++;
  for (int f(void);;) n++;
  for (int i = 0;;) n++;
  i++;                             // error: undeclared name `i`
  switch (d) { case 1:; }          // error: expected an integer, found `double`
  switch (n) {
  case 1:
  case 2 - 1:                      // error: already has a case for 1
  case 4294967297:                 // error: already has a case for 1
  case n:                          // error: must be a constant
  case 1.5:                        // error: expected an integer
  default:
  default:                         // error: already has a `default`
    goto twice;                    // error: no label `twice`
  }
  return 1;                        // error: cannot return a value
}
