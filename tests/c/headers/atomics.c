// <stdatomic.h> on integers, floats, pointers and structs.
#include <stdatomic.h>
#include <stdio.h>

struct pair { int first, second; };

int main(void) {
  atomic_int count = ATOMIC_VAR_INIT(1);
  atomic_store(&count, atomic_load(&count) + 4);
  int added = atomic_fetch_add(&count, 3);
  int masked = atomic_fetch_and_explicit(&count, 12, memory_order_relaxed);
  int expected = 0;
  int failed = atomic_compare_exchange_strong(&count, &expected, 20);
  while (!atomic_compare_exchange_weak(&count, &expected, 30)) {}
  printf("%d %d %d %d %d\n", added, masked, failed, expected, atomic_exchange(&count, 0));

  _Atomic double ratio;
  atomic_init(&ratio, 1.5);
  _Atomic(const char *) name = "old";
  const char *before = atomic_exchange(&name, "new");
  _Atomic struct pair pair;
  struct pair given = {1, 2};
  atomic_store(&pair, given);
  printf("%g %s %s %d\n", atomic_load(&ratio), before, atomic_load(&name), atomic_load(&pair).second);

  atomic_flag flag = ATOMIC_FLAG_INIT;
  int first = atomic_flag_test_and_set(&flag);
  int second = atomic_flag_test_and_set(&flag);
  atomic_flag_clear(&flag);
  atomic_thread_fence(memory_order_seq_cst);
  printf("%d %d %d\n", first, second, atomic_flag_test_and_set(&flag));
  printf("%zu %zu %d %d\n", sizeof flag, sizeof(atomic_int_fast16_t), ATOMIC_LONG_LOCK_FREE,
         atomic_is_lock_free(&count));
}
