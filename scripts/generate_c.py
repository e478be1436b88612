"""Random C programs, for `generate.py`.

Each construct is given a budget of statements to run, and reports how many it may have used.
Values are reduced as they are stored, so nothing overflows; indices are in range; a pointer never
outlives its target; and a call with effects is the only thing that its statement evaluates.
"""

import random
from dataclasses import dataclass, replace

NAMES = ["a", "b", "c", "s", "t", "x", "y"]
SCALAR_TYPES = ["int", "int", "int", "long", "short", "signed char", "Count"]
LENGTH = 3

PRELUDE = """\
int printf(const char *format, ...);

typedef int Count;
struct Point { int x; short y; };
struct Node { long value; struct Point at; struct Node *next; };

int total = 5;
static int history[2];

static void record(int value) {
  if (value < 0)
    return;
  history[value & 1] = value;
}
"""

Lines = list[str]
# Source lines, and the most statements that they run.
Code = tuple[Lines, int]


@dataclass(frozen=True)
class Variable:
    """The expressions that a name gives rise to. Each is set."""

    readable: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    # Those of type `int`, which an `int *` may point at.
    ints: tuple[str, ...] = ()
    # Structs are "point" or "node", so that they can be copied and linked.
    kind: str = "scalar"


def places(names: list[str], ints: list[str], kind: str = "scalar") -> Variable:
    return Variable(tuple(names), tuple(names), tuple(ints), kind)


@dataclass(frozen=True)
class Context:
    variables: dict[str, Variable]
    # The names declared in the innermost block.
    declared: set[str]
    may_break: bool = False
    may_continue: bool = False

    def nested(self) -> "Context":
        return replace(self, variables=dict(self.variables), declared=set())

    def declare(self, name: str, variable: Variable) -> None:
        self.variables[name] = variable
        self.declared.add(name)


@dataclass(frozen=True)
class Function:
    name: str
    # Each is "depth", "int" or "pointer".
    parameters: list[str]
    cost: int


def indent(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


class CProgram:
    def __init__(self, rng: random.Random, plain: bool) -> None:
        self.rng = rng
        self.plain = plain
        self.functions: list[Function] = []
        self.serial = 0

    def lines(self, budget: int) -> Lines:
        lines = [*PRELUDE.splitlines(), ""]
        for number in range(self.rng.randint(1, 3)):
            lines += [*self.function(f"f{number}", budget // 4 + 3 * number), ""]
        context = self.file_scope()
        first, cost = self.call(self.functions[-1], context)
        context.declare("r", places(["r"], ["r"]))
        body, _ = self.statements(context, max(budget - cost, 4))
        end = [
            f'printf("%d %d\\n", total, (int)({self.expression(context)}));',
            "return r & 63;",
        ]
        return [
            *lines,
            "int main(void) {",
            *indent([f"int r = {first};", *body, *end]),
            "}",
        ]

    def file_scope(self) -> Context:
        history = ["history[0]", "history[1]"]
        variables = {
            "total": places(["total"], ["total"]),
            "history": places(history, history),
        }
        return Context(variables, set())

    def function(self, name: str, budget: int) -> Lines:
        context, recursive = self.file_scope(), self.rng.random() < 0.4
        kinds, parameters = [], []
        if recursive:
            context.declare("n", Variable(readable=("n",)))
            kinds, parameters = ["depth"], ["int n"]
        for parameter in self.rng.sample(NAMES, self.rng.randint(1, 3)):
            is_pointer = self.rng.random() < 0.3
            place = f"(*{parameter})" if is_pointer else parameter
            context.declare(parameter, places([place], [place]))
            kinds.append("pointer" if is_pointer else "int")
            parameters.append(f"int {'*' * is_pointer}{parameter}")
        body = ["if (n < 1)", f"  return {self.reduced(context)};"] if recursive else []
        work, cost = self.statements(context, budget // 3 if recursive else budget)
        result = self.reduced(context)
        if recursive:
            arguments = ", ".join(self.argument(kind, context, "n - 1") for kind in kinds)
            result = f"{name}({arguments})" + self.rng.choice(["", " + n"])
        self.functions.append(Function(name, kinds, 2 * (cost + 2) + 2 if recursive else cost + 1))
        heading = f"{self.rng.choice(['', 'static '])}int {name}({', '.join(parameters)}) {{"
        return [heading, *indent([*body, *work, f"return {result};"]), "}"]

    def pick(self, context: Context, role: str) -> str:
        """An expression from a random variable, favouring the latest."""
        pools = [found for it in context.variables.values() if (found := getattr(it, role))]
        pool: tuple[str, ...] = self.rng.choices(pools, weights=range(1, len(pools) + 1))[0]
        return self.rng.choice(pool)

    def atom(self, context: Context) -> str:
        is_variable = self.rng.random() < 0.75
        return self.pick(context, "readable") if is_variable else str(self.rng.randint(1, 9))

    def expression(self, context: Context) -> str:
        left, right, roll = (
            self.pick(context, "readable"),
            self.atom(context),
            self.rng.random(),
        )
        if roll < 0.1:
            return f"{self.condition(context)} ? {left} : {right}"
        return f"{left} {self.rng.choice('++--*^&')} {right}"

    def reduced(self, context: Context) -> str:
        return f"({self.expression(context)}) % {self.rng.choice([11, 29, 97])}"

    def condition(self, context: Context) -> str:
        left, right = self.pick(context, "readable"), self.atom(context)
        # A compiler may decide a comparison of a thing with itself, and leave out its line.
        right = right if right != left else "2"
        test = f"{left} {self.rng.choice(['<', '>', '<=', '!='])} {right}"
        if self.rng.random() < 0.2:
            test += f" {self.rng.choice(['&&', '||'])} {self.pick(context, 'readable')} % 2"
        return test

    def argument(self, kind: str, context: Context, depth: str) -> str:
        if kind == "depth":
            return depth
        return "&" + self.pick(context, "ints") if kind == "pointer" else self.reduced(context)

    def call(self, function: Function, context: Context) -> tuple[str, int]:
        depth = str(self.rng.randint(1, 2))
        arguments = [self.argument(kind, context, depth) for kind in function.parameters]
        return f"{function.name}({', '.join(arguments)}) % 89", function.cost + 1

    def fresh(self, stem: str) -> str:
        self.serial += 1
        return f"{stem}{self.serial}"

    def name(self, context: Context) -> str:
        """A name to declare, which may hide another. Its initialiser cannot use the old one."""
        taken = context.variables if self.plain else context.declared
        name = self.rng.choice([it for it in NAMES if it not in taken] or [self.fresh("v")])
        context.variables.pop(name, None)
        return name

    def declaration(self, context: Context, budget: int) -> Code:
        name, roll = self.name(context), self.rng.random()
        affordable = [function for function in self.functions if function.cost < budget]
        first, second, cost = self.reduced(context), self.atom(context), 1
        variable = places([name], [name])
        if roll < 0.3 and affordable:
            call, cost = self.call(self.rng.choice(affordable), context)
            lines = [f"int {name} = {call};"]
            if not self.plain and ", " in call and self.rng.random() < 0.3:
                head, _, tail = lines[0].rpartition(", ")
                lines = [head + ",", "    " + tail]
            elif not self.plain and self.rng.random() < 0.3:
                choice = [f"    ? {call}", f"    : {first};"]
                if self.rng.random() < 0.5:
                    choice = [f"    ? {first}", f"    : {call};"]
                lines = [f"int {name} = {self.condition(context)}", *choice]
        elif roll < 0.45:
            kind = self.rng.choice(SCALAR_TYPES)
            lines = [f"{kind} {name} = {first};"]
            variable = places([name], [name] * (kind == "int"))
        elif roll < 0.5:
            lines = [f"int {name};", f"{name} = {first};"]
        elif roll < 0.53:
            lines = [f"static int {name} = 3;", f"{name} = ({name} + {second}) % 31;"]
        elif roll < 0.6:
            lines = [f"{self.rng.choice(['double', 'float'])} {name} = {first} * 0.25;"]
            variable = Variable(readable=(f"(int){name}",), writable=(name,))
        elif roll < 0.63:
            cells = [f"{name}[{row}][{column}]" for row in range(2) for column in range(2)]
            lines = [f"short {name}[2][2] = {{{{{first}}}, {{1, {second}}}}};"]
            variable = places(cells, [])
        elif roll < 0.7:
            elements = [f"{name}[{index}]" for index in range(LENGTH)]
            elements.append(f"{name}[(total & 7) % {LENGTH}]")
            lines = [f"int {name}[{LENGTH}] = {{{first}, {second}}};"]
            variable = places(elements, elements)
        elif roll < 0.8:
            points = [other for other, it in context.variables.items() if it.kind == "point"]
            value = self.rng.choice([*points, f"{{{first}, 4}}"])
            lines = [f"struct Point {name} = {value};"]
            variable = places([f"{name}.x", f"{name}.y"], [f"{name}.x"], "point")
        elif roll < 0.88:
            nodes = [other for other, it in context.variables.items() if it.kind == "node"]
            link = "&" + self.rng.choice(nodes) if nodes else "0"
            lines = [f"struct Node {name} = {{{first}, {{{second}, 2}}, {link}}};"]
            members = [f"{name}.value", f"{name}.at.x"] + [f"{name}.next->at.y"] * bool(nodes)
            variable = places(members, [f"{name}.at.x"], "node")
        else:
            lines = [f"int *{name} = &{self.pick(context, 'ints')};"]
            variable = places([f"(*{name})"], [f"(*{name})"])
        context.declare(name, variable)
        return lines, cost

    def assignment(self, context: Context) -> Code:
        target, roll = self.pick(context, "writable"), self.rng.random()
        if roll < 0.15:
            return [f"{target}{self.rng.choice(['++', '--', ' += 2'])};"], 1
        if roll < 0.2:
            return [f"record({self.reduced(context)});"], 4
        if roll < 0.3:
            return [f'printf("%d\\n", (int)({self.expression(context)}));'], 1
        return [f"{target} = {self.reduced(context)};"], 1

    def statements(self, context: Context, budget: int) -> Code:
        lines: Lines = []
        used = 0
        while not lines or used < budget and (budget > 10 + used or self.rng.random() < 0.8):
            more, cost = self.statement(context, budget - used)
            lines, used = lines + more, used + cost
        return lines, used

    def block(self, context: Context, budget: int) -> Code:
        lines, cost = self.statements(context.nested(), budget)
        return indent(lines), cost

    def statement(self, context: Context, budget: int) -> Code:
        roll = self.rng.random()
        if roll < 0.33:
            return self.declaration(context, budget)
        if roll < 0.6 or budget < 3:
            return self.assignment(context)
        if roll < 0.66 and context.may_break:
            jump = self.rng.choice(["break", "continue"][: 1 + context.may_continue])
            return [f"if ({self.condition(context)})", f"  {jump};"], 2
        if roll < 0.82 and budget >= 6:
            return self.loop(context, budget)
        if roll < 0.86:
            return self.switch(context, budget)
        if roll < 0.89:
            lines, cost = self.block(context, budget // 2)
            return ["{", *lines, "}"], cost
        if roll < 0.91:
            label, (skipped, _) = self.fresh("skip"), self.assignment(context)
            jump_lines = [f"if ({self.condition(context)})", f"  goto {label};"]
            return [*jump_lines, *skipped, f"{label}:", *self.assignment(context)[0]], 3
        return self.conditional(context, budget)

    def conditional(self, context: Context, budget: int) -> Code:
        heading = f"if ({self.condition(context)})"
        if self.rng.random() < 0.2:
            return [heading, *indent(self.assignment(context)[0])], 2
        then, cost = self.block(context, budget // 2)
        if self.rng.random() < 0.4:
            return [heading + " {", *then, "}"], cost + 1
        otherwise, other_cost = self.block(context, budget // 3)
        return [heading + " {", *then, "} else {", *otherwise, "}"], max(cost, other_cost) + 1

    def switch(self, context: Context, budget: int) -> Code:
        inner = replace(context, may_break=True)
        lines, used = [f"switch ({self.pick(context, 'readable')} & 3) {{"], 2
        for label in ["case 0:", "case 1:", "default:"]:
            body, cost = self.block(inner, budget // 4)
            ending = ["  break;"] * (self.rng.random() < 0.7)
            lines, used = [*lines, label + " {", *body, *ending, "}"], used + cost
        return [*lines, "}"], used

    def loop(self, context: Context, budget: int) -> Code:
        rounds, roll = 2 if budget < 12 else self.rng.randint(2, 3), self.rng.random()
        is_for = roll < 0.6
        counter = self.rng.choice("ij") if is_for and not self.plain else self.fresh("k")
        inner = replace(context.nested(), may_break=True, may_continue=is_for)
        inner.declare(counter, Variable(readable=(counter,)))
        body, cost = self.block(inner, budget // rounds - 2)
        start, test = f"int {counter} = 0;", f"{counter} < {rounds}"
        if is_for:
            lines = [f"for ({start} {test}; {counter}++) {{", *body, "}"]
        elif roll < 0.85:
            lines = [start, f"while ({test}) {{", *body, f"  {counter}++;", "}"]
        else:
            lines = [start, "do {", *body, f"  {counter}++;", f"}} while ({test});"]
        return lines, 2 + rounds * (cost + 2)
