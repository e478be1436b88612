extern scale(x);
def scale(x factor) x * factor;
def twice(a b a) a;
def twice(a) a;
def binary % 200 (a) a;
def binary = 9 (a b) 0;
scale(1) + twice(1, 2, 3) % 2;
sqrt(1, 2);
