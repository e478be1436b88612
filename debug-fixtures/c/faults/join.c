// Where paths from two lines join, a fault is on the first line of its statement, in a header too.

#include "../parts/either.h"

int main(void) {
  return either(1, 0); // @main
}

//> include ../parts/either.h

//> run => SIGSEGV @test
//> backtrace => either @test < main @main
//> print first => 1
