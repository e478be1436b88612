#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double x, y, vx, vy, mass; } Body;

long steps = 0;

void pull(Body *body, Body *other, double dt) {
  double dx = other->x - body->x, dy = other->y - body->y, square = dx * dx + dy * dy;
  double strength = dt * other->mass / (square * sqrt(square));
  body->vx += strength * dx;
  body->vy += strength * dy;
}

void advance(Body *bodies, long count, double dt) {
  for (long i = 0; i < count; i++) {
    for (long j = 0; j < count; j++) {
      if (i != j) pull(&bodies[i], &bodies[j], dt);
    }
  }
  for (long i = 0; i < count; i++) {
    bodies[i].x += dt * bodies[i].vx;
    bodies[i].y += dt * bodies[i].vy;
  }
  steps++;
}

long count = 9;

int main(void) {
  Body *bodies = calloc(count, sizeof *bodies);
  bodies[0] = (Body){0, 0, 0, 0, 100};
  for (long i = 1; i < count; i++) bodies[i] = (Body){4.0 * i * i, 0, 0, 5.0 / i, 0.001};
  while (steps < 1500000) advance(bodies, count, 0.001);
  printf("%f\n", bodies[1].x);
  free(bodies);
}
