// What a program that is built with --check carries: it prints a failed check, and has kaleidoc
// print the backtrace of that or of a crash.
//
// kaleidoc compiles this file for each build, with EXPLAINER as its own path and MACHINE as the
// target, or with IN_MEMORY if it runs the program itself. It includes no header, so that it compiles
// in a moment for any target, and calls no function whose name a program is likely to take.

typedef unsigned long word;
typedef struct file file;

extern file *stderr;
int fflush(file *);
int fprintf(file *, const char *, ...);
int snprintf(char *, word, const char *, ...);
void flockfile(file *);
void funlockfile(file *);
float strtof(const char *, char **);
double strtod(const char *, char **);
long double strtold(const char *, char **);

// See `ir::checks::sites`. The first four say how far from the site a string starts.
struct site {
  int path, title, text, label;
  int line, column, indent, width;
};

static void print_wide(unsigned __int128 bits, int is_signed) {
  char digits[41] = "", *first = digits + 40;
  int is_negative = is_signed && (__int128)bits < 0;
  if (is_negative) bits = -bits;
  do *--first = '0' + bits % 10;
  while (bits /= 10);
  fprintf(stderr, "%s%s", is_negative ? "-" : "", first);
}

// With no more digits than it takes to read back the same.
static void print_float(long double value, char letter) {
  char text[64] = "NaN";
  for (int digits = letter == 'f' ? 6 : 15; value == value && digits <= 36; digits++) {
    snprintf(text, sizeof text, "%.*Lg", digits, value);
    if (value == (letter == 'f' ? strtof(text, 0) : letter == 'd' ? strtod(text, 0) : strtold(text, 0))) break;
  }
  fprintf(stderr, "%s", text);
}

static void print_value(char letter, __builtin_va_list *words) {
  union {
    word words[2];
    unsigned __int128 wide;
    float f;
    double d;
    long double e;
#ifdef __x86_64__
    __float128 q;
#else
    long double q;
#endif
  } value = {{__builtin_va_arg(*words, word)}};
  if (letter == 'w' || letter == 'W' || letter == 'e' || letter == 'q') {
    value.words[1] = __builtin_va_arg(*words, word);
  }
  switch (letter) {
  case 'b': return print_wide((signed char)value.wide, 1);
  case 'h': return print_wide((short)value.wide, 1);
  case 'i': return print_wide((int)value.wide, 1);
  case 'l': return print_wide((long)value.wide, 1);
  case 'f': return print_float(value.f, letter);
  case 'd': return print_float(value.d, letter);
  case 'e': return print_float(value.e, letter);
  case 'q': return print_float(value.q, letter);
  default: return print_wide(value.wide, letter == 'w');
  }
}

// Kaleidoscope's runtime calls it too, once it has reported a failure of its own.
#ifndef IN_MEMORY
__attribute__((weak))
#endif
void expect_trap(void) __asm__("kaleidoc.check.expect_trap");

// The caller traps as soon as this returns.
#ifndef IN_MEMORY
__attribute__((weak))
#endif
void report(const struct site *site, ...) __asm__("kaleidoc.check.report");

void report(const struct site *site, ...) {
  const char *base = (const char *)site;
  int margin = snprintf(0, 0, "%d", site->line);
  __builtin_va_list words;
  __builtin_va_start(words, site);
  fflush(0);
  flockfile(stderr);
  fprintf(stderr, "%s:%d:%d: error: %s\n", base + site->path, site->line, site->column, base + site->title);
  fprintf(stderr, "%*s |\n%d | %s\n", margin, "", site->line, base + site->text);
  fprintf(stderr, "%*s | %*s", margin, "", site->indent, "");
  for (int column = 0; column < site->width; column++) fprintf(stderr, "^");
  fprintf(stderr, " ");
  for (const char *at = base + site->label; *at; at++) {
    if (*at == '%' && *++at != '%') print_value(*at, &words);
    else fprintf(stderr, "%c", *at);
  }
  fprintf(stderr, "\n");
  fflush(stderr);
  funlockfile(stderr);
  __builtin_va_end(words);
  expect_trap();
}

#ifdef IN_MEMORY

static int has_failed;

void expect_trap(void) { has_failed = 1; }

// Tells kaleidoc whether the latest trap was a check's.
int take_failure(void) __asm__("kaleidoc.check.take_failure");

int take_failure(void) { return __atomic_exchange_n(&has_failed, 0, __ATOMIC_SEQ_CST); }

#else

// These are the same on all three targets.
enum { SIGILL = 4, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV = 11 };
enum { SA_SIGINFO = 4, SA_ONSTACK = 0x08000000, SIG_UNBLOCK = 1, SS_DISABLE = 2 };
enum { EINTR = 4, FAILED_CHECK = 1, NOT_STARTED = 127 };

typedef void handler(int, void *, void *);
struct signals { word bits[16]; };
struct action { handler *handler; struct signals mask; int flags; void *restorer; };
struct stack { void *start; int flags; word size; };

int sigaction(int, const struct action *, struct action *);
int sigaltstack(const struct stack *, struct stack *);
int sigprocmask(int, const struct signals *, struct signals *);
int gsignal(int);
int getpid(void);
int open64(const char *, int, ...);
int dup2(int, int);
__attribute__((returns_twice)) int vfork(void);
int execvp(const char *, char **);
int waitpid(int, int *, int);
int *__errno_location(void);
void _exit(int);

static const int fatal_signals[] = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV};

static void handle(int signal, handler *handler) {
  sigaction(signal, &(struct action){.handler = handler, .flags = SA_SIGINFO | SA_ONSTACK}, 0);
}

static handler *handler_of(int signal) {
  struct action action;
  sigaction(signal, 0, &action);
  return action.handler;
}

// Runs `kaleidoc backtrace`, whose standard input is this process's memory. Says whether it ran.
static int explain(char *cause, void *info, void *context) {
  char numbers[3][24];
  snprintf(numbers[0], sizeof numbers[0], "%d", getpid());
  snprintf(numbers[1], sizeof numbers[1], "%lu", (word)info);
  snprintf(numbers[2], sizeof numbers[2], "%lu", (word)context);
  char *arguments[] = {"kaleidoc", "backtrace", "1", MACHINE, cause, numbers[0], numbers[1], numbers[2], 0};
  int memory = open64("/proc/self/mem", 0), status = 0;
  int child = memory < 0 ? -1 : vfork();
  if (child == 0) {
    dup2(memory, 0);
    execvp(EXPLAINER, arguments);
    execvp(arguments[0], arguments);
    _exit(NOT_STARTED);
  }
  while (child > 0 && waitpid(child, &status, 0) < 0 && *__errno_location() == EINTR) {}
  return child > 0 && status != NOT_STARTED << 8;
}

static void regret(void) {
  fprintf(stderr, "note: a backtrace needs /proc, and kaleidoc at %s or on PATH\n", EXPLAINER);
  fflush(stderr);
}

static void on_trap(int signal, void *info, void *context) {
  if (!explain("check", info, context)) regret();
  _exit(FAILED_CHECK);
}

static void on_crash(int signal, void *info, void *context) {
  handle(signal, 0);
  fflush(0);
  if (!explain("signal", info, context)) regret();
  // It arrives when this returns, so a core file shows the crash itself.
  gsignal(signal);
}

void expect_trap(void) {
  handle(SIGILL, on_trap);
  handle(SIGTRAP, on_trap);
  sigprocmask(SIG_UNBLOCK, &(struct signals){{1 << (SIGILL - 1) | 1 << (SIGTRAP - 1)}}, 0);
}

// Each object has a copy of this. It leaves alone what another copy or a sanitizer has set up.
__attribute__((constructor(101))) static void start(void) {
  static char spare_stack[128 << 10];
  struct stack stack;
  if (sigaltstack(0, &stack) == 0 && stack.flags & SS_DISABLE) {
    sigaltstack(&(struct stack){spare_stack, 0, sizeof spare_stack}, 0);
  }
  for (word index = 0; index < sizeof fatal_signals / sizeof *fatal_signals; index++) {
    if (!handler_of(fatal_signals[index])) handle(fatal_signals[index], on_crash);
  }
}

// A shared library may be unloaded, and its handlers and stack with it.
__attribute__((destructor(101))) static void finish(void) {
  if (handler_of(SIGSEGV) == on_crash) sigaltstack(&(struct stack){.flags = SS_DISABLE}, 0);
  for (word index = 0; index < sizeof fatal_signals / sizeof *fatal_signals; index++) {
    if (handler_of(fatal_signals[index]) == on_crash) handle(fatal_signals[index], 0);
  }
}

#endif
