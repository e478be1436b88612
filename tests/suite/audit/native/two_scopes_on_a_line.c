/* The later part of each line is in another lexical block, where gdb looks for a second address. */
#define LARGER(a, b) ({ int one = (a), other = (b); one > other ? one : other; })
int total = 5, limit = 9;
short small = 3;

static int twice(int x) {
  return x * 2;
}

int main(int count, char **words) {
  int a = count + 1, b = (total < limit && count * count % 7 ? small : a) % 97;
  int c = count + 2, d = total < limit && count * count % 7 ? twice(c) : b;
  int e = count + 3; if (total < limit && count * count % 7) total += e;
  total += LARGER(a, total < limit * 9 && count * count % 7 ? twice(d) : b);
  return total == 0;
}
