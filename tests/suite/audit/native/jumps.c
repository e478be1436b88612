#include <setjmp.h>

static int leap(int count, char **words) {
  jmp_buf saved;
  void *label = &&done;
  if (setjmp(saved) == 0)
    longjmp(saved, count);
  goto *label;
done:
  return words[count] != 0;
}

int main(int count, char **words) {
  return leap(count, words) + leap(count, words);
}
