// A breakpoint on a statement fires once each time it runs, and never for code that does not.

int total;

void starts_with_a_loop(int n) { // @opening
  while (n > 0)                  // @while
    n--;                         // @decrement
}                                // @closing

int choose(int n) {
  switch (n) { // @switch
  case 0:
    total += 1; // @zero
  case 1:
    total += 2; // @one
    break;      // @break
  case 9:
    total += 4; // @nine
    break;
  default:
    return -1; // @default
  }
  return total; // @chosen
}

int main(void) {
  starts_with_a_loop(3);   // @first
  for (int i = 0;          // @start
       i < 3;              // @test
       i++) {              // @step
    if (choose(i) < 0)     // @choose
      continue;            // @continue
    total = total;         // @useless
  }
  int n = 0;               // @declare
  do {
    n++;                   // @body
  } while (n < 2);         // @do
  for (;;) {               // @forever
    if (n++ == 3)          // @leave
      goto done;           // @goto
  }
done:
  return n > 9 && total;   // @return
}

//> break starts_with_a_loop
//> run => starts_with_a_loop @opening
//> next => @while, @decrement, @while, @decrement, @while, @decrement, @while, @closing
//> next => main @start, @test, @choose, @useless, @step, @test, @choose
//> step => choose @switch, @one, @break, @chosen
//> break @declare
//> continue => @declare
//> next => @body, @do, @body, @do, @forever, @leave, @forever, @leave, @goto, @return
//> continue => exit 0

//> hits starts_with_a_loop => 1
//> hits @while => 4
//> hits @start => 1
//> hits @test => 4
//> hits @step => 3
//> hits @zero => 1
//> hits @one => 2
//> hits @break => 2
//> hits @default => 1
//> hits @continue => 1
//> hits @useless => 2
//> hits @forever => 2
//> hits @goto => 1
//> hits @return => 1
//> never @nine
