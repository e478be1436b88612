// `step` arrives with every argument right, in a header too, and a backtrace shows each call's line.

#include "parts/clamp.h"

#define LIMIT 50

// More integers than there are registers for, of every width.
double weigh(signed char a, unsigned char b, short c, int d, long e, const char *f, unsigned g,
             short h, float i, double j) {
  return a + b + c + d + e + *f + g + h + i * j; // @weigh
}

int factorial(int n) {
  if (n < 2)                   // @test
    return 1;                  // @base
  return n *                   // @multiply
         factorial(n - 1);     // @recurse
}

int main(void) {
  int heavy = weigh(-1, 200, -300, 4, 5, "six", 7, -8, 0.5f, 10); // @first
  int light = clamp(heavy, LIMIT);                                // @second
  printnum(light);                                                // @print
#include "parts/statements.h"
  return factorial(3) - 6; // @third
}

//> include parts/clamp.h
//> include parts/statements.h

//> break main
//> run => @first
//> step => weigh @weigh
//> locals => a = -1, b = 200, c = -300, d = 4, e = 5, f = "six", g = 7, h = -8, i = 0.5, j = 10
//> O0: finish => @first returning 27
//> break clamp
//> continue => clamp @compare
//> locals => value = 27, limit = 50
//> backtrace => clamp @compare < main @second
//> next => @keep, main @print

// The runtime is not entered.
//> step => main @included
//> output => "27\n"
//> next => main @third

//> break @base
//> continue => factorial @base
//> backtrace => factorial @base < factorial @recurse < factorial @recurse < main @third
//> frame 2
//> print n => 3
//> delete
//> print factorial(4) => 24
//> continue => exit 0
//> hits @test => 3
//> never @cut
