static count;
const limit = 3;

extern inline twice(n) { return 2 * n; }
twice(n) { return n + n; }

length(text, skip) char *text; {
  register total = strlen(text);
  if (total == 0) return 0;
  return total - skip;
}

main() {
  char *copy = malloc(8);
  int restrict = later(2);
  strcpy(copy, "old");
  count = length(copy, 1) + twice(limit);
  printf("%d %d %g\n", count, restrict, sqrt(4));
  exit(0);
}

later(n) { return n + 1; }
