"""Flattens a type into the scalars that `sample.rs` reads out of a value's words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from driver import Json

# A `gdb.Type` or an `lldb.SBType`.
NativeType = Any

MAX_ELEMENTS = 16
MAX_SCALARS = 96
# A scalar further into its variable than this is left out.
MAX_BYTES = 1 << 16
# Members in which the C library saves registers, whose contents are the compiler's business.
SAVED_REGISTERS = {".__jmpbuf", ".__cancel_jmp_buf", ".uc_mcontext", ".__fpregs_mem"}


@dataclass
class Part:
    """A member or an element."""

    name: str
    type: NativeType
    first_bit: int
    # 0 unless it is a bit-field.
    bits: int = 0


@dataclass
class Shape:
    """A scalar has a `kind`, and anything else has `parts`."""

    size: int
    kind: str | None = None
    parts: list[Part] = field(default_factory=list)


def elements(element: NativeType, size: int, length: int) -> list[Part]:
    indices = range(min(length, MAX_ELEMENTS))
    return [Part(f"[{index}]", element, 8 * size * index) for index in indices]


def member_name(name: str | None) -> str:
    return f".{name}" if name else ""


class Layout:
    """Which words of a value are read, and where its scalars lie in them."""

    def __init__(self, whole: Shape, shape_of: Callable[[NativeType], Shape]) -> None:
        self.shape_of = shape_of
        self.size = whole.size
        # An integer or a pointer, which the debugger can give as a number wherever it is kept.
        self.is_number = whole.kind in ("signed", "unsigned", "pointer") and whole.size <= 8
        scalars = list(islice(self.flatten(whole, Part("", None, 0)), MAX_SCALARS))
        self.offsets = sorted({first // 64 * 8 for _, _, first, _ in scalars})
        self.extent = min(self.size, self.offsets[-1] + 8) if scalars else 0
        self.spans = [range(first // 8, (first + bits + 7) // 8) for _, _, first, bits in scalars]
        self.scalars = [
            {
                "path": path,
                "kind": kind,
                "word": self.offsets.index(first // 64 * 8),
                "shift": first % 64,
                "bits": bits,
            }
            for path, kind, first, bits in scalars
        ]

    def flatten(self, shape: Shape, at: Part) -> Iterator[tuple[str, str, int, int]]:
        """The path, kind, first bit and width of each scalar. None crosses a word's end."""
        for part in shape.parts:
            inner = Part(at.name + part.name, None, at.first_bit + part.first_bit, part.bits)
            if inner.first_bit < 8 * MAX_BYTES and part.name not in SAVED_REGISTERS:
                yield from self.flatten(self.shape_of(part.type), inner)
        if shape.kind is None:
            return
        first = at.first_bit
        # The x87's `long double` ends in six bytes of padding.
        end = first + (at.bits or (80 if shape.kind == "x87" else 8 * shape.size))
        if first // 64 == (end - 1) // 64:
            yield at.name, "unsigned" if shape.kind == "bits" else shape.kind, first, end - first
            return
        while first < end:
            bits = min(end - first, 64 - first % 64)
            yield f"{at.name} (from bit {first - at.first_bit})", "unsigned", first, bits
            first += bits

    def of_number(self, number: int) -> Json:
        return {"words": [number % (1 << 8 * self.size)]}

    def of_bytes(self, data: bytes, holes: frozenset[int] = frozenset()) -> Json:
        """`holes` are the offsets of the bytes that the debugger cannot show."""
        seen = {"words": [int.from_bytes(data[at : at + 8], "little") for at in self.offsets]}
        if holes:
            spans = enumerate(self.spans)
            seen["missing"] = [index for index, span in spans if not holes.isdisjoint(span)]
        return seen


def float_kind(name: str, size: int) -> str:
    """Only `float` and `double` are read as numbers, and the rest as bits."""
    if "complex" in name.lower() or size not in (4, 8, 16):
        return "bits"
    return "float" if size <= 8 else "x87" if name == "long double" else "bits"
