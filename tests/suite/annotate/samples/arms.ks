def computed(c a b)
  if c < 3 then
    a * 2.5
  else
    b + 7;

def shared(c a)
  if c then
    printd(a)
  else
    printd(a + 1);

def plain(c a b)
  if c < 1 then
    a
  else
    b;
