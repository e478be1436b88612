# A star and two planets under gravity, in a plane. The energy should hardly change.

def struct Body(x y vx vy mass);

def var steps: int = 0;

def distance(a: Body, b: Body)
  hypot(a.x - b.x, a.y - b.y);

def pull(body: Body, other: Body, dt)
  var strength = dt * other.mass / pow(distance(body, other), 3) in
  body.vx = body.vx + strength * (other.x - body.x) :
  body.vy = body.vy + strength * (other.y - body.y);

def advance(bodies: Body[], dt)
  (for i: int = 0, i < len(bodies) - 1 in
    for j: int = 0, j < len(bodies) - 1 in
      if i == j then 0 else pull(bodies[i], bodies[j], dt)) :
  (for i: int = 0, i < len(bodies) - 1 in
    bodies[i].x = bodies[i].x + dt * bodies[i].vx :
    bodies[i].y = bodies[i].y + dt * bodies[i].vy) :
  steps = steps + 1;

def energy(bodies: Body[])
  var sum = 0 in
  (for i: int = 0, i < len(bodies) - 1 in
    var body = bodies[i], j: int = 0 in
    sum = sum + body.mass * (body.vx * body.vx + body.vy * body.vy) / 2 :
    while j < i in
      sum = sum - body.mass * bodies[j].mass / distance(body, bodies[j]) :
      j = j + 1) :
  sum;

def rounded(x) round(x * 1e4) / 1e4;

def main()
  var bodies: Body[3] in
  bodies[0] = Body(0, 0, 0, 0, 100) :
  bodies[1] = Body(4, 0, 0, 5, 0.5) :
  bodies[2] = Body(-25, 0, 0, -2, 0.25) :
  print("energy at first: ", rounded(energy(bodies))) :
  (while steps < 1000 in
    advance(bodies, 0.001)) :
  print("after ", steps, " steps: ", rounded(energy(bodies)));
