/* The remainder is in one member, and the descriptions of the others come after it. */
int printf(const char *format, ...);
struct Pair { long rest; long whole; };

int main(int count, char **words) {
  struct Pair pair = {(count - 10) % 97, 4};
  printf("%d\n", count);
  printf("%d\n", count);
  return 0;
}
