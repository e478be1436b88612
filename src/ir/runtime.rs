//! The runtime, written in the IR so that every target, the JIT and the interpreter share it.
//!
//! It needs only [`LIBC_SYMBOLS`]. Its definitions are weak, so any number of objects can carry
//! them and a program can bring its own.

use super::*;
use crate::support::Id;

/// What the runtime uses of the C library.
pub const LIBC_SYMBOLS: [&str; 6] = ["printf", "fprintf", "putchar", "fflush", "stdout", "stderr"];

/// libm's functions on doubles, by number of parameters.
const LIBM: [(usize, &str); 3] = [
    (
        1,
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs \
         floor j0 j1 lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt \
         tan tanh tgamma trunc y0 y1",
    ),
    (2, "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    (3, "fma"),
];

/// Each of libm's functions on doubles, with its number of parameters.
pub fn libm() -> impl Iterator<Item = (&'static str, usize)> {
    LIBM.into_iter().flat_map(|(arity, names)| names.split(' ').map(move |name| (name, arity)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// `double putchard(double)` writes one byte.
    Putchard,
    /// `double printd(double)` writes `%f\n`.
    Printd,
    /// `int printnum(int)` writes `%d\n`, and returns what `printf` does.
    Printnum,
    /// Reports the value of a top-level expression on standard error.
    Report,
}

impl Routine {
    pub fn name(self) -> &'static str {
        match self {
            Routine::Putchard => "putchard",
            Routine::Printd => "printd",
            Routine::Printnum => "printnum",
            Routine::Report => "kaleidoc.report",
        }
    }

    /// The routine as a declaration, to be completed by [`define`].
    pub fn declaration(self) -> Function {
        let ty = if self == Routine::Printnum { TypeId::INT } else { TypeId::DOUBLE };
        Function::declaration(self.name(), Signature::fixed(vec![ty], ty))
    }
}

/// Gives `function`, which has the signature of [`Routine::declaration`], the routine's body.
pub fn define(module: &mut Module, function: FunctionId, routine: Routine) {
    let ty = module.functions[function].signature.result;
    let parameter = Local { ty, variable: None, align: None };
    let mut builder = BodyBuilder::new(None, &module.types, vec![parameter.into()]);
    let scalar = if routine == Routine::Printnum { Scalar::I32 } else { Scalar::F64 };
    let argument =
        builder.value(Origin::Artificial, scalar, Op::Load(Place::Local(LocalId::new(0))));
    let mut writer = Writer { module, builder, routine };
    let result = writer.body(argument);
    writer.builder.terminate(Origin::Artificial, Terminator::Return(Some(result)));
    let body = writer.builder.finish();
    let function = &mut module.functions[function];
    function.linkage = Linkage::Weak;
    function.span = None;
    function.body = Some(body);
}

struct Writer<'a> {
    module: &'a mut Module,
    builder: BodyBuilder,
    routine: Routine,
}

impl Writer<'_> {
    fn body(&mut self, argument: Operand) -> Operand {
        let pointer = self.module.types.intern(Type::Pointer(TypeId::VOID));
        match self.routine {
            Routine::Putchard => {
                let convert = Op::Convert(Signedness::Signed, argument);
                let byte = self.builder.value(Origin::Artificial, Scalar::I32, convert);
                self.call("putchar", &[TypeId::INT], &[byte]);
            }
            Routine::Printd => {
                let format = self.format("%f\n");
                self.call("printf", &[pointer], &[format, argument]);
            }
            Routine::Printnum => {
                let format = self.format("%d\n");
                return self.call("printf", &[pointer], &[format, argument]);
            }
            Routine::Report => {
                // Flushing first keeps the two streams in order when they share a pipe.
                let stdout = self.stream("stdout", pointer);
                self.call("fflush", &[pointer], &[stdout]);
                let (stderr, format) =
                    (self.stream("stderr", pointer), self.format("Evaluated to %f\n"));
                self.call("fprintf", &[pointer, pointer], &[stderr, format, argument]);
            }
        }
        Operand::double(0.0)
    }

    fn call(&mut self, name: &str, parameters: &[TypeId], arguments: &[Operand]) -> Operand {
        // A declaration of its own: the program's may have any signature.
        let variadic = arguments.len() > parameters.len();
        let signature = Signature { variadic, ..Signature::fixed(parameters.into(), TypeId::INT) };
        let callee = self.module.functions.push(Function::declaration(name, signature));
        let argument = |(index, &value): (usize, &Operand)| {
            let is_float = self.builder.scalar(value).is_float();
            let unnamed = if is_float { TypeId::DOUBLE } else { TypeId::INT };
            Argument { ty: parameters.get(index).copied().unwrap_or(unnamed), value }
        };
        let call = Call {
            callee: Operand::Function(callee),
            arguments: arguments.iter().enumerate().map(argument).collect(),
            named: variadic.then_some(parameters.len()),
            result: TypeId::INT,
            result_address: None,
        };
        self.builder.value(Origin::Artificial, Scalar::I32, Op::Call(call.into()))
    }

    fn stream(&mut self, name: &str, ty: TypeId) -> Operand {
        let global = self.module.globals.push(Global {
            symbol: name.to_owned(),
            ty,
            linkage: Linkage::External,
            read_only: false,
            placement: Placement::default(),
            is_thread_local: false,
            variable: None,
            contents: None,
        });
        let load = Op::Load(Place::at(Operand::Global(global)));
        self.builder.value(Origin::Artificial, Scalar::Pointer, load)
    }

    fn format(&mut self, text: &str) -> Operand {
        let element = self.module.types.intern(Type::Integer(Width::Char, Signedness::Unsigned));
        let length = Some(text.len() as u64 + 1);
        Operand::Global(self.module.globals.push(Global {
            symbol: format!("{}.format", self.routine.name()),
            ty: self.module.types.intern(Type::Array { element, length }),
            linkage: Linkage::Internal,
            read_only: true,
            placement: Placement::default(),
            is_thread_local: false,
            variable: None,
            contents: Some(vec![Piece { offset: 0, data: Data::Bytes(text.into()) }]),
        }))
    }
}
