/* The recursion becomes a loop, whose test runs before and after the arguments change. */
int depth = 2, result = 9;

int down(int n, int sum) {
  if (n < 1)
    return result + sum;
  return down(n - 1, sum * 3 % 7);
}

int main(void) {
  return down(depth, 1);
}
