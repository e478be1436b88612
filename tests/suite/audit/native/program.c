/* Unset values and addresses of every kind, for the native audit to tell from wrong values. */
#include <stdio.h>
#include <stdlib.h>

struct record {
  char tag;
  long number;
  int low : 3, high : 5;
  union {
    char byte;
    long word;
    void *address;
  } either;
};

static int table[4] = {1, 2, 3, 4};

static int leaf(void) {
  int unset;
  int set = 3;
  unset = set * 5;
  return unset;
}

static long walk(const char *text, int count) {
  long sum;
  char buffer[8];
  struct record record;
  record.tag = 1;
  record.high = 9;
  record.either.address = table;
  unsigned long hash = (unsigned long)text % 53;
  struct record copy = record;
  sum = 0;
  for (int index = 0; index < count; index++) {
    buffer[index] = *text++;
    sum += buffer[index];
    copy.either.byte = index;
  }
  return sum + copy.high + (hash > 53);
}

int main(void) {
  int local[3] = {5, 6, 7};
  int *on_stack = local;
  int *on_heap = malloc(16);
  int *in_data = table;
  int *past_the_end = table + 4;
  const char *literal = "hello, world";
  int from_heap = on_heap[1];
  long total = walk(literal, 3);
  if (total < 0)
    total = -1;
  total += leaf();
  printf("%ld\n", total + *on_stack + *in_data + past_the_end[-1]);
  return 0;
}
