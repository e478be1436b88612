#include <stddef.h>

typedef int Handler(int);
struct tagged { enum { WHOLE, REAL } tag; union { long whole; double real; } as; union { char c; short s; }; };
struct flags { unsigned ready : 1; int level : 3; int : 5; _Bool on : 1; long long wide : 40; };
struct __attribute__((packed)) wire { char tag; int value; unsigned low : 3, high : 17; };
struct pair { int first; double second; };

static int twice(int value) { return 2 * value; }
struct tagged tagged = {REAL, {.real = 2.5}, {'c'}};
struct flags flags = {1, -2, 1, -5000000000};
Handler *handler = twice;
int (*table[2])(int, ...);
int (*old_style)();
_Bool truth = 1;
long double precise = 1.25L;
double _Complex plane = 1 + 2.0i;
__int128 huge = (__int128)1 << 100;
const volatile int port = 7;
_Atomic int counter = 3;
wchar_t wide[] = L"wide";
_Alignas(64) char aligned = 'a';
_Thread_local int mine = 9;
struct wire wire = {'w', 5, 6, 70000};

struct pair swapped(struct pair pair) { return (struct pair){pair.second, pair.first}; }

struct pair look(struct pair pair, int count) {
  int samples[count];
  for (int i = 0; i < count; i++) samples[i] = i * i + mine;
  pair.first += samples[1]; // stop
  return pair;
}

int main(void) {
  look((struct pair){1, 2.5}, 3);
  return 0;
}
