/* The struct is split, the part that nothing reads has no location, and lldb shows zero for it. */
int printf(const char *format, ...);
int seven = 7;
struct Pair { long first; long second; };

int main(int count, char **words) {
  struct Pair pair = {seven, count};
  printf("%ld\n", pair.second);
  return printf("%ld\n", pair.second);
}
