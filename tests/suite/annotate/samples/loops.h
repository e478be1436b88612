#define TIMES(a, b) ((a) * (b))
#define SQUARE(x) TIMES(x, x)

__attribute__((noinline, weak)) int opaque(int value) { return value; }

static inline int shift(int value) {
  return value >> 1;
}

static inline int halve(int value) {
  return shift(value);
}
