/* LLVM set up the frame only around the last uses of its slots, and `low` was lost after them. */
unsigned wide = 1000;

int main(void) {
  wide = (unsigned char)wide;
  if (wide != 232) {
    return 1;
  }
  int low = (signed char)wide;
  if (low != -24) {
    return 2;
  }
  return 0;
}
