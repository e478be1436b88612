/* A static local hid its namesakes all through its function. */
int count = 1;

int next(int step) {
  count += step;
  {
    static int count = 10;
    static int step = 20;
    count += step;
  }
  return count + step;
}

int main(void) {
  next(2);
  return next(3);
}
