// Templates, delegates, classes and slices.
import core.stdc.stdio : printf;

interface Named { string name(); }

class Counter : Named {
    int count;
    string name() { return "counter"; }
    void add(int step, ref int total, lazy int extra) {
        count += step;
        total += count + extra;
    }
}

T larger(T)(T left, T right) {
    return left > right ? left : right;
}

int main() {
    int total;
    int[string] table = ["one": 1, "two": 2];
    auto counter = new Counter;
    void visit(int value, int weight) {
        counter.add(value * weight, total, 1);
    }
    foreach (key, value; table)
        visit(value, cast(int) key.length);
    printf("%d\n", larger(total, 3));
    return 0;
}
