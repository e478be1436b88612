// A thread and a signal handler each show their own frames and variables.

#include <pthread.h>
#include <signal.h>

static _Thread_local int own = 1;
static volatile sig_atomic_t caught;

static void handle(int number) {
  int twice = number * 2;
  caught = twice; // @handle
}

static void *work(void *argument) {
  int amount = *(int *)argument;
  own += amount;
  return 0; // @work
}

int main(void) {
  int amount = 41;
  pthread_t thread;
  pthread_create(&thread, 0, work, &amount);
  pthread_join(thread, 0);
  // Neither debugger stops for this signal.
  signal(SIGALRM, handle);
  raise(SIGALRM);
  return caught - 2 * SIGALRM; // @end
}

// The JIT emulates thread-local variables, and no debugger can find them there.
//> break @work
//> break @handle
//> break @end
//> run => work @work
//> print amount => 41
//> exe: print own => 42
//> continue => handle @handle
//> locals => number = 14, twice = 28
//> continue => main @end
//> exe: print own => 1
//> continue => exit 0
