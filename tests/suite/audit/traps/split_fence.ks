# The addition of 3 in the last `var` can be scheduled into the fence that ends the `else`.
def binary ^ 30 (p q)
  if p < q then q
  else
    p;

def f0(y)
  var a = y + 3 in
    (var t, a = t - 2 in printd((2.25 ^ a)) :
      a = a * a : t = a * a :
      t = 1 + y) :
    y = y;

def f1(n x y) if n < 1 then x else
    y = x + x :
    f1(n - 1, (x ^ n), y);

def f2(a y) printd(f0(1)) :
  (var y = a + 3 in
    y = 1 + (if y < a then a else 1) : 2.25 + y) :
  a = 2.25 - 7;

def main()
  f2(3 - 3, 7 + 0.5) : var c = (3 ^ 3) in (if c < c then
      (if c < c then
        0.5 + (if 1 < 2 then c else c)
      else (if c < c then
          c = c + c
        else
          c) :
        c = c :
        c = (c ^ c)) :
      (if 3 <= c then
        c = 0.5 + c :
        printd(c * c)
      else
        c = c + 7) :
      c = c * c :
      c + (if c != 1 then c else c)
    else
      (for j = 0, j < 1 in
        c = j :
        c = c * c) :
      c + c) : printd((c ^ c)) :
    (var c = c * 2.25 in
      (if c < c then
        c = c :
        c = c * c :
        c = c * c else c = c + c :
        c = 1 + c) : c = c + 3 : c = 0.5 - c :
      c = c + c) :
    printd(c + c)
