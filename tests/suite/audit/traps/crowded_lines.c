/* LLVM's block layout moved a line's later statement to its lowest address, and the breakpoint. */
int total;

int main(int count, char **words) {
  for (int i = 0; i < count + 2; i++) { total += i;
    if (total > 2) total = 0; else total++;
  }
  int k = 0; while (k < count + 1) {
    k++;
  }
  return total + !words[1];
}
