// Honest C++ that a careless verifier would reject. Built twice, so that inline functions repeat.
#include <utility>

struct Empty {};
struct Base { virtual ~Base() = default; long id = 1; };
struct Left : virtual Base { int left = 2; };
struct Right : virtual Base { char right = 3; };
struct Both : Left, Right, Empty {
    [[no_unique_address]] Empty empty;
    static inline int made = 0;
    int Left::*which = &Left::left;
    Both() { made++; }
    int operator()(int step) const { return left + right + step; }
};
struct Large { long words[8]; };

template <typename... Values> inline long sum(Values... values) { return (0L + ... + values); }

inline Large filled(long word) {
    Large result;
    for (auto &each : result.words)
        each = word;
    return result;
}

int ENTRY(int count, char **) {
    union { int whole; char part; };
    whole = count;
    auto [first, second] = std::pair{count, 2L};
    auto scaled = [&, factor = 3](auto value) { return value * factor + count; };
    Large large = filled(second);
    try {
        if (count > 9)
            throw count;
    } catch (int caught) {
        return caught;
    }
    return Both()(first) + scaled(1) + sum(large.words[count & 7], part);
}
