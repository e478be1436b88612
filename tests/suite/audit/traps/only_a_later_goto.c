// Only a later `goto` reaches `again`, and LLVM moved its first statement down there.
int f(int n) {
  int s = 0;
  goto start;
again: s += 1; if (n > 5) s += 2;
  if (s > 3) return s;
start:
  n++;
  if (n < 9) goto again;
  return s;
}
int main(void){ return f(4) != 6; }
