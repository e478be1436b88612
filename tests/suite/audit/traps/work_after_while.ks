# What is computed before a `while` and used after it was reloaded on the loop's last line.
def count(n)
  n * 2 + (while n > 0 in
    n = n - 1);

def guarded(n)
  (try
    while n > 0 in
      n = count(n)  - n - n
  catch e in
    e) :
  n;

guarded(2);
