// One brace too many or too few is one error, not one for each line after it.
void closed_early(int n) {
  if (n > 0)
    n++;
  }
  for (int i = 0; i < n; i++)      // error: expected a declaration, found `for`
    n += i;
  int twice = 2 * n;
  closed_early(twice);
}

int independent = missing;         // error: undeclared name `missing`

int never_closed(int n) {
  if (n > 0) {
    n++;
  return n;
}                                  // error: expected `}` before the next function

int second(void) { return 2; }

int third(void) { return second(); }
