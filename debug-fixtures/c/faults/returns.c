// Loads that end two branches stay on their own lines.

int *nowhere;

static int pick(int wants_first, int *first, int *second) {
  if (wants_first)
    return *first; // @first
  return *second;
}

int main(void) {
  int other = 2;
  return pick(1, nowhere, &other); // @main
}

//> run => SIGSEGV @first
//> backtrace => pick @first < main @main
