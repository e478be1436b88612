/* At -O0 the load of `c` was folded into the call, which left the line above with no code. */
unsigned char next(unsigned char a) { return a + 1; }
int main(void) {
  signed char c = 1;
  c =
    next(c);
  return c - 2;
}
