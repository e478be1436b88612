extern sqroot(x);
extern cosine(x);
def unused(x) cosine(x) + sqroot(x);
def length(x y) sqroot(x * x + y * y);
length(3, 4);
