# Code that frees for an error, or reports a bad index, lay inside a statement with another line.
def twice(x) 2 * x;

def risky(n: int)
  var row: double[n] in
  (if n < 2 then
    raise(n)
  else 0) :
  row[0] =
    twice(n) + row[n - 1] :
  row[n - 2];

(try
  risky(2) :
  risky(1)
catch e in
  print(e));
