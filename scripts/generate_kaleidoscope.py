"""Random Kaleidoscope programs, for `generate.py`.

Each construct is given a budget of statements to run, and reports how many it may have used.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

NAMES = ["a", "b", "c", "s", "t", "x", "y"]
COUNTERS = ["i", "j", "k"]

Lines = list[str]
# Source lines, and the most statements that they run.
Code = tuple[Lines, int]


@dataclass(frozen=True)
class Function:
    name: str
    arity: int
    cost: int
    # Its first argument bounds its depth.
    recursive: bool


def indent(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


def wrap(before: str, lines: Lines, after: str) -> Lines:
    lines = [before + lines[0], *lines[1:]]
    return [*lines[:-1], lines[-1] + after]


class KaleidoscopeProgram:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.functions: list[Function] = []
        self.binary: list[str] = []
        self.unary: list[str] = []
        # How many statements the expressions made since it was last read run in operators.
        self.operator_cost = 0

    def lines(self, budget: int) -> Lines:
        lines = self.operators()
        for number in range(self.rng.randint(1, 3)):
            lines += [*self.function(f"f{number}", budget // 4 + 3 * number), ""]
        last = self.call(self.functions[-1], [])
        body, _ = self.var([], max(budget - last[1], 4))
        if self.rng.random() < 0.3:
            return [*lines, "def main()", *indent(wrap("", last[0], " :") + body)]
        return [*lines, *wrap("printd(", last[0], ");"), *wrap("", body, ";")]

    def operators(self) -> Lines:
        lines: Lines = []
        if self.rng.random() < 0.5:
            lines += ["def binary : 1 (left right) right;", ""]
        if self.rng.random() < 0.6:
            lines += [
                "def binary ^ 30 (p q)",
                "  if p < q then",
                "    q",
                "  else",
                "    p;",
                "",
            ]
            self.binary.append("^")
        if self.rng.random() < 0.4:
            lines += ["def binary <+> 25 (p q) (p + q) * 0.5;", ""]
            self.binary.append("<+>")
        if self.rng.random() < 0.4:
            lines += ["def unary ~ (v)", "  1 - v;", ""]
            self.unary.append("~")
        return lines

    def function(self, name: str, budget: int) -> Lines:
        parameters = self.rng.sample(NAMES, self.rng.randint(1, 3))
        recursive = self.rng.random() < 0.4
        if recursive:
            scope = ["n", *parameters]
            arguments = ", ".join(["n - 1", *(self.expression(scope) for _ in parameters)])
            again = self.rng.choice(["", f"{parameters[0]} + "]) + f"{name}({arguments})"
            work, cost = self.statement(scope, budget // 3)
            base = self.expression(scope)
            step = [*wrap("", work, " :"), again]
            body = ["if n < 1 then", "  " + base, "else", *indent(step)]
            parameters, cost = scope, 2 * (cost + 2) + 2 + self.take_operator_cost()
        else:
            body, cost = self.rng.choice([self.var, self.sequence])(parameters, budget)
        self.functions.append(Function(name, len(parameters), cost, recursive))
        return [f"def {name}({' '.join(parameters)})", *indent(wrap("", body, ";"))]

    def take_operator_cost(self) -> int:
        cost, self.operator_cost = self.operator_cost, 0
        return cost

    def simple(self, lines: Lines, cost: int = 1) -> Code:
        return lines, cost + self.take_operator_cost()

    def atom(self, scope: list[str]) -> str:
        if scope and self.rng.random() < 0.75:
            return self.rng.choice(scope)
        return self.rng.choice(["1", "2", "3", "7", "0.5", "2.25"])

    def expression(self, scope: list[str]) -> str:
        left, right, roll = self.atom(scope), self.atom(scope), self.rng.random()
        if roll < 0.15:
            return left
        if roll < 0.3 and self.binary:
            self.operator_cost += 2
            return f"({left} {self.rng.choice(self.binary)} {right})"
        if roll < 0.37 and self.unary:
            self.operator_cost += 1
            return f"{self.rng.choice(self.unary)}{left} + {right}"
        if roll < 0.42:
            self.operator_cost += 2
            return f"{left} + (if {self.condition(scope)} then {right} else {self.atom(scope)})"
        return f"{left} {self.rng.choice('+-*')} {right}"

    def condition(self, scope: list[str]) -> str:
        comparison = self.rng.choice(["<", "<", ">", "<=", "!="])
        return f"{self.atom(scope)} {comparison} {self.atom(scope)}"

    def call(self, function: Function, scope: list[str]) -> Code:
        arguments = [self.expression(scope) for _ in range(function.arity)]
        if function.recursive:
            arguments[0] = str(self.rng.randint(1, 2))
        lines = [f"{function.name}({', '.join(arguments)})"]
        if function.arity > 1 and self.rng.random() < 0.25:
            lines = [
                f"{function.name}({', '.join(arguments[:-1])},",
                f"    {arguments[-1]})",
            ]
        return self.simple(lines, function.cost + 1)

    def value(self, scope: list[str], budget: int) -> Code:
        affordable = [function for function in self.functions if function.cost < budget]
        roll = self.rng.random()
        if affordable and roll < 0.45:
            return self.call(self.rng.choice(affordable), scope)
        if budget > 2 and roll > 0.85:
            lines, cost = self.conditional(scope, budget, self.value)
            return wrap("(", lines, ")"), cost + 1
        return self.simple([self.expression(scope)])

    def statement(self, scope: list[str], budget: int) -> Code:
        roll = self.rng.random()
        if budget >= 3 and roll < 0.6:
            if roll < 0.2:
                lines, cost = self.conditional(scope, budget, self.sequence)
            elif roll < 0.42 and budget >= 5:
                lines, cost = self.loop(scope, budget)
            else:
                lines, cost = self.var(scope, budget)
            return wrap("(", lines, ")"), cost
        lines, cost = self.value(scope, budget)
        targets = [name for name in scope if name in NAMES]
        if targets and roll < 0.93:
            return wrap(f"{self.rng.choice(targets)} = ", lines, ""), cost
        return wrap("printd(", lines, ")"), cost

    def sequence(self, scope: list[str], budget: int) -> Code:
        lines: Lines = []
        used = 0
        while used < budget - 1 and (budget > 10 + used or self.rng.random() < 0.8):
            step, cost = self.statement(scope, budget - used - 1)
            lines, used = lines + wrap("", step, " :"), used + cost
        last, cost = self.rng.choice([self.value, self.statement])(scope, max(budget - used, 1))
        return lines + last, used + cost

    def conditional(
        self, scope: list[str], budget: int, branch: Callable[[list[str], int], Code]
    ) -> Code:
        condition = self.condition(scope)
        then, then_cost = branch(scope, budget // 2)
        otherwise, otherwise_cost = branch(scope, budget // 3)
        lines = [f"if {condition} then", *indent(then), "else", *indent(otherwise)]
        return lines, 1 + max(then_cost, otherwise_cost)

    def loop(self, scope: list[str], budget: int) -> Code:
        counter, rounds = (
            self.rng.choice(COUNTERS),
            2 if budget < 12 else self.rng.randint(2, 3),
        )
        step = self.rng.choice([1, 1, 2])
        header = f"for {counter} = 0, {counter} < {(rounds - 1) * step}"
        header += " in" if step == 1 else f", {step} in"
        body, cost = self.sequence([*scope, counter], budget // rounds - 1)
        return [header, *indent(body)], 1 + rounds * (cost + 1)

    def double(self, name: str) -> str:
        """How a variable that holds a double is declared."""
        return name

    def var(self, scope: list[str], budget: int) -> Code:
        lines: Lines = []
        used, count = 0, self.rng.randint(1, 2 if budget < 6 else 3)
        for index, name in enumerate(self.rng.sample(NAMES, count)):
            value, cost = self.value(scope, budget // 3)
            binding = (
                wrap(f"{self.double(name)} = ", value, "") if self.rng.random() < 0.9 else [name]
            )
            lines += wrap(
                "    " if index else "var ",
                binding,
                "," if index < count - 1 else " in",
            )
            scope, used = [*scope, name], used + cost
        body, cost = self.sequence(scope, budget - used)
        return lines + indent(body), used + cost
