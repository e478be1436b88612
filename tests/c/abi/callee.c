#include <stdio.h>

#include "shared.h"

struct record records[2] = {{'a', 1.5, {1, 2, 3}, records + 1}, {'b', 2.5, {4, 5, 6}}};
const char greeting[] = "hello";

double mixed(char a, float b, unsigned char c, double d, short e, float f, unsigned short g,
             double h, int i, float j, unsigned k, double l, long m, float n, const char *o,
             double p, signed char q, float r, unsigned short s, double t, enum level u) {
  printf("%d %g %d %g %d %g %d %g %d %g %u %g %ld %g %s %g %d %g %d %g %d\n", a, b, c, d, e, f, g,
         h, i, j, k, l, m, n, o, p, q, r, s, t, u);
  return r + t;
}

signed char narrow_signed(long value) { return value; }
unsigned char narrow_unsigned(long value) { return value; }
short narrow_short(long value) { return value; }
float narrow_float(double value) { return value; }
long widen(signed char a, unsigned char b, short c, unsigned short d) { return a + b + c + d; }

struct record *grow(struct record *record) {
  record->next->sides[2] += record->weight * 2;
  return record->next;
}

int call_back(void) { return called_back(-records->tag); }
