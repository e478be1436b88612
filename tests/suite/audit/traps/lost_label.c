/* gdb listed a label in code that was optimised away among the locals. */
int main(void) {
  int n = 0;
  if (n) {
  again:
    if (--n > 0)
      goto again;
  }
  return n;
}
