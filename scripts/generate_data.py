"""Random Kaleidoscope programs with data, for `generate.py --data`.

They add globals, `int`, `bool`, strings, arrays, structs, `while`, `print`, `raise` and `try` to
what `generate_kaleidoscope` writes. A name always has one type, so any variable in scope that has
it will do. Every index is in range, and every error is caught.
"""

import random
from dataclasses import dataclass

from generate_kaleidoscope import NAMES, Code, KaleidoscopeProgram, Lines, indent, wrap

INTS = ["m", "count"]
BOOLS = ["ok"]
STRINGS = ["label"]
POINTS = ["p", "q"]
ROWS = ["row", "other"]
PATHS = ["path"]
GRIDS = ["grid"]
KINDS = {
    "int": INTS,
    "bool": BOOLS,
    "string": STRINGS,
    "Point": POINTS,
    "double[]": ROWS,
    "Point[]": PATHS,
    "int[][2]": GRIDS,
}
TYPES = {name: kind for kind, names in KINDS.items() for name in names}


@dataclass(frozen=True)
class Procedure:
    name: str
    parameters: list[str]
    result: str
    cost: int
    raises: bool


class DataProgram(KaleidoscopeProgram):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self.procedures: list[Procedure] = []
        self.may_raise = False
        self.loops = 0

    def lines(self, budget: int) -> Lines:
        lines = ["def struct Point(x y tag: int);", "", *self.operators()]
        scope: list[str] = []
        for name in self.rng.sample([*TYPES, *NAMES], self.rng.randint(1, 4)):
            lines += [f"def var {self.binding(name, scope)};"]
            scope.append(name)
        for number in range(self.rng.randint(1, 3)):
            lines += ["", *self.procedure(f"f{number}", scope, budget // 5 + 2 * number)]
        self.may_raise = False
        wanted = self.procedures[-1].parameters
        bindings, inner = self.bindings([name for name in wanted if name not in scope], scope)
        first, cost = self.invocation(self.procedures[-1], inner)
        rest, _ = self.sequence(inner, max(budget - cost, 6))
        body = [*bindings, *indent(wrap("", first, " :") + rest)]
        if self.rng.random() < 0.4:
            return [*lines, "", "def main()", *indent(wrap("", body, ";"))]
        return [*lines, "", *wrap("", body, ";")]

    def procedure(self, name: str, scope: list[str], budget: int) -> Lines:
        parameters = self.rng.sample([*TYPES, *NAMES[:3]], self.rng.randint(1, 3))
        scope = [*scope, *parameters]
        result = self.rng.choice(["double", "double", "int", "bool", "Point", "void"])
        self.may_raise = self.rng.random() < 0.5
        bindings, scope = self.bindings(self.fresh_names(self.rng.randint(0, 2)), scope)
        body, cost = self.sequence(scope, budget)
        if result not in ("double", "void"):
            body = [*wrap("", body, " :"), self.typed(result, scope)]
        cost += len(bindings) + 1 + self.take_operator_cost()
        self.procedures.append(Procedure(name, parameters, result, cost, self.may_raise))
        written = ", ".join(f"{it}: {TYPES[it]}" if it in TYPES else it for it in parameters)
        head = (
            f"def {name}({written})" if result == "double" else f"def {name}: {result} ({written})"
        )
        return [head, *indent(wrap("", bindings + body, ";"))]

    def double(self, name: str) -> str:
        """With no type, it would take that of an `int` initialiser."""
        return f"{name}: double"

    def fresh_names(self, count: int) -> list[str]:
        return self.rng.sample(list(TYPES), count)

    def among(self, names: list[str], scope: list[str]) -> str | None:
        known = [name for name in scope if name in names]
        return self.rng.choice(known) if known else None

    def index(self, array: str, scope: list[str]) -> str:
        """Arrays have at least two elements."""
        whole = self.among(INTS, scope)
        choices = ["0", "1", f"len({array}) - 1", f"len({array}) / len({array})"]
        if whole:
            choices.append(f"({whole} % 2 + 2) % 2")
        return f"{array}[{self.rng.choice(choices)}]"

    def place(self, kind: str, scope: list[str]) -> str | None:
        """Something of this type that can be assigned to."""
        places = [name for name in scope if TYPES.get(name) == kind]
        row, path, grid = (self.among(names, scope) for names in (ROWS, PATHS, GRIDS))
        if kind == "Point" and path:
            places.append(self.index(path, scope))
        if kind == "double" and row:
            places.append(self.index(row, scope))
        if kind == "int" and grid:
            places.append(f"{self.index(grid, scope)}[{self.rng.randint(0, 1)}]")
        if kind in ("double", "int") and (point := self.place("Point", scope)):
            places.append(f"{point}.{'tag' if kind == 'int' else self.rng.choice('xy')}")
        return self.rng.choice(places) if places else None

    def atom(self, scope: list[str]) -> str:
        place = self.place(self.rng.choice(["double", "double", "int", "bool"]), scope)
        if place and self.rng.random() < 0.5:
            return place
        return super().atom([name for name in scope if name not in TYPES])

    def typed(self, kind: str, scope: list[str]) -> str:
        """An expression that gives a scalar or a `Point`."""
        place = self.place(kind, scope)
        if place and kind != "int" and self.rng.random() < 0.4:
            return place
        if kind == "int":
            left = place or str(self.rng.randint(0, 9))
            right = self.place("int", scope) or "3"
            return self.rng.choice(
                [left, f"{left} + {right}", f"{left} * 7 - 1", f"{left} % ({right} % 3 + 4)"]
            )
        if kind == "bool":
            return self.rng.choice(["true", "false", self.condition(scope)])
        if kind == "string":
            return self.rng.choice(['"one"', '"two # 2;"', '""'])
        if kind == "Point":
            return (
                f"Point({self.atom(scope)}, {self.expression(scope)}, {self.typed('int', scope)})"
            )
        return self.expression(scope)

    def binding(self, name: str, scope: list[str]) -> str:
        kind = TYPES.get(name, "double")
        if "[" not in kind:
            if self.rng.random() < 0.2:
                return f"{name}: {kind}"
            return f"{name}: {kind} = {self.typed(kind, scope)}"
        original = self.among(KINDS[kind], scope)
        if original and self.rng.random() < 0.3:
            return f"{name} = {original}"
        whole = self.among(INTS, scope) or "int(2.5)"
        length = self.rng.choice(
            ["2", "3", "600", f"{whole} % 2 + 3", f"{whole} % 2 + 3", "5 / 2.5"]
        )
        return f"{name}: {kind.replace('[]', f'[{length}]')}"

    def bindings(self, names: list[str], scope: list[str]) -> tuple[Lines, list[str]]:
        """The head of a `var`, and the scope of its body."""
        lines: Lines = []
        for name in names:
            lines.append(("    " if lines else "var ") + self.binding(name, scope) + ",")
            scope = [*scope, name]
        return ([*lines[:-1], lines[-1][:-1] + " in"] if lines else []), scope

    def can_call(self, procedure: Procedure, scope: list[str], budget: int) -> bool:
        arrays = (TYPES[it] for it in procedure.parameters if "[" in TYPES.get(it, ""))
        return procedure.cost < budget and all(self.among(KINDS[it], scope) for it in arrays)

    def invocation(self, procedure: Procedure, scope: list[str]) -> Code:
        kinds = [TYPES.get(name, "double") for name in procedure.parameters]
        arguments = [
            str(self.among(KINDS[kind], scope)) if "[" in kind else self.typed(kind, scope)
            for kind in kinds
        ]
        call = f"{procedure.name}({', '.join(arguments)})"
        target = self.place(procedure.result, scope)
        lines = [f"{target} = {call}" if target else f"print({call})"]
        if procedure.raises and not self.may_raise:
            lines = wrap("(", ["try", *indent(lines), "catch e in", "  print(e)"], ")")
        return self.simple(lines, procedure.cost + 4)

    def statement(self, scope: list[str], budget: int) -> Code:
        roll = self.rng.random()
        callable_ = [it for it in self.procedures if self.can_call(it, scope, budget)]
        if callable_ and roll < 0.25:
            return self.invocation(self.rng.choice(callable_), scope)
        if budget >= 5 and roll < 0.5:
            lines, cost = self.rng.choice([self.attempt, self.repeat, self.declare])(scope, budget)
            return wrap("(", lines, ")"), cost
        if self.may_raise and roll < 0.6:
            then = f"raise({self.atom(scope)})"
            return self.simple([f"(if {self.condition(scope)} then", f"  {then}", "else 0)"], 2)
        kind = self.rng.choice(["double", "int", "bool", "string", "Point"])
        target = self.place(kind, scope)
        if target and roll < 0.8:
            value = self.typed(kind, scope)
            if self.rng.random() < 0.2:
                return self.simple([f"{target} =", f"  {value}"])
            return self.simple([f"{target} = {value}"])
        if scope and roll < 0.88:
            return self.simple([f'print("now ", {self.rng.choice(scope)})'])
        return super().statement(scope, budget)

    def attempt(self, scope: list[str], budget: int) -> Code:
        outside, self.may_raise = self.may_raise, True
        body, body_cost = self.sequence(scope, budget // 2)
        if self.rng.random() < 0.4:
            body = [*wrap("", body, " :"), f"raise({self.atom(scope)})"]
        self.may_raise = outside
        handler, handler_cost = self.sequence([*scope, "e"], budget // 3)
        lines = ["try", *indent(body), "catch e in", *indent(handler)]
        return lines, body_cost + handler_cost + 3

    def repeat(self, scope: list[str], budget: int) -> Code:
        self.loops += 1
        counter = f"w{self.loops}"
        body, cost = self.sequence([*scope, counter], budget // 2 - 2)
        loop = [
            f"while {counter} < 2 in",
            *indent([*wrap("", body, " :"), f"{counter} = {counter} + 1"]),
        ]
        return [f"var {counter}: int = 0 in", *loop], 2 * (cost + 2) + 2

    def declare(self, scope: list[str], budget: int) -> Code:
        head, scope = self.bindings(self.fresh_names(self.rng.randint(1, 2)), scope)
        body, cost = self.sequence(scope, budget - len(head))
        return head + indent(body), cost + len(head)
