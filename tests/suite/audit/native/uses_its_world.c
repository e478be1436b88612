#include <stdio.h>
#include <string.h>

int twice(int x);

int main(int count, char **words) {
  FILE *file = fopen("number", "r+");
  int stored = fgetc(file) - '0';
  int typed = getchar() - '0';
  int has_words = count == 3 && strcmp(words[1], "two\nlines 'and' $more") == 0 && !*words[2];
  double product = twice(stored) * typed;
  if (!has_words || product != 70)
    return 1;
  rewind(file);
  fputc('9', file);
  printf("%s %g\n", words[0], product);
  return 0;
}
