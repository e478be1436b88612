// A signal shows the statement that raised it, in its own frame and with the variables of that
// moment.

int which;

static inline int twice(int n) {
  return n * 2;
}

static int share(int parts) {
  int whole = 100;
  int each = whole / twice(parts); // @divide
  whole = 0;
  return which ? each : whole;
}

int main(void) {
  return share(which); // @main
}

//> run => SIGFPE @divide
//> backtrace => share @divide < main @main
//> locals => parts = 0, whole = 100
