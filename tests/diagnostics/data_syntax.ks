struct Point(x y);
print("a\q");
print("never closed; def f(
def var = 1;
def f(x: ) x;
def g(a: double[]) a[1;
try f(1) in 2;
while 1 do 2;
[1, 2];
'a';
