#include <pthread.h>
#include <stdio.h>

#include "greeter.h"

static void *work(void *name) {
  static char buffer[32];
  greet(buffer, sizeof buffer, name);
  return buffer;
}

int main(void) {
  pthread_t thread;
  void *greeting;
  pthread_create(&thread, NULL, work, "thread");
  pthread_join(thread, &greeting);
  puts(greeting);
  return 0;
}
