/* A call and a later statement use one address, which only the later one needs in a register. */
struct Large { long parts[4]; } large = {{1, 2, 3, 4}};
int (*chosen)(int);
struct Large *kept;
int total;

static int halved(int value) {
  return value / 2;
}

static int first(struct Large copy) {
  return copy.parts[0];
}

int main(void) {
  total = halved(8);
  total += 1;
  int (*pointer)(int) = halved;
  total += first(large);
  total += 2;
  kept = &large;
  chosen = pointer;
  return total - 8;
}
