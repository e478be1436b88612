"""Reads an `lldb.SBValue` through the formatters that lldb has for it."""

from __future__ import annotations

import re
from typing import Any

import lldb
import lldb_values
import printers

from driver import MAX_DEPTH, MAX_ELEMENTS, MAX_TEXT, Json

MAP = re.compile(r"std::(\w+::)*(HashMap|(unordered_)?(multi)?map)<")
RUST_TEXT = re.compile(r"alloc::(\w+::)+String|&(mut )?str")
ESCAPE = re.compile(rb"\\(x[0-9a-f]{2}|U[0-9a-f]{8}|.)", re.DOTALL)
NAMED_ESCAPES = dict(zip(b"0abefnrtv", b"\0\a\b\x1b\f\n\r\t\v", strict=True))


def load(debugger: Any, program: str) -> None:
    """Loads the toolchain's formatters for Rust. lldb has its own for C++."""
    rust = printers.rust_printers(program)
    if rust is not None:
        debugger.HandleCommand(f'command script import "{rust / "lldb_lookup.py"}"')
        if (rust / "lldb_commands").exists():
            debugger.HandleCommand(f'command source -s true "{rust / "lldb_commands"}"')


def show(value: Any, depth: int) -> Json:
    """`None` for a value that is shown as it lies in memory."""
    kind = value.GetType().GetCanonicalType().GetUnqualifiedType()
    if not kind.GetTypeFlags() & (lldb.eTypeIsStructUnion | lldb.eTypeIsClass):
        return None
    if depth >= MAX_DEPTH or kind.GetTypeFlags() & (lldb.eTypeIsPointer | lldb.eTypeIsReference):
        return None
    names = [field.GetName() or "" for field in kind.fields]
    return by_layout(value, names, depth) or printed(value, kind, names, depth)


def children(value: Any) -> Any:
    count = value.GetNumChildren(MAX_ELEMENTS + 1)
    return (value.GetChildAtIndex(index) for index in range(count))


def members(value: Any, depth: int) -> list[Json]:
    return [[it.GetName() or "", lldb_values.read(it, depth + 1)] for it in children(value)]


def printed(value: Any, kind: Any, names: list[str], depth: int) -> Json:
    name = kind.GetName()
    synthetic = value.GetSyntheticValue()
    # rustc's summaries have no escapes, and read all that a string not yet set claims to hold.
    if RUST_TEXT.fullmatch(name) and synthetic.IsValid():
        length = synthetic.GetNumChildren(MAX_TEXT)
        return text_at(value, synthetic.GetChildAtIndex(0).GetLoadAddress(), length)
    summary = value.GetSummary() or ""
    if quoted := re.fullmatch(r'[LuU8]*"(.*)"(\.\.\.)?', summary, re.DOTALL):
        data = ESCAPE.sub(unescape, quoted[1].encode())
        return printers.text(lambda size: data[:size], len(data))
    if not synthetic.IsValid():
        return None
    if MAP.match(name):
        pairs = (children(it.GetNonSyntheticValue()) for it in children(synthetic))
        return printers.mapping(
            [lldb_values.read(it, depth + 1) for it in two][-2:] for two in pairs
        )
    shown = [child.GetName() or "" for child in children(synthetic)]
    # rustc's formatters take every struct, and leave most as they are.
    if names and shown == names:
        return None
    if all(it.startswith("[") for it in shown):
        elements = (lldb_values.read(child, depth + 1) for child in children(synthetic))
        return printers.sequence(name, elements)
    return {"struct": members(synthetic, depth)}


def unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    if len(code) == 1:
        return bytes([NAMED_ESCAPES.get(code[0], code[0])])
    number = int(code[1:], 16)
    return bytes([number]) if code.startswith(b"x") else chr(number).encode(errors="replace")


def text_at(value: Any, address: int, length: int) -> Json:
    error = lldb.SBError()
    shown = printers.text(lambda n: value.GetProcess().ReadMemory(address, n, error) or b"", length)
    return {"error": error.GetCString()} if error.Fail() else shown


def by_layout(value: Any, names: list[str], depth: int) -> Json:
    if printers.is_tuple(names):
        return printers.variant("", members(value, depth))
    if names == ["$variants$"]:
        variant = variant_in(value.GetChildAtIndex(0).GetNonSyntheticValue())
        if variant is None:
            return {"error": "the discriminant is that of no variant"}
        name = variant.GetTypeName().rpartition("::")[2].removesuffix("$Variant")
        held = variant.GetChildMemberWithName("value").GetNonSyntheticValue()
        return printers.variant(name, members(held, depth))
    return None


def variant_in(union: Any) -> Any:
    """lldb makes a union of a Rust enum, with a member `$variant$N` for each discriminant."""
    variants = {it.GetName().removeprefix("$variant$"): it.GetNonSyntheticValue() for it in union}
    default = variants.pop("", None)
    for number, variant in variants.items():
        field = variant.GetChildMemberWithName("$discr$")
        found = field.GetValueAsUnsigned()
        # lldb keeps only 32 bits of N, so a small capacity would pass for another variant.
        offset = variant.GetType().GetFieldAtIndex(0).GetOffsetInBytes()
        if default is not None and found < 2**63 and has_capacity_at(default.GetType(), offset):
            return default
        if int(number) in (found, found % 2**32):
            return variant
    return default


def has_capacity_at(kind: Any, offset: int) -> bool:
    """Whether a number whose top bit is left to discriminants lies there."""
    if offset == 0 and kind.GetName().endswith(("::UsizeNoHighBit", "::Cap")):
        return True
    inner = ((field.GetType(), offset - field.GetOffsetInBytes()) for field in kind.fields)
    return any(0 <= at < it.GetByteSize() and has_capacity_at(it, at) for it, at in inner)
