/* The row that a load gets where two lines join must be no stop, and must hide none. */
static int is_odd(int n) {
  return n % 2;
}

static int count(int first, const int *p) {
  int found = 0;
  if ((first ||
       is_odd(*p)) && p[1]) found++;
  while ((first ||
          is_odd(*p)) && *p++ > 3);
  return found;
}

int main(void) {
  int numbers[] = {5, 7, 1, 2};
  return count(1, numbers) + count(0, numbers) - 2;
}
