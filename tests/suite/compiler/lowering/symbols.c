static const char *greeting = "hi\n" + 1;
_Thread_local int own = 2;
__attribute__((weak, visibility("hidden"), section(".mine"))) short table[4] = {[2] = 1};

__attribute__((constructor(200), noinline)) static void start(void) {
  static int calls;
  calls += own + *greeting;
}

void begin(void) __attribute__((alias("start")));
