/* The unused remainder is described with DW_OP_mod, which debuggers take as unsigned. */
int seed = -8;

int main(void) {
  int rest = seed % 97;
  return seed + 8;
}
