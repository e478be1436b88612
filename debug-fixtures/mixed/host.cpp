// Part of called-from-cpp.ks.

#include <cstdio>

extern "C" double digit(double n);

extern "C" double check(double x) {
  if (x == 0) // @check
    throw "zero";
  return x;
}

struct Host {
  int ask(int number) const {
    return static_cast<int>(digit(number)); // @ask
  }
};

int main() {
  Host host;
  try {
    std::printf("%d\n", host.ask(42)); // @first
    host.ask(50);
  } catch (const char *reason) {
    std::puts(reason); // @caught
  }
}
