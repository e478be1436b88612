"""What `sampler.py` needs of lldb."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import lldb
from layouts import Layout, NativeType, Part, Shape, elements, float_kind, member_name
from lldb_driver import LldbDriver, check

from driver import Json, NativeFrame

GLOBALS = (lldb.eValueTypeVariableGlobal, lldb.eValueTypeVariableStatic)

layouts: dict[tuple[Any, ...], Layout] = {}
global_names: dict[str, bool] = {}


def launch(driver: LldbDriver, start: Json) -> None:
    """Leaves the program before its first instruction."""
    environment = lldb.SBEnvironment(driver.target.GetEnvironment())
    for name, value in start["environment"]:
        if value is None:
            environment.Unset(name)
        else:
            environment.Set(name, value, True)
    driver.launch(environment, start["folder"], start["input"], "/dev/null")


def break_at(driver: LldbDriver, address: int) -> int:
    return int(driver.target.BreakpointCreateByAddress(address).GetID())


def delete(driver: LldbDriver, number: int) -> None:
    driver.target.BreakpointDelete(number)


def pc(frame: NativeFrame) -> int:
    return int(frame.GetPC())


def stack_pointer(driver: LldbDriver) -> int:
    return int(driver.frame(0).GetSP())


def read(driver: LldbDriver, address: int, size: int) -> bytes:
    error = lldb.SBError()
    data: bytes = driver.process.ReadMemory(address, size, error)
    check(error)
    return data


def write(driver: LldbDriver, address: int, data: bytes) -> None:
    error = lldb.SBError()
    driver.process.WriteMemory(address, data, error)
    check(error)


def is_described(frame: NativeFrame) -> bool:
    return bool(frame.GetFunction().IsValid())


def locals_of(driver: LldbDriver, frame: NativeFrame) -> Iterator[tuple[Layout, Json]]:
    visible: dict[str, Any] = {}
    block = frame.GetBlock()
    while block.IsValid():
        values = block.GetVariables(frame, True, True, True, lldb.eNoDynamicValues)
        for value in map(values.GetValueAtIndex, range(values.GetSize())):
            visible.setdefault(value.GetName(), value)
        if block.IsInlined():
            break
        block = block.GetParent()
    return (variable(driver, name, value) for name, value in visible.items() if name)


def globals_of(
    driver: LldbDriver, frame: NativeFrame, names: list[str]
) -> Iterator[tuple[Layout, Json]]:
    for name in names:
        if name not in global_names:
            global_names[name] = driver.target.FindFirstGlobalVariable(name).IsValid()
        if global_names[name]:
            value = frame.GetValueForVariablePath(name, lldb.eNoDynamicValues)
            if value.GetName() and value.GetValueType() in GLOBALS:
                yield variable(driver, name, value)


def variable(driver: LldbDriver, name: str, value: Any) -> tuple[Layout, Json]:
    is_parameter = value.GetValueType() == lldb.eValueTypeVariableArgument
    declared = value.GetDeclaration()
    line = declared.GetLine()
    seen = {"name": name, "line": 0 if is_parameter else line}
    kind = value.GetType()
    key: tuple[Any, ...] = ("pointer",)
    if not kind.IsPointerType():
        # Two types may have one name, or none.
        key = (name, line, declared.GetFileSpec().GetFilename(), kind.GetName())
    if key not in layouts:
        layouts[key] = Layout(shape_of(kind), shape_of)
    layout = layouts[key]
    plain = kind.GetCanonicalType()
    if plain.IsArrayType() and "[]" in plain.GetName():
        # Only the value knows the length of such an array. Its type has the size of one element.
        element = plain.GetArrayElementType()
        size, length = element.GetByteSize(), value.GetNumChildren()
        shape = Shape(size * length, parts=elements(element, size, length))
        layout = layouts.setdefault((*key, length), Layout(shape, shape_of))
        seen["has_variable_length"] = True
    return layout, seen | contents(driver, value, layout)


def contents(driver: LldbDriver, value: Any, layout: Layout) -> Json:
    error = lldb.SBError()
    address = value.GetLoadAddress()
    # lldb gives a computed value as its own address.
    is_in_memory = address != lldb.LLDB_INVALID_ADDRESS and value.GetLocation() != "scalar"
    place = {"address": address} if is_in_memory else {}
    if layout.is_number:
        number = value.GetValueAsUnsigned(error)
        return {} if error.Fail() else layout.of_number(number) | place
    if layout.extent == 0:
        return layout.of_bytes(b"")
    if place:
        data = driver.process.ReadMemory(address, layout.extent, error)
        return {} if error.Fail() else layout.of_bytes(data) | place
    if value.GetError().Fail():
        return {}
    held = value.GetData()
    size = min(held.GetByteSize(), layout.extent)
    data = held.ReadRawData(error, 0, size) if size else None
    return layout.of_bytes(data, frozenset(range(size, layout.extent))) if data else {}


def shape_of(kind: NativeType) -> Shape:
    kind = kind.GetCanonicalType()
    flags, size = kind.GetTypeFlags(), kind.GetByteSize()
    if flags & lldb.eTypeIsArray:
        element = kind.GetArrayElementType()
        each = element.GetByteSize()
        return Shape(size, parts=elements(element, each, size // each if each else 0))
    if flags & (lldb.eTypeIsStructUnion | lldb.eTypeIsClass):
        members = map(kind.GetFieldAtIndex, range(kind.GetNumberOfFields()))
        return Shape(size, parts=[part_of(member) for member in members if is_shown(member)])
    if flags & lldb.eTypeIsPointer:
        return Shape(size, "pointer")
    if flags & lldb.eTypeIsEnumeration:
        return shape_of(kind.GetEnumerationIntegerType())
    name = kind.GetUnqualifiedType().GetName()
    if name == "_Complex long double":
        return Shape(size, parts=elements(kind.GetBasicType(lldb.eBasicTypeLongDouble), 16, 2))
    if flags & lldb.eTypeIsFloat:
        return Shape(size, float_kind(name, size))
    if flags & lldb.eTypeIsInteger:
        return Shape(size, "signed" if flags & lldb.eTypeIsSigned else "unsigned")
    return Shape(size, "bits" if 0 < size <= 8 else None)


def is_shown(member: Any) -> bool:
    """lldb fills the gaps between bit-fields with ones that have no name."""
    return bool(member.GetName() or not member.IsBitfield())


def part_of(member: Any) -> Part:
    name = member_name(member.GetName())
    return Part(name, member.GetType(), member.GetOffsetInBits(), member.GetBitfieldSizeInBits())
