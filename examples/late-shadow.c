/* On line 6, `x` is still the outer one. clang and gcc show the inner one, which is unset. */
int main(void) {
  int sum = 0;
  int x = 12345;
  {
    sum += x;
    int x = 2;
    sum += x;
  }
  return sum != 12347;
}
