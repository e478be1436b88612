#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void cross_out(bool *composite, long length, long prime) {
  for (long multiple = prime * prime; multiple < length; multiple += prime) composite[multiple] = true;
}

long sieve(long *primes, long limit) {
  bool *composite = calloc(limit, sizeof *composite);
  long found = 0;
  for (long n = 2; n < limit; n++) {
    if (composite[n]) continue;
    primes[found++] = n;
    cross_out(composite, limit, n);
  }
  free(composite);
  return found;
}

int main(void) {
  long *primes = calloc(100000, sizeof *primes), sum = 0;
  for (long round = 1; round <= 100; round++) sum += primes[sieve(primes, 1000000 + round) - 1];
  printf("%f\n", (double)sum);
  free(primes);
}
