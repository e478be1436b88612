"""Turns an `lldb.SBValue` into the JSON that `value.rs` reads."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import lldb

from driver import MAX_DEPTH, MAX_TEXT, Json, array, floating

# lldb has no flag for a variable that was optimised out, only these reasons.
UNAVAILABLE = ("optimized out", "not available", "DW_OP_entry_value")
# An aligned block of this size lies within one page, so all of it can be read or none.
BLOCK_SIZE = 256

# If set, it is asked first for each value and part of one, and gives `None` to decline.
printer: Callable[[Any, int], Json] | None = None


def read(value: Any, depth: int = 0) -> Json:
    value = value.GetNonSyntheticValue()
    if value.GetError().Fail():
        reason = value.GetError().GetCString() or "no value"
        return "unavailable" if any(words in reason for words in UNAVAILABLE) else {"error": reason}
    if printer and (shown := printer(value, depth)):
        return shown
    kind = value.GetType().GetCanonicalType()
    flags = kind.GetTypeFlags()
    if flags & lldb.eTypeIsReference:
        return read(value.Dereference(), depth + 1)
    if flags & lldb.eTypeIsPointer:
        return {"pointer": {"address": value.GetValueAsUnsigned(), "text": text_at(value, kind)}}
    if flags & (lldb.eTypeIsArray | lldb.eTypeIsStructUnion | lldb.eTypeIsClass):
        return aggregate(value, flags, depth) if depth < MAX_DEPTH else {"other": "nested"}
    if flags & lldb.eTypeIsEnumeration:
        return enumerator(value, kind)
    if flags & lldb.eTypeIsFloat and not flags & lldb.eTypeIsComplex:
        return floating(float_in(value, kind.GetByteSize()), kind.GetByteSize())
    if flags & lldb.eTypeIsInteger:
        return {"char" if is_char(kind) else "integer": integer_in(value, kind)}
    return {"other": value.GetValue() or kind.GetName()}


def aggregate(value: Any, flags: int, depth: int) -> Json:
    length = value.GetNumChildren()
    children = (value.GetChildAtIndex(index) for index in range(length))
    if flags & lldb.eTypeIsArray:
        return array((read(child, depth + 1) for child in children), length)
    return {"struct": [[child.GetName() or "", read(child, depth + 1)] for child in children]}


def enumerator(value: Any, kind: Any) -> Json:
    number = integer_in(value, kind.GetEnumerationIntegerType().GetCanonicalType())
    for member in kind.GetEnumMembers():
        if number in (member.GetValueAsSigned(), member.GetValueAsUnsigned()):
            return {"enumerator": {"name": member.GetName(), "number": number}}
    return {"integer": number}


def integer_in(value: Any, kind: Any) -> int:
    if kind.GetByteSize() > 8:
        return int(value.GetValue(), 0)
    # A computed value arrives as a whole word, whatever its type.
    bits: int = 8 * kind.GetByteSize()
    number = int(value.GetValueAsUnsigned()) % (1 << bits)
    is_negative = kind.GetTypeFlags() & lldb.eTypeIsSigned and number >> (bits - 1)
    return number - (1 << bits) if is_negative else number


def float_in(value: Any, size: int) -> float:
    data = value.GetData()
    reader = {4: data.GetFloat, 8: data.GetDouble}.get(size)
    return float(reader(lldb.SBError(), 0) if reader else value.GetValue())


def is_char(kind: Any) -> bool:
    return bool(kind.GetCanonicalType().GetUnqualifiedType().GetName() == "char")


def text_at(pointer: Any, kind: Any) -> list[int] | None:
    address = pointer.GetValueAsUnsigned()
    if not address or not is_char(kind.GetPointeeType()):
        return None
    # `ReadCStringFromMemory` raises an exception unless the bytes are UTF-8.
    text = b""
    while b"\0" not in text and len(text) < MAX_TEXT:
        start, error = address + len(text), lldb.SBError()
        block = pointer.GetProcess().ReadMemory(start, BLOCK_SIZE - start % BLOCK_SIZE, error)
        if error.Fail() or not block:
            return None
        text += block
    return list(text.partition(b"\0")[0][:MAX_TEXT])
