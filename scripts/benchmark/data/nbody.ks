# The simulation of examples/nbody.ks, with more bodies and with `sqrt`, so that libm hides nothing.
def struct Body(x y vx vy mass);

def var steps: int = 0;

def pull(body: Body, other: Body, dt)
  var dx = other.x - body.x, dy = other.y - body.y, square = dx * dx + dy * dy,
      strength = dt * other.mass / (square * sqrt(square)) in
  body.vx = body.vx + strength * dx :
  body.vy = body.vy + strength * dy;

def advance(bodies: Body[], dt)
  (for i: int = 0, i < len(bodies) - 1 in
    for j: int = 0, j < len(bodies) - 1 in
      if i == j then 0 else pull(bodies[i], bodies[j], dt)) :
  (for i: int = 0, i < len(bodies) - 1 in
    bodies[i].x = bodies[i].x + dt * bodies[i].vx :
    bodies[i].y = bodies[i].y + dt * bodies[i].vy) :
  steps = steps + 1;

def var count: int = 9;

def main()
  var bodies: Body[count] in
  bodies[0] = Body(0, 0, 0, 0, 100) :
  (for i = 1, i < count - 1 in bodies[i] = Body(4 * i * i, 0, 0, 5 / i, 0.001)) :
  (while steps < 1500000 in advance(bodies, 0.001)) :
  printd(bodies[1].x);
