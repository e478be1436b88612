#!/usr/bin/env python3
"""A front end for a language of integers, small enough to read: toy.py SOURCE -o PROGRAM.

    fn NAME(PARAMETER, ...)
      let NAME = EXPRESSION
      return EXPRESSION

TOY_LIE=columns, order, locals or values makes it tell a lie that young front ends often tell.
"""

import ast
import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

LIE = os.environ.get("TOY_LIE")
OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}


class Compiler:
    def __init__(self, source):
        self.code = []
        self.nodes = []
        checksum = hashlib.md5(source.read_bytes()).hexdigest()
        self.file = self.node(
            f'!DIFile(filename: "{source}", directory: "{Path.cwd()}", '
            f'checksumkind: CSK_MD5, checksum: "{checksum}")'
        )
        self.unit = self.node(
            f'distinct !DICompileUnit(language: DW_LANG_C, file: {self.file}, producer: "toy", '
            "emissionKind: FullDebug)"
        )
        self.integer = self.node('!DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)')

    def node(self, text):
        self.nodes.append(f"!{len(self.nodes)} = {text}")
        return f"!{len(self.nodes) - 1}"

    def place(self, index):
        column = index if LIE == "columns" else index + 1
        return self.node(f"!DILocation(line: {self.line}, column: {column}, scope: {self.scope})")

    def emit(self, instruction, index):
        result = f"%.{len(self.code)}"
        self.code.append(f"  {result} = {instruction}, !dbg {self.place(index)}")
        return result

    def declare(self, name, index, number=0):
        """`number` counts parameters from 1, and is 0 for a local."""
        variable = self.node(
            f'!DILocalVariable(name: "{name}", arg: {number}, scope: {self.scope}, '
            f"file: {self.file}, line: {self.line}, type: {self.integer})"
        )
        self.code.append(f"  %{name} = alloca i64")
        shift = "DW_OP_deref, DW_OP_plus_uconst, 1, DW_OP_stack_value" if LIE == "values" else ""
        self.code.append(
            f"  #dbg_declare(ptr %{name}, {variable}, !DIExpression({shift}), {self.place(index)})"
        )

    def function(self, name, parameters):
        types = ", ".join([self.integer] * (1 + len(parameters)))
        self.scope = self.node(
            f'distinct !DISubprogram(name: "{name}", file: {self.file}, line: {self.line}, '
            f"scopeLine: {self.line}, type: !DISubroutineType(types: !{{{types}}}), "
            f"flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: {self.unit})"
        )
        values = ", ".join(f"i64 %{parameter}.value" for parameter in parameters)
        self.code.append(f'define i64 @{name}({values}) "frame-pointer"="all" !dbg {self.scope} {{')
        for number, parameter in enumerate(parameters, 1):
            told = {"order": len(parameters) + 1 - number, "locals": 0}.get(LIE, number)
            self.declare(parameter, 0, told)
            # With no location, the store is part of the prologue, and a debugger stops after it.
            self.code.append(f"  store i64 %{parameter}.value, ptr %{parameter}")

    def expression(self, tree, start):
        index = start + tree.col_offset
        if isinstance(tree, ast.Constant):
            return str(tree.value)
        if isinstance(tree, ast.Name):
            return self.emit(f"load i64, ptr %{tree.id}", index)
        if isinstance(tree, ast.Call):
            values = ", ".join(f"i64 {self.expression(it, start)}" for it in tree.args)
            return self.emit(f"call i64 @{tree.func.id}({values})", index)
        left = self.expression(tree.left, start)
        right = self.expression(tree.right, start)
        return self.emit(f"{OPERATORS[type(tree.op)]} i64 {left}, {right}", index)

    def statement(self, line, text):
        self.line = line
        if heading := re.match(r"fn (\w+)\((.*)\)", text):
            self.function(heading[1], re.findall(r"\w+", heading[2]))
        elif found := re.match(r" *(let (\w+) =|return) *(.*)", text):
            value = self.expression(ast.parse(found[3], mode="eval").body, found.start(3))
            place = self.place(found.start(1))
            if found[2]:
                self.declare(found[2], found.start(2))
                self.code.append(f"  store i64 {value}, ptr %{found[2]}, !dbg {place}")
            else:
                self.code.append(f"  ret i64 {value}, !dbg {place}\n}}")

    def module(self):
        dwarf = self.node('!{i32 7, !"Dwarf Version", i32 5}')
        metadata = self.node('!{i32 2, !"Debug Info Version", i32 3}')
        named = [
            f"!llvm.dbg.cu = !{{{self.unit}}}",
            f"!llvm.module.flags = !{{{dwarf}, {metadata}}}",
        ]
        return "\n".join(self.code + named + self.nodes)


def main():
    source, _, program = sys.argv[1:]
    compiler = Compiler(Path(source))
    for line, text in enumerate(Path(source).read_text().splitlines(), 1):
        compiler.statement(line, text.partition("#")[0])
    clang = [os.environ.get("CLANG", "clang-22"), "-w", "-x", "ir", "-", "-o", program]
    return subprocess.run(clang, input=compiler.module(), text=True, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
