def struct Body(x y mass);
def var steps: int = 0;

def weight(bodies: Body[])
  var sum = 0, i: int = 0 in
  (while i < len(bodies) in
    sum = sum + bodies[i].mass :
    steps = steps + 1 :
    i = i + 1) :
  sum;

def count: int (n: int)
  var bodies: Body[n] in
  bodies[0] = Body(1, 2, 0.5) :
  bodies[n - 1].mass = 2 :
  print("weight ", weight(bodies)) :
  len(bodies);

count(3);
