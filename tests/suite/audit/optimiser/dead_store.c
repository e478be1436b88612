/* A store to a global is removed, and DWARF gives a global one location for all time. */
int printf(const char *format, ...);
int total = 5;

int main(int count, char **words) {
  total = 1;
  int twice = count * 2;
  total = twice;
  return printf("%d\n", twice);
}
