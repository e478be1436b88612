# The sieve of Eratosthenes: every multiple of a prime is crossed out.

def cross_out(composite: bool[], prime: int)
  var multiple = prime * prime in
  while multiple < len(composite) in
    composite[multiple] = true :
    multiple = multiple + prime;

# Fills `primes` with those below `limit`, and gives how many there are.
def sieve: int (primes: int[], limit: int)
  var composite: bool[limit], found: int = 0, n: int = 2 in
  (while n < limit in
    (if composite[n] then 0 else
      primes[found] = n :
      found = found + 1 :
      cross_out(composite, n)) :
    n = n + 1) :
  found;

def main()
  var primes: int[15] in
  print(sieve(primes, 50), " primes: ", primes);
