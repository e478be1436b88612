#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

constexpr int size = 0b11;
enum small : unsigned char { ONLY = 200 };
struct pair { int first, second; };
static_assert(sizeof(enum small) == 1 && sizeof ONLY == 1);
static thread_local alignas(16) bool ready = true;
static int fixed[size];

[[nodiscard]] static int first_of(...) {
  va_list list;
  va_start(list);
  int first = va_arg(list, int);
  va_end(list);
  return first;
}

static int ignores(int, [[maybe_unused]] int named) { return 1'000; }

int main() {
  constexpr long twice = 2 * size;
  auto half = 0.5;
  typeof(half) same = half;
  typeof_unqual(const int) changing = 0;
  struct pair pair = {};
  int *none = nullptr, lengths[pair.first + 2] = {};
  switch (changing) {
  case 0: changing++; [[fallthrough]];
  case twice: int declared = 1; changing += declared;
  default:
  }
  bool holds = ready && !false && same == 0.5 && changing == 2 && !none && lengths[1] == 0
    && first_of(4, 5) == 4 && ignores(1, 2) == 1000 && sizeof fixed == 12 && u8'a' == 97
    && _Generic(true, bool: 1, default: 0) && alignof(long) == 8;
  puts(holds ? "all hold" : "one fails");
}
