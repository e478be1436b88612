/* LLVM did not mark the statement after a label, and gdb stepped past it. */
int total;

int main(int count, char **words) {
  if (count > 0) goto skip;
  total = 1; skip: total += count;
  return total + !words[1];
}
