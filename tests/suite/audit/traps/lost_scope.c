/* An inlined copy lost the inner scopes, and gdb showed their `x` in place of the parameter. */
static int f(int x, int mode) {
  if (mode) {
    int x = 7;
    mode += x;
  }
  {
    int x = 8;
  }
  return x + mode;
}

int main(void) {
  return f(5, 0);
}
