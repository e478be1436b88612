// A `static` may take any name of the C library, even one that generated code calls.
int printf(const char *, ...);

static int memset = 1, memmove = 2;
static int memcpy(int n) { return n + 1; }
static int puts(const char *text) { return text[0]; }
static int putchar(int letter) { return letter; }
static int qsort(int n) { return -n; }

struct big { int numbers[200]; };

int main(void) {
  struct big first = {{7}}, second;
  second = first;
  for (int i = 0; i < 199; i++) second.numbers[i] = second.numbers[i + 1] + 0 * i;
  printf("%d %d %d\n", first.numbers[0], first.numbers[199], second.numbers[0]);
  printf("%d %d %d %d\n", memset + memmove, memcpy(3), puts("a") + putchar(1), qsort(5));
  return 0;
}
