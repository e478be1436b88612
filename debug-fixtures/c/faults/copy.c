// A short `memcpy` is no call, and a fault in it has its statement's line.

#include <string.h>

static unsigned word_at(const char *bytes) {
  unsigned word = 1;
  memset(&word, 0, sizeof word);
  memcpy(&word, bytes, sizeof word); // @copy
  return word;
}

int main(void) {
  return word_at(0); // @main
}

//> run => SIGSEGV @copy
//> backtrace => word_at @copy < main @main
//> print word => 0
