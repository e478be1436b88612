//! Lowers `print`, and writes the function that prints each type.

use super::lowerer::{Lowerer, Value, stored_scalar};
use crate::ir::runtime::{Helper, Runtime, Writer, integer};
use crate::ir::*;
use crate::kaleidoscope::ast::ExprId;
use crate::kaleidoscope::types::{self, StructId, Ty};
use crate::support::{Id, with_stack};

/// What a printer prints: a scalar or a struct, or an array of them with any lengths.
#[derive(Clone, Copy)]
struct Shape {
    base: Ty,
    dimensions: usize,
}

impl Lowerer<'_> {
    /// All the arguments are computed first, so that a `print` among them does not cut the line.
    pub(super) fn print(&mut self, id: ExprId, arguments: &[ExprId]) {
        let values: Vec<_> = arguments.iter().map(|&it| self.value(it, self.type_of(it))).collect();
        let origin = self.origin_of(id);
        let stdout = self.stream(origin, "stdout");
        for (&argument, value) in arguments.iter().zip(values) {
            match self.type_of(argument) {
                Ty::String => self.write_text(origin, stdout, value.operand),
                ty => self.write_value(origin, stdout, value, ty),
            }
        }
        let newline = self.text("\n");
        self.write_text(origin, stdout, newline);
    }

    /// Writes a line of `label` and `value`, after all the output so far.
    pub(super) fn write_to_stderr(&mut self, origin: Origin, label: &str, value: Value, ty: Ty) {
        let output = &mut *self.output;
        let pointer = Some(Scalar::Pointer);
        let open =
            output.runtime.function(&mut output.module, "error_stream", &[], pointer, |writer| {
                Some(writer.error_stream())
            });
        let stderr = self.call_function(origin, open, &[]).expect("it gives a stream");
        let label = self.text(label);
        self.write_text(origin, stderr, label);
        self.write_value(origin, stderr, value, ty);
        let newline = self.text("\n");
        self.write_text(origin, stderr, newline);
    }

    fn stream(&mut self, origin: Origin, name: &'static str) -> Operand {
        let variable = self.output.runtime.stream(&mut self.output.module, name);
        self.builder.value(origin, Scalar::Pointer, Op::Load(Place::at(variable)))
    }

    fn write_text(&mut self, origin: Origin, stream: Operand, string: Operand) {
        let output = &mut *self.output;
        let function = output.runtime.function(
            &mut output.module,
            "write_text",
            &[Scalar::Pointer; 2],
            None,
            |writer| {
                let [stream, string] = writer.arguments();
                let text = writer.characters(string);
                writer.fprintf(stream, "%s", &[text]);
                None
            },
        );
        self.call_function(origin, function, &[stream, string]);
    }

    /// A string gets its quotes.
    fn write_value(&mut self, origin: Origin, stream: Operand, value: Value, ty: Ty) {
        let shape = Shape::of(self.types, ty);
        let function =
            printer(&mut self.output.runtime, &mut self.output.module, self.types, shape);
        let stored = self.narrow(origin, value.operand, ty);
        self.call_function(origin, function, &[&[stream, stored], &value.lengths[..]].concat());
    }
}

impl Shape {
    fn of(types: &types::Types, ty: Ty) -> Self {
        Self { base: types.base(ty), dimensions: types.lengths(ty).len() }
    }

    fn scalar(self) -> Scalar {
        if self.dimensions == 0 { stored_scalar(self.base) } else { Scalar::Pointer }
    }
}

/// The function that takes a stream, a value of this shape, and its lengths.
fn printer(
    runtime: &mut Runtime,
    module: &mut Module,
    types: &types::Types,
    shape: Shape,
) -> FunctionId {
    let base = match shape.base {
        Ty::Double if shape.dimensions == 0 => return runtime.helper(module, Helper::WriteDouble),
        Ty::Struct(id) => format!("struct{}", id.index()),
        other => types.spell(other),
    };
    let name = format!("write_{base}{}", "_array".repeat(shape.dimensions));
    let mut parameters = vec![Scalar::Pointer, shape.scalar()];
    parameters.resize(2 + shape.dimensions, Scalar::I64);
    runtime.function(module, &name, &parameters, None, |writer| {
        let [stream, value] = writer.arguments();
        match shape.base {
            _ if shape.dimensions > 0 => write_array(writer, types, shape),
            Ty::Struct(id) => with_stack(|| write_struct(writer, types, id)),
            Ty::Bool => {
                let is_false =
                    writer.compare(value, Predicate::Equal, Operand::Integer(Scalar::I8, 0));
                writer.when(is_false, |writer| {
                    writer.fprintf(stream, "false", &[]);
                    writer.leave(None);
                });
                writer.fprintf(stream, "true", &[]);
            }
            Ty::String => {
                let text = writer.characters(value);
                writer.fprintf(stream, "\"%s\"", &[text]);
            }
            Ty::CInt => writer.fprintf(stream, "%d", &[value]),
            _ => writer.fprintf(stream, "%ld", &[value]),
        }
        None
    })
}

/// Prints the element or field at `address`.
fn write_part(
    writer: &mut Writer,
    types: &types::Types,
    shape: Shape,
    address: Operand,
    lengths: &[Operand],
) {
    let is_aggregate = shape.dimensions > 0 || shape.base.is_aggregate();
    let value =
        if is_aggregate { address } else { writer.load(shape.scalar(), Place::at(address)) };
    let function = printer(writer.runtime, writer.module, types, shape);
    writer.call(function, &[&[writer.argument(0), value], lengths].concat());
}

/// As in `[1, 2, 3]`.
fn write_array(writer: &mut Writer, types: &types::Types, shape: Shape) {
    let [stream, start, length] = writer.arguments();
    let inner: Vec<_> = (1..shape.dimensions).map(|it| writer.argument(2 + it)).collect();
    let size = integer(types.base_layout(shape.base).size as i64);
    let stride = inner.iter().fold(size, |size, &it| writer.binary(BinaryOp::Multiply, size, it));
    let counter = writer.variable(integer(0));
    writer.fprintf(stream, "[", &[]);
    writer.repeat(
        |writer| {
            let index = writer.load(Scalar::I64, counter);
            writer.compare(index, Predicate::Less, length)
        },
        |writer| {
            let index = writer.load(Scalar::I64, counter);
            let follows_another = writer.compare(index, Predicate::Greater, integer(0));
            writer.when(follows_another, |writer| writer.fprintf(stream, ", ", &[]));
            let offset = writer.binary(BinaryOp::Multiply, index, stride);
            let address = writer.offset(start, offset);
            write_part(writer, types, Shape { dimensions: inner.len(), ..shape }, address, &inner);
            let next = writer.binary(BinaryOp::Add, index, integer(1));
            writer.store(counter, next);
        },
    );
    writer.fprintf(stream, "]", &[]);
}

/// As in `Point(x: 1, y: 2)`. No name can hold a `%`, so each can be part of a format.
fn write_struct(writer: &mut Writer, types: &types::Types, id: StructId) {
    let [stream, start] = writer.arguments();
    let structure = &types.structs[id];
    let mut before = format!("{}(", structure.name);
    for field in &structure.fields {
        writer.fprintf(stream, &format!("{before}{}: ", field.name), &[]);
        let address = writer.offset(start, integer(field.offset as i64));
        let lengths = types.lengths(field.ty).iter().flatten();
        let lengths: Vec<_> = lengths.map(|&length| integer(length as i64)).collect();
        write_part(writer, types, Shape::of(types, field.ty), address, &lengths);
        before = ", ".to_owned();
    }
    writer.fprintf(stream, ")", &[]);
}
