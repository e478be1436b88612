/* Calls each family of library functions that the interpreter knows. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int isdigit(int);
int toupper(int);

static void formats(void) {
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%.0d]\n", 42, 42, -42, 42, 42, 7, 0);
  printf("[%u] [%#x] [%X] [%#o] [%hhd] [%hu] [%ld] [%llu]\n", -1, 255, 255, 8, 200, -1, -5L, -1LL);
  printf("[%c] [%3c] [%s] [%-6.2s] [%*d] [%.*f] [%%]\n", 'a', 'b', "text", "text", -4, 1, 2, 2.675);
  printf("[%f] [%.0f] [%#.0f] [%010.2f] [%+e] [%.2E]\n", 1e15 / 3, 2.5, 3.0, -3.14159, 1234.5, 1e-300);
  printf("[%g] [%g] [%g] [%g] [%.3G] [%#g] [%g]\n", 1e5, 1e6, 0.0001, 0.00001234, 999.9, 1.0, 0.0);
  printf("[%f] [%5F] [%05f] [%.30f]\n", 1e308 * 10, -1e308 * 10, 1e308 * 10, 0.1);
  printf("[%a] [%A] [%a] [%a]\n", 0.1, -1024.0, 0.0, 5e-324);
  putchar('x');
  puts("y");
  fputs("to standard error\n", stderr);
}

static void strings(void) {
  char buffer[24];
  int length = snprintf(buffer, 6, "%d", 1234567);
  strcat(buffer, "ab");
  char *found = strchr(buffer, 'a');
  long offset = found - buffer;
  memmove(buffer + 1, buffer, 8);
  strncpy(buffer + 10, "z", 4);
  int order = (strcmp(buffer, "2") < 0) + 2 * !memcmp("ab", "ac", 1) + 4 * !!isdigit('7');
  printf("%s %d %ld %d %zu %s\n", buffer, length, offset, order, strlen(buffer), strstr(buffer, "45"));
  printf("%d %ld %g %d %c\n", atoi(" -12x"), atol("+9000000000"), atof("1.5e2e"), abs(-3), toupper('q'));
}

static void heap(void) {
  int *numbers = calloc(2, sizeof(int));
  numbers[1] = rand();
  numbers = realloc(numbers, 3 * sizeof(int));
  srand(7);
  numbers[2] = rand();
  printf("%d %d %d\n", numbers[0], numbers[1], numbers[2]);
  free(numbers);
}

int main(void) {
  formats();
  strings();
  heap();
  double x = 0.75;
  double y = sin(x) + pow(x, 2.5) + erf(x) + fmod(7, x) + floor(-x);
  printf("%.9f\n", y);
  exit(3);
}
