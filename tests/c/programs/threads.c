// _Atomic objects and _Thread_local, shared by real threads.
#include <stdatomic.h>
#include <stdio.h>
#include <threads.h>

typedef struct { short low, high; } Pair;

static atomic_int hits;
static _Atomic double weight;
static _Atomic unsigned char wrapping;
static _Atomic(Pair) pair;
static _Atomic(int *) cursor;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static int guarded, slots[40001];
static thread_local int own = 5;

static int work(void *unused) {
  for (int i = 0; i < 10000; i++) {
    hits++;
    weight += 0.5;
    wrapping += 3;
    cursor++;
    own++;
    Pair seen = pair;
    while (!atomic_compare_exchange_weak(&pair, &seen, ((Pair){(seen.low + 1) % 1000, (seen.high + 2) % 999}))) {}
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) thrd_yield();
    guarded++;
    atomic_flag_clear_explicit(&lock, memory_order_release);
  }
  return own + !unused;
}

int main(void) {
  cursor = slots;
  thrd_t threads[4];
  for (int i = 0; i < 4; i++) thrd_create(&threads[i], work, NULL);
  int result;
  for (int i = 0; i < 4; i++) thrd_join(threads[i], &result);
  Pair last = pair;
  printf("%d %g %d %td %d %d %d %d %d\n", hits, weight, wrapping, cursor - slots, guarded, result, own, last.low, last.high);
  printf("%d\n", hits *= 2);
  printf("%d\n", atomic_exchange(&hits, 1));
  printf("%d\n", atomic_fetch_or(&hits, 6));
  printf("%d\n", hits--);
}
