/* The array is split, the part that nothing reads is removed, and lldb shows zero for it. */
int printf(const char *format, ...);
static int counts[2];

int main(int count, char **words) {
  counts[0] = 7;
  counts[1] += count;
  printf("%d\n", counts[1]);
  return printf("%d\n", counts[1]);
}
