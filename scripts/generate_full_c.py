"""Random C programs with the rest of the language, for `generate.py --full`.

They add macros that hold statements, `static inline` functions, unions, bit-fields, structs by
value, function pointers, variadic functions, variable-length arrays, computed `goto` and `argv`.
"""

from dataclasses import replace

from generate_c import Code, Context, CProgram, Lines, Variable, indent, places

PRELUDE = """\
#define SWAP(a, b) do { int held = (a); (a) = (b); (b) = held; } while (0)
#define LARGER(a, b) ({ int one = (a), other = (b); one > other ? one : other; })
#define EACH(i, n) for (int i = 0; i < (n); i++)

struct Flags { unsigned on : 1; int level : 12; _Bool seen; };
union Word { int whole; unsigned char bytes[4]; };
struct Wide { long first; double middle; long last; };

static inline int halved(int value) {
  return value / 2;
}

static int negated(int value) {
  return -value;
}

static struct Point moved(struct Point point, int by) {
  point.x = (point.x + by) % 53;
  return point;
}

static struct Wide turned(struct Wide wide) {
  return (struct Wide){wide.last, wide.middle, wide.first};
}

static int second(int first, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, first);
  return first + __builtin_va_arg(list, int);
}

static int divided(int value, int by) {
  return value / by;
}
"""


class FullCProgram(CProgram):
    def whole(self, budget: int, crashes: bool) -> Lines:
        lines = self.lines(budget)
        start = lines.index("static void record(int value) {")
        lines[start:start] = [*PRELUDE.splitlines(), ""]
        main = lines.index("int main(void) {")
        lines[main] = "int main(int argc, char **argv) {"
        lines.insert(main + 1, "  total += argc + (argv[0] != 0) + (argv[1] != 0);")
        if crashes:
            # Before the closing `printf` and `return`.
            lines[-3:-3] = indent(self.crash())
        return lines

    def crash(self) -> Lines:
        """The fault depends on `argc`, so that no optimiser foresees it."""
        return self.rng.choice(
            [
                ["r = halved(r) / (argc - 1);"],
                ["r = divided(halved(r), argc - 1);"],
                ["int *nowhere = (int *)argv[argc];", "*nowhere = halved(r);"],
                ["r = halved(r) + *argv[argc];"],
            ]
        )

    def statement(self, context: Context, budget: int) -> Code:
        if budget < 4 or self.rng.random() < 0.6:
            return super().statement(context, budget)
        kinds = [
            self.swap,
            self.larger,
            self.bit_fields,
            self.union,
            self.by_value,
            self.indirect_call,
            self.variable_array,
            self.computed_goto,
            self.macro_loop,
        ]
        return self.rng.choice(kinds)(context, budget)

    def swap(self, context: Context, _: int) -> Code:
        first, second = self.fresh("u"), self.fresh("u")
        values = f"{first} = {self.reduced(context)}, {second} = {self.reduced(context)}"
        for name in (first, second):
            context.declare(name, places([name], [name]))
        return [f"int {values};", f"SWAP({first}, {second});"], 3

    def larger(self, context: Context, _: int) -> Code:
        value = f"LARGER({self.reduced(context)}, halved({self.reduced(context)}))"
        return [f"{self.pick(context, 'writable')} = {value};"], 2

    def bit_fields(self, context: Context, _: int) -> Code:
        name = self.name(context)
        lines = [f"struct Flags {name} = {{1, {self.reduced(context)}}};"]
        readable = (f"{name}.on", f"{name}.level", f"{name}.seen")
        context.declare(name, Variable(readable, writable=readable[1:2]))
        return lines, 1

    def union(self, context: Context, _: int) -> Code:
        name = self.name(context)
        lines = [f"union Word {name} = {{{self.reduced(context)}}};"]
        whole = (f"{name}.whole",)
        context.declare(name, Variable((*whole, f"{name}.bytes[0]"), whole, whole))
        return lines, 1

    def by_value(self, context: Context, _: int) -> Code:
        name = self.name(context)
        first, second = self.reduced(context), self.reduced(context)
        if self.rng.random() < 0.5:
            value = f"moved((struct Point){{{first}, 2}}, {second})"
            context.declare(name, places([f"{name}.x", f"{name}.y"], [f"{name}.x"], "point"))
            return [f"struct Point {name} = {value};"], 3
        context.declare(name, places([f"{name}.first", f"{name}.last"], []))
        return [f"struct Wide {name} = turned((struct Wide){{{first}, 0.5, {second}}});"], 2

    def indirect_call(self, context: Context, _: int) -> Code:
        name = self.fresh("call")
        value = f"second({name}({self.reduced(context)}), (int)({self.reduced(context)})) % 89"
        return [
            f"int (*{name})(int) = {self.condition(context)} ? halved : negated;",
            f"{self.pick(context, 'writable')} = {value};",
        ], 5

    def variable_array(self, context: Context, _: int) -> Code:
        name = self.fresh("row")
        lines = [
            f"int {name}[2 + ({self.pick(context, 'readable')} & 1)];",
            f"{name}[0] = {name}[1] = {self.reduced(context)};",
        ]
        elements = [f"{name}[0]", f"{name}[1]"]
        context.declare(name, places(elements, elements))
        return lines, 2

    def computed_goto(self, context: Context, _: int) -> Code:
        near, far = self.fresh("near"), self.fresh("far")
        return [
            f"goto *({self.condition(context)} ? &&{near} : &&{far});",
            f"{near}:",
            *self.assignment(context)[0],
            f"{far}:",
            *self.assignment(context)[0],
        ], 3

    def macro_loop(self, context: Context, budget: int) -> Code:
        counter = self.fresh("k")
        inner = replace(context.nested(), may_break=True, may_continue=True)
        inner.declare(counter, Variable(readable=(counter,)))
        body, cost = self.block(inner, budget // 2 - 2)
        return [f"EACH({counter}, 2) {{", *body, "}"], 2 + 2 * (cost + 1)
