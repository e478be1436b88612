#include <stdio.h>

#include "newton.h"

int main(void) {
  int squares[] = {2, 9, 10};
  for (int i = 0; i < 3; i++)
    printf("sqrt(%d) = %f\n", squares[i], newton(squares[i], 8));
  return 0;
}
