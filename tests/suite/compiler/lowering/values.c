struct pair { unsigned low : 3, high : 5; double weight; };
struct pair swap(struct pair, ...);

struct pair twice(struct pair pair, volatile int *flag, _Atomic int *count) {
  pair.high = *flag;
  ++*count;
  return swap(pair, 1.5f);
}

int old(letter) char letter; { return __builtin_popcount(letter); }

long next(__builtin_va_list list) {
  long value = __builtin_va_arg(list, long);
  __asm__ volatile("neg %0" : "+r"(value) : : "cc");
  return value;
}
