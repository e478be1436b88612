/* A register that held `first` is overwritten and copied; the copy is taken for `first`. */
double shown = 5;

double shift(double first, double second, int depth) {
  if (depth < 1)
    return first;
  return 1 + shift(second - first, first * first, depth - 1);
}

int main(void) {
  return shift(shown, 2, shown - 3);
}
