void step(void);
#define NOTHING(x)
#define TWICE step(); step()
#define SAFELY_TWICE do { step(); step(); } while (0)

void empty(int n) {
  if (n);                                       // shown: empty-body
    step();
  if (n) step(); else;                          // shown: empty-body
  while (n--);                                  // shown: misleading-indentation
    step();
  for (; n < 9; n++);                           // shown: misleading-indentation
  {
    step();
  }
  while (n--);
  step();
  if (n) NOTHING(n);
  if (n) {}
  if (n)
    ;
  if (n); else step();
}

void indented(int n) {
  if (n)
    step();
    step();                                     // shown: misleading-indentation
  if (n)
    step();
  else
    step();
    step();                                     // shown: misleading-indentation
  for (; n < 9; n++)
	step();
        step();                                 // shown: misleading-indentation
  if (n) step(); step();                        // all: misleading-indentation
  if (n) TWICE;                                 // shown: multistatement-macros
  if (n)                                        // all: dangling-else
    if (n > 1) step();
  else
    step();

  if (n)
    step();
  step();
  if (n) SAFELY_TWICE;
  step(); if (n) step(); step();
  if (n) {
    if (n > 1) step(); else step();
  }
  if (n)
  step();
  step();
#if 1
  if (n)
#endif
    step();
#if 1
    step();
#endif
  switch (n) {
  case 1: if (n) step();
          default: step();
  }
}
