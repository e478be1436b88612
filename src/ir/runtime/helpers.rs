//! The functions behind Kaleidoscope's arrays, strings and errors.
//!
//! Some only hand on to the C library. They have no lines, so `step` passes over them even where
//! that library has debug information.

use super::decimal;
use super::writer::{Runtime, Writer, integer};
use crate::ir::Scalar::{F64, I32, I64, Pointer};
use crate::ir::*;

/// That of [`Helper::Fail`].
pub const FAIL_SYMBOL: &str = "kaleidoc.fail";

/// The same number on every target.
const SIGTRAP: i32 = 5;

/// The bytes that a process on x86-64 can address.
const ADDRESS_SPACE: i64 = 1 << 47;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    /// `(count, size)` gives so many zeroed elements, or null.
    Allocate,
    /// `(pointer)` frees them.
    Release,
    /// `(to, from, size)`.
    Copy,
    /// `(pointer, size)`.
    Clear,
    /// `(a, b)` gives the product of two lengths, or -1 if one is negative or it overflows.
    Product,
    /// `(a, b)` is `%` on doubles.
    Modulo,
    /// `(string)` gives what C can read. A string that is all zeros is null, and means "".
    Characters,
    /// `(string)`, in bytes.
    Measure,
    /// `(a, b)` gives 0 for equal strings.
    Differ,
    /// `(buffer, number)`. See [`decimal`].
    Decimal,
    /// `(stream, number)` writes that spelling.
    WriteDouble,
    /// `(file, line, column, format, number, a, b)` reports an error. The format takes the spelling
    /// of the double, then the two integers. The caller then traps, so that a debugger stops in the
    /// guilty frame. Outside a session, that trap is made to call [`Helper::Stop`].
    Fail,
    /// `(anything)` ends the process with status 1.
    Stop,
    /// `(value)` starts an error on its way, and gives the number of `try`s that are waiting.
    Raise,
}

/// What a thread knows of errors. Each is 8 bytes.
#[derive(Clone, Copy)]
pub enum ErrorWord {
    /// The number of `try`s that a `raise` could reach.
    Handlers,
    /// Not 0 while functions return because of an error.
    IsRaised,
    /// The double that was raised.
    Value,
}

/// Whether `function` is [`Helper::Modulo`].
pub fn is_modulo(function: &Function) -> bool {
    function.symbol == "kaleidoc.modulo"
}

impl Runtime {
    pub fn helper(&mut self, module: &mut Module, helper: Helper) -> FunctionId {
        let (name, parameters, result): (_, &[_], _) = match helper {
            Helper::Allocate => ("allocate", &[I64, I64], Some(Pointer)),
            Helper::Release => ("release", &[Pointer], None),
            Helper::Copy => ("copy", &[Pointer, Pointer, I64], None),
            Helper::Clear => ("clear", &[Pointer, I64], None),
            Helper::Product => ("product", &[I64, I64], Some(I64)),
            Helper::Modulo => ("modulo", &[F64, F64], Some(F64)),
            Helper::Characters => ("characters", &[Pointer], Some(Pointer)),
            Helper::Measure => ("measure", &[Pointer], Some(I64)),
            Helper::Differ => ("differ", &[Pointer, Pointer], Some(I32)),
            Helper::Decimal => ("decimal", &[Pointer, F64], None),
            Helper::WriteDouble => ("write_double", &[Pointer, F64], None),
            Helper::Fail => ("fail", &[Pointer, I32, I32, Pointer, F64, I64, I64], None),
            Helper::Stop => ("stop", &[I32], None),
            Helper::Raise => ("raise", &[F64], Some(I64)),
        };
        let id = self.function(module, name, parameters, result, |writer| body(writer, helper));
        let function = &mut module.functions[id];
        match helper {
            // The optimiser knows what the C library's functions do.
            Helper::Allocate | Helper::Release | Helper::Copy | Helper::Clear | Helper::Modulo => {
                function.behaviour.inlining = Inlining::Always;
            }
            Helper::Fail => function.behaviour.is_cold = true,
            // Being weak, it keeps its argument, by which its callers keep their traps apart.
            Helper::Stop => function.linkage = Linkage::Weak,
            _ => {}
        }
        id
    }

    /// The global that holds the [`ErrorWord`]s, in order. All objects share it.
    pub fn error_state(&mut self, module: &mut Module) -> GlobalId {
        let is_thread_local = !self.is_in_session;
        let symbol = if is_thread_local { "kaleidoc.errors" } else { "kaleidoc.session_errors" };
        self.global(module, symbol, |types| {
            let element = types.holder(I64);
            let ty =
                types.intern(Type::Array { element, length: Some(ErrorWord::Value as u64 + 1) });
            let contents = Some(Vec::new());
            let linkage = Linkage::Weak;
            Global { linkage, is_thread_local, contents, ..Global::declaration(symbol.into(), ty) }
        })
    }
}

impl ErrorWord {
    /// Adds the code that finds the word in `state`, a result of [`Runtime::error_state`].
    pub fn place(self, module: &Module, state: GlobalId, builder: &mut BodyBuilder) -> Place {
        let base = match module.globals[state].is_thread_local {
            true => builder.value(Origin::Artificial, Pointer, Op::ThreadAddress(state)),
            false => Operand::Global(state),
        };
        let word = Op::Offset { base, index: integer(self as i64), stride: I64.size() };
        Place::at(builder.value(Origin::Artificial, Pointer, word))
    }
}

impl Writer<'_> {
    pub fn helper(&mut self, helper: Helper, arguments: &[Operand]) -> Option<Operand> {
        let function = self.runtime.helper(self.module, helper);
        self.call(function, arguments)
    }

    pub fn characters(&mut self, string: Operand) -> Operand {
        self.helper(Helper::Characters, &[string]).expect("it gives a pointer")
    }

    fn spelling(&mut self, number: Operand) -> Operand {
        let buffer = self.buffer(decimal::BUFFER_SIZE);
        self.helper(Helper::Decimal, &[buffer, number]);
        buffer
    }
}

fn body(writer: &mut Writer, helper: Helper) -> Option<Operand> {
    let [first, second, third] = writer.arguments();
    match helper {
        Helper::Allocate => return Some(allocate(writer)),
        Helper::Release => _ = writer.libc("free", None, &[first]),
        Helper::Copy => _ = writer.ask("memmove", Pointer, &[first, second, third]),
        Helper::Clear => _ = writer.ask("memset", Pointer, &[first, Operand::int(0), second]),
        Helper::Product => return Some(product(writer)),
        Helper::Modulo => return writer.libc("fmod", Some(F64), &[first, second]),
        Helper::Characters => {
            let is_set = writer.compare(first, Predicate::NotEqual, Operand::Integer(Pointer, 0));
            writer.when(is_set, |writer| writer.leave(Some(first)));
            return Some(writer.text(""));
        }
        Helper::Measure => {
            let text = writer.characters(first);
            return writer.libc("strlen", Some(I64), &[text]);
        }
        Helper::Differ => {
            let texts = [first, second].map(|string| writer.characters(string));
            return writer.libc("strcmp", Some(I32), &texts);
        }
        Helper::Decimal => decimal::write(writer),
        Helper::WriteDouble => {
            let spelling = writer.spelling(second);
            writer.fprintf(first, "%s", &[spelling]);
        }
        Helper::Fail => fail(writer),
        Helper::Stop => _ = writer.libc("exit", None, &[Operand::int(1)]),
        Helper::Raise => return Some(raise(writer)),
    }
    None
}

fn allocate(writer: &mut Writer) -> Operand {
    let [count, size] = writer.arguments();
    // The optimiser drops an allocation that it can do without, however impossible it is.
    let limit = writer.binary(BinaryOp::Divide, integer(ADDRESS_SPACE), size);
    let is_too_many = Op::Compare(Predicate::Greater, Signedness::Unsigned, count, limit);
    let is_too_many = writer.value(Scalar::Bool, is_too_many);
    writer.when(is_too_many, |writer| writer.leave(Some(Operand::Integer(Pointer, 0))));
    writer.ask("calloc", Pointer, &[count, size])
}

fn product(writer: &mut Writer) -> Operand {
    let [left, right] = writer.arguments();
    let test = Intrinsic::Overflows(BinaryOp::Multiply, Signedness::Signed);
    let overflows = writer.value(Scalar::Bool, Op::Intrinsic(test, [left, right].into()));
    let signs = writer.binary(BinaryOp::Or, left, right);
    let is_negative = writer.compare(signs, Predicate::Less, integer(0));
    let is_bad = writer.binary(BinaryOp::Or, overflows, is_negative);
    writer.when(is_bad, |writer| writer.leave(Some(integer(-1))));
    writer.binary(BinaryOp::Multiply, left, right)
}

fn fail(writer: &mut Writer) {
    let [file, line, column, format, number, first, second] = writer.arguments();
    let stderr = writer.error_stream();
    writer.fprintf(stderr, "%s:%d:%d: error: ", &[file, line, column]);
    let spelling = writer.spelling(number);
    writer.format("fprintf", &[stderr], format, &[spelling, first, second]);
    if writer.runtime.has_checks {
        // That runtime adds a backtrace, and ends the program itself.
        writer.libc("kaleidoc.check.expect_trap", None, &[]);
    } else if !writer.runtime.is_in_session {
        let stop = Operand::Function(writer.runtime.helper(writer.module, Helper::Stop));
        writer.ask("signal", Pointer, &[Operand::int(SIGTRAP), stop]);
    }
}

/// An error that nothing waits for ends the program, so it is not recorded.
fn raise(writer: &mut Writer) -> Operand {
    let handlers = writer.error_word(ErrorWord::Handlers);
    let handlers = writer.load(I64, handlers);
    let is_awaited = writer.compare(handlers, Predicate::NotEqual, integer(0));
    writer.when(is_awaited, |writer| {
        let is_raised = writer.error_word(ErrorWord::IsRaised);
        writer.store(is_raised, integer(1));
        let value = writer.error_word(ErrorWord::Value);
        writer.store(value, writer.argument(0));
    });
    handlers
}
