#include <stdio.h>

#include "shared.h"

long wide = 0x123456789abcdef0;

int called_back(unsigned char byte) { return byte; }

int main(void) {
  printf("%g\n", mixed(wide, 1.5, wide, 2.5, wide, 3.5, wide, 4.5, wide, 5.5, wide, 6.5, wide, 7.5,
                       greeting, 8.5, wide, 9.5, wide, 10.5, HIGH));
  printf("%d %d %d %a\n", narrow_signed(wide), narrow_unsigned(wide), narrow_short(wide),
         narrow_float(0.1));
  printf("%ld %d %d\n", widen(wide, wide, wide, wide), grow(records)->sides[2], call_back());
  return 0;
}
