/* Only the low bits of `wide` are used, so only they are computed. */
int seed = -6;

int main(void) {
  long wide = seed % 29;
  return wide & 6;
}
