def binary : 1 (a b) b;
def total(n)
  var sum = 0 in
    (for i = 1, i < n in
      sum = sum + i) :
    if sum < 10 then sum else total(n - 1);
