/* Branch folding moved the loop's end below the return, which then took the line's breakpoint. */
int limit;

int count(int x) {
  int k = 0;
  while (k < 2) {
    if (limit > k)
      break;
    x += 2; k++; } return limit;
}

int main(void) {
  return count(1);
}
