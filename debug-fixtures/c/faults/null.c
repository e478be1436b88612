// A pointer that the compiler knows to be null crashes where it is used, and not before.

struct pair { long first, second; };

static inline long next(long n) {
  return n + 1;
}

int main(void) {
  struct pair *pair = 0;
  long count = 4;
  pair->second = next(count); // @store
  count = 5;
  return count;
}

//> run => SIGSEGV @store
//> backtrace => main @store
//> print count => 4
//> print next(count) => 5
