/* lldb's breakpoint fired again in each scope that a macro opens. */
#define SWAP(a, b) do { int t = a; note(t); a = b; b = t; note(b); } while (0)
#define SKIP(p) do { int k = 0; while (*p == ' ') { p++; k++; } note(k); } while (0)
#define MAX(a, b) ({ int x_ = a, y_ = b; x_ > y_ ? x_ : y_; })
#define CHECK(c) if (!(c)) { note(1); return 1; } else note(0)
int seen;
void note(int n) {
  seen += n;
}
int main(void) {
  int x = 1, y = 2;
  const char *s = "  a";
  SWAP(x, y);
  SKIP(s);
  x = MAX(x, y) + MAX(y, 4);
  CHECK(x > 0);
  for (int i = 0; i < 2; i++)
    SWAP(x, y);
  return 0;
}
