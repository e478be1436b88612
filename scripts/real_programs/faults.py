"""Finds places in an -Og executable where a few changed bytes make its debug information lie."""

import itertools
import re
import subprocess
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

DEREF = 0x06
NOP = 0x96
# LLVM's line tables have these, and a special opcode adds from -5 to 8 to the line.
OPCODE_BASE = 13
LINE_RANGE = 14

ENTRY = re.compile(r"^ <\d+><\w+>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)$", re.MULTILINE)
COPY = re.compile(r"<(\w+)> +DW_AT_location +: \d+ byte block: (91 [\w ]+ 6 9f) ")
# A row with no column is a function's heading.
STATEMENT = re.compile(r"^(0x\w+) +(\d+) +[1-9][\d ]+ (is_stmt(?!.*end_sequence).*)$", re.MULTILINE)
ROW = re.compile(r"\[0x(\w+)\] +Special opcode (\d+): .* to (0x\w+) and Line by \S+ to (\d+)")


@dataclass(frozen=True)
class Fault:
    kind: str
    function: str
    address: int
    """The fault shows if the program gets here."""
    patches: dict[int, bytes]
    """By offset in the file."""
    variables: tuple[str, ...] = ()
    line: int | None = None

    def is_named_by(self, finding: dict[str, Any]) -> bool:
        if finding["function"] != self.function:
            return False
        if self.line:
            # Either the true line has no stop, or the one above has a false one.
            return finding["location"]["line"] in (self.line, self.line - 1)
        return any(f"`{name}`" in finding["message"] for name in self.variables)


class Function(NamedTuple):
    start: int
    name: str


class Statement(NamedTuple):
    address: int
    line: int
    flags: str


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    offset: int
    """That of its location's expression, in the file."""
    expression: bytes


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def attribute(entry: str, name: str) -> str:
    found = re.search(rf"DW_AT_{name} *:.* (\S+)$", entry, re.MULTILINE)
    return found[1] if found else ""


class Executable:
    def __init__(self, path: Path) -> None:
        self.path = path
        symbols = (line.split() for line in output_of("nm", "-n", path).splitlines())
        self.functions = [Function(int(it[0], 16), it[2]) for it in symbols if it[1] in "tT"]
        self.headers = output_of("readelf", "--wide", "--sections", path)

    def section(self, name: str) -> int:
        return int(re.findall(rf"{name} +PROGBITS +\w+ (\w+)", self.headers)[0], 16)

    def function_at(self, address: int) -> Function:
        return self.functions[bisect_right(self.functions, address, key=lambda it: it.start) - 1]

    def parameters(self) -> dict[int, list[Parameter]]:
        """Those that are kept as copies, by their function's address."""
        parts = ENTRY.split(output_of("readelf", "--debug-dump=info", self.path))
        base = self.section(".debug_info")
        found: dict[int, list[Parameter]] = {}
        own: list[Parameter] = []
        for tag, entry in zip(parts[1::2], parts[2::2], strict=True):
            if tag == "subprogram" and (start := attribute(entry, "low_pc")):
                own = found.setdefault(int(start, 16), [])
            elif tag == "formal_parameter" and (copy := COPY.search(entry)):
                expression = bytes(int(byte, 16) for byte in copy[2].split())
                name = attribute(entry, "name")
                # The expression comes after its length.
                offset = base + int(copy[1], 16) + 1
                own.append(Parameter(name, attribute(entry, "type"), offset, expression))
        return found

    def faults(self) -> list[Fault]:
        table = output_of("llvm-dwarfdump-22", "--debug-line", self.path)
        statements = [
            Statement(int(it[0], 16), int(it[1]), it[2]) for it in STATEMENT.findall(table)
        ]
        return [*self.variable_faults(statements), *self.line_faults(statements)]

    def variable_faults(self, statements: list[Statement]) -> Iterator[Fault]:
        by_function = self.parameters()
        for address in (it.address for it in statements if "prologue_end" in it.flags):
            start, function = self.function_at(address)
            parameters = by_function.get(start, [])
            for it in parameters:
                lost = {it.offset: bytes([NOP]) * len(it.expression)}
                yield Fault("no location", function, address, lost, (it.name,))
                unread = {it.offset + it.expression.rindex(DEREF): bytes([NOP])}
                yield Fault("address for value", function, address, unread, (it.name,))
            for one, other in itertools.combinations(parameters, 2):
                if one.type == other.type and len(one.expression) == len(other.expression):
                    swapped = {one.offset: other.expression, other.offset: one.expression}
                    yield Fault("swapped slots", function, address, swapped, (one.name, other.name))

    def line_faults(self, statements: list[Statement]) -> Iterator[Fault]:
        """Moves a line's only statement to the line above, and leaves the next row as it was."""
        base = self.section(".debug_line")
        program = output_of("readelf", "--debug-dump=rawline", self.path).splitlines()
        rows = [ROW.search(it) for it in program if "Special opcode" in it or " Copy" in it]
        count = Counter((self.function_at(it.address), it.line) for it in statements)
        starts = {(it.address, it.line) for it in statements}
        for row, after in itertools.pairwise(rows):
            if not row or not after or (int(row[3], 16), int(row[4])) not in starts:
                continue
            address = int(row[3], 16)
            function = self.function_at(address)
            has_room = int(row[2]) % LINE_RANGE > 0 and int(after[2]) % LINE_RANGE < LINE_RANGE - 1
            has_room &= OPCODE_BASE + int(after[2]) < 0xFF
            if has_room and count[function, int(row[4])] == 1:
                patches = {
                    base + int(it[1], 16): bytes([OPCODE_BASE + int(it[2]) + change])
                    for it, change in [(row, -1), (after, 1)]
                }
                yield Fault("wrong line", function.name, address, patches, line=int(row[4]))

    def write_with(self, faults: list[Fault], path: Path) -> None:
        contents = bytearray(self.path.read_bytes())
        for offset, patch in (it for fault in faults for it in fault.patches.items()):
            contents[offset : offset + len(patch)] = patch
        path.write_bytes(contents)
        path.chmod(0o755)
