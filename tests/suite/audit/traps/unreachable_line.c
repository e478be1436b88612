/* The breakpoint of a line that cannot run moved to the next line, and fired there. */
static int pick(int n) {
  switch (n) {
  case 1:
    return 10;
    break;
  default:
    if (0)
      n = 3;
    n++;
  }
  return n;
  n = 5;
}

int main(void) {
  int sum = pick(1);
  goto end;
  sum = 0;
end:
  return sum + pick(2) - 13;
}
