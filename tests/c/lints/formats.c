#include <inttypes.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

__attribute__((format(printf, 2, 3))) void note(int level, const char *format, ...);
void plain(const char *format, ...);
enum colour { RED };

void printing(int n, long wide, double x, const char *name, size_t size, va_list rest) {
  printf("%d\n", x);             // shown: format
  printf("%d\n", wide);          // shown: format
  printf("%f\n", n);             // shown: format
  printf("%s\n", n);             // shown: format
  printf("%lld\n", wide);        // shown: format
  printf("%u\n", size);          // shown: format
  printf("%*d\n", wide, n);      // shown: format
  printf("%d and %d\n", n);      // shown: format
  printf("100%");                // shown: format
  printf("%y", n);               // shown: format
  printf("%d\n", n, n);          // shown: format-extra-args
  fprintf(stderr, "%s", &n);     // shown: format
  snprintf(0, 0, "%Lf", x);      // shown: format
  vprintf("%y", rest);           // shown: format
  note(1, "%s", n);              // shown: format
  printf(name);                  // named: format-security

  printf("%d %u %x %c %hd %hhu\n", n, n, RED, 'a', (short)n, (unsigned char)n);
  printf("%ld %zu %td %" PRId64 " %lld\n", wide, size, name - name, (int64_t)n, 1LL);
  printf("%f %lf %g %Le\n", x, x, 1.0f, 1.0L);
  printf("%s %.*s %-*.*f %p %p\n", name, n, name, n, n, x, (void *)name, name);
  printf("%% %m %'d %2$d\n", n);
  printf("%ls %lc %s\n", L"wide", L'w', (const unsigned char *)name);
  printf("ends\0 %d");
  printf(n ? "one" : "two");
  printf(name, n);
  vprintf("%d %s", rest);
  note(1, "%d", n);
  plain("%s", n);
}

void scanning(const char *text, const int *fixed) {
  int n = 0;
  long wide;
  float narrow;
  double x;
  char word[9], *made;
  scanf("%d", n);                // shown: format
  scanf("%f", &x);               // shown: format
  scanf("%lf", &narrow);         // shown: format
  scanf("%d", &wide);            // shown: format
  scanf("%8s", &word);           // shown: format
  scanf("%d", fixed);            // shown: format
  sscanf(text, "%[a-z", word);   // shown: format
  sscanf(text, "%*d", &n);       // shown: format-extra-args

  scanf("%d %ld %f %lf %8s %c", &n, &wide, &narrow, &x, word, word);
  sscanf(text, "%*d %[^]%] %ms %n %%", word, &made, &n);
}
