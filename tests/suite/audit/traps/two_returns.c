/* An inlined copy was cut in two, and debuggers took its second piece for a new call. */
struct size { int width, height; };

int is_square(void) {
  struct size inner = {3, 3};
  struct size outer = {5, 5};
  if (inner.width != 3 || outer.height != 5) {
    return 0;
  }
  return 1;
}

int main(void) {
  if (!is_square()) {
    return 1;
  }
  return 0;
}
