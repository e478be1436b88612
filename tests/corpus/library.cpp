// Coroutines, and the standard library's templates.
#include <algorithm>
#include <coroutine>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace {
template <typename T> struct Generator {
    struct promise_type {
        T current;
        Generator get_return_object() {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(T value) {
            current = value;
            return {};
        }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

Generator<int> steps(int from, int to, std::string label) {
    for (int at = from; at < to; at++) {
        int scaled = at * static_cast<int>(label.size());
        co_yield scaled;
    }
    co_await std::suspend_never{};
    co_return;
}
} // namespace

enum class Wide : __int128 { big = static_cast<__int128>(1) << 100 };
thread_local std::vector<std::string> words{"one", "two"};

int main(int argc, char **) {
    std::map<std::string, std::variant<int, double>> table;
    auto numbers = steps(0, argc + 3, "abc");
    for (numbers.handle.resume(); !numbers.handle.done(); numbers.handle.resume())
        table[std::to_string(numbers.handle.promise().current)] = argc;
    std::sort(words.begin(), words.end(), std::greater<>());
    auto shared = std::make_shared<Wide>(Wide::big);
    std::function<bool(int)> is_last = [shared, &table](int n) { return table.size() == n; };
    return is_last(argc);
}
