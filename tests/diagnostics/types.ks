def struct Body(x y mass);
def struct Twice(a); def struct Twice(b);
def struct Loop(next: Loop, x, x);
def var count: int = 2.5;
def var again; def var again;
def var flag: bool = 1;

def half: int (n: int) n / 2;
def name() "Ada";
def first(a: double[1 / 2]) a[0];
def fresh: double[3] () 0;
def weigh(b: Bdy, v: void) b.mass;
extern half(n);

def main()
  var b: Body, row: double[3], list: int[], short: double[-1] in
  b.mas = row :
  row = b :
  weigh(count.x, b[0]) :
  count = if flag then count else 0.5 :
  print(if flag then "yes" else 0) :
  print(var inner: double[2] in inner) :
  Body(1, 2).x = len(b) :
  (var other: double[4] = row in other[0]) :
  true = "a" + 1;
