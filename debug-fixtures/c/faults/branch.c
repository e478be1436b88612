// A load in a later block of its statement still has the statement's line.

int *nowhere;

static int is_set(int wanted, int *flag) {
  int checks = 1;
  return wanted && *flag; // @load
}

int main(void) {
  return is_set(1, nowhere); // @main
}

//> run => SIGSEGV @load
//> backtrace => is_set @load < main @main
//> locals => wanted = 1, flag = null, checks = 1
