# The sieve of examples/sieve.ks, many times over.
def cross_out(composite: bool[], prime: int)
  var multiple = prime * prime in
  while multiple < len(composite) in
    composite[multiple] = true :
    multiple = multiple + prime;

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
  var primes: int[100000], sum: int = 0 in
  (for round: int = 1, round < 100 in
    sum = sum + primes[sieve(primes, 1000000 + round) - 1]) :
  printd(sum);
