#> with ../../examples/sieve.ks

#> break cross_out if prime == 3
#> run => cross_out
#> print composite[9] => false
#> next => cross_out, cross_out, cross_out
#> print composite[9] => true
#> finish => sieve
#> print primes => {2, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}
#> delete
#> watch primes[14]
#> continue => sieve
#> print primes => {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47}
#> delete
#> continue => exit 0
#> hits cross_out => 15
