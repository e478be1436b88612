# The longest Collatz chain that starts below 100.

def binary % 40 (a b)
  a - b * floor(a / b);

def chain(n)
  if n == 1 then
    1
  else if n % 2 == 0 then
    1 + chain(n / 2)
  else
    1 + chain(3 * n + 1);

def main()
  var best = 1, longest = 1 in
  (for start = 2, start < 99 in
    var length = chain(start) in
    if length > longest then
      best = start :
      longest = length
    else
      0) :
  printd(best) :
  longest;
