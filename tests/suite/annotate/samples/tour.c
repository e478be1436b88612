#include "tour.h"

struct Pair { int low; long high; };

int classify(int n, int k) {
  static int calls;
  int ratio = n / k;
  struct Pair pair = { k * k, 3 };
  calls++;
  for (int i = 0; i < n; i++) {
    switch (i & 3) {
    case 0: k += pair.low; break;
    case 2: k = twice(k); break;
    case 3: continue;
    default: { int k = i; calls += k; }
    }
  }
  return k + pair.high;
  k++;
}
