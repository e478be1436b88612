//! Operations and their operands.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Temp(Temp),
    /// An integer, a `Bool` or a pointer such as null. Only the scalar's own bits count, and an
    /// `I128` is sign-extended.
    Integer(Scalar, i64),
    /// A float of any format, whose value a double holds exactly.
    Float(Scalar, f64),
    /// The address of a global that is not thread-local.
    Global(GlobalId),
    Function(FunctionId),
    Landing(LandingId),
}

impl Operand {
    pub fn double(value: f64) -> Self {
        Operand::Float(Scalar::F64, value)
    }

    pub fn int(value: i32) -> Self {
        Operand::Integer(Scalar::I32, value.into())
    }

    pub fn scalar(self, temps: &Table<Temp, Scalar>) -> Scalar {
        match self {
            Operand::Temp(temp) => temps[temp],
            Operand::Integer(scalar, _) | Operand::Float(scalar, _) => scalar,
            Operand::Global(_) | Operand::Function(_) | Operand::Landing(_) => Scalar::Pointer,
        }
    }
}

/// Memory that holds one scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// A whole local of scalar type, or the pointer to a variable-length array.
    Local(LocalId),
    /// What a pointer points at.
    Memory(Operand, Access),
}

/// How memory is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The pointer may be aligned to a byte only, as in a packed struct.
    pub is_unaligned: bool,
    pub is_volatile: bool,
    /// Set for an atomic access, which takes integers and pointers only.
    pub ordering: Option<Ordering>,
}

impl Access {
    pub const PLAIN: Access = Access { is_unaligned: false, is_volatile: false, ordering: None };
}

/// C's `memory_order`. No load releases, and no store acquires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

#[derive(Clone, Debug)]
pub enum Op {
    /// A statement is about to run: a debugger stops here.
    Stop,
    /// The local's declaration is reached without an initialiser, so its value is unset again.
    Unset(LocalId),
    Load(Place),
    Store(Place, Operand),
    AddressOf(LocalId),
    /// The address of this thread's copy of a thread-local global.
    ThreadAddress(GlobalId),
    /// The bits of an `I128`, `F80` or `F128` that no operand can hold, the low half first.
    Constant([u64; 2]),
    /// The pointer `base + index * stride`, in bytes, within one object. `index` is an `I64`.
    Offset {
        base: Operand,
        index: Operand,
        stride: u64,
    },
    /// Both operands have the result's type. `Signed` overflow of `+ - *` is undefined, and floats
    /// ignore the signedness.
    Binary(BinaryOp, Signedness, Operand, Operand),
    /// Flips a float's sign.
    Negate(Operand),
    /// Gives a `Bool`. Both operands have one type.
    Compare(Predicate, Signedness, Operand, Operand),
    /// Converts to the result's type, which differs from the operand's and is not `Bool`. The
    /// signedness is the operand's, except from float to integer, where it is the result's.
    /// Pointers convert only to and from `I64`, and a `Bool` only to integers, as `Unsigned`.
    Convert(Signedness, Operand),
    /// A scalar result, if it is wanted, is the operation's.
    Call(Box<Call>),
    Intrinsic(Intrinsic, Box<[Operand]>),
    /// Takes the next argument from the `va_list` that `list` points at. A scalar is the
    /// operation's result, and an aggregate is written to `to`.
    NextArgument {
        list: Operand,
        ty: TypeId,
        to: Option<Operand>,
    },
    Assembly(Box<Assembly>),
    /// Copies an aggregate between two pointers, which are equal or do not overlap.
    Copy {
        to: Operand,
        from: Operand,
        /// Boxed, since this rare operation would otherwise set the size of all.
        layout: Box<Layout>,
        is_volatile: bool,
    },
    /// Fills an aggregate with zeros.
    Zero {
        to: Operand,
        layout: Layout,
    },
}

/// A call says itself how its arguments are passed: in C it need not agree with the callee's
/// declaration, which may have no prototype or have been cast.
#[derive(Clone, Debug)]
pub struct Call {
    /// [`Operand::Function`], or any other pointer.
    pub callee: Operand,
    pub arguments: Box<[Argument]>,
    /// For a variadic callee, the number of its named parameters. A call with no prototype is
    /// variadic, with every argument named.
    pub named: Option<usize>,
    pub result: TypeId,
    /// Where an aggregate result goes. The callee cannot reach this memory in any other way.
    pub result_address: Option<Operand>,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub ty: TypeId,
    /// For an aggregate, its address, aligned for its type. The callee gets a copy.
    pub value: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Integers only, like all that follow. `And`, `Or` and `Xor` also take `Bool`s.
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

/// With a NaN operand, only `NotEqual` and `LessOrUnordered` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// Floats only: Kaleidoscope's `<`.
    LessOrUnordered,
    /// Floats only: Kaleidoscope's test of a condition against zero.
    LessOrGreater,
}

impl Place {
    /// What `pointer` points at, with nothing special about the access.
    pub fn at(pointer: Operand) -> Self {
        Place::Memory(pointer, Access::PLAIN)
    }
}

impl Op {
    /// A call of `function`, which takes and gives scalars of the one type `ty`.
    pub fn uniform_call(
        function: FunctionId,
        ty: TypeId,
        values: impl IntoIterator<Item = Operand>,
    ) -> Self {
        Op::Call(Box::new(Call {
            callee: Operand::Function(function),
            arguments: values.into_iter().map(|value| Argument { ty, value }).collect(),
            named: None,
            result: ty,
            result_address: None,
        }))
    }

    /// The function that it calls, if it is a call that names one.
    pub fn callee(&self) -> Option<FunctionId> {
        match self {
            Op::Call(call) if let Operand::Function(function) = call.callee => Some(function),
            _ => None,
        }
    }

    /// Whether it must run even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        match self {
            Op::Load(Place::Memory(_, access)) => access.is_volatile || access.ordering.is_some(),
            Op::Intrinsic(intrinsic, _) => intrinsic.has_effect(),
            Op::Store(..)
            | Op::Call(_)
            | Op::NextArgument { .. }
            | Op::Assembly(_)
            | Op::Copy { .. }
            | Op::Zero { .. } => true,
            Op::Stop
            | Op::Unset(_)
            | Op::Load(Place::Local(_))
            | Op::AddressOf(_)
            | Op::ThreadAddress(_)
            | Op::Constant(_)
            | Op::Offset { .. }
            | Op::Binary(..)
            | Op::Negate(_)
            | Op::Compare(..)
            | Op::Convert(..) => false,
        }
    }

    /// Every operand that it reads.
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        (0..).map_while(|index| self.operand(index))
    }

    #[inline]
    fn operand(&self, index: usize) -> Option<Operand> {
        match *self {
            Op::Stop
            | Op::Unset(_)
            | Op::AddressOf(_)
            | Op::ThreadAddress(_)
            | Op::Constant(_)
            | Op::Load(Place::Local(_)) => None,
            Op::Load(Place::Memory(only, _))
            | Op::Store(Place::Local(_), only)
            | Op::Negate(only)
            | Op::Convert(_, only)
            | Op::NextArgument { list: only, to: None, .. }
            | Op::Zero { to: only, .. } => (index == 0).then_some(only),
            Op::Store(Place::Memory(first, _), second)
            | Op::Offset { base: first, index: second, .. }
            | Op::Binary(_, _, first, second)
            | Op::Compare(_, _, first, second)
            | Op::NextArgument { list: first, to: Some(second), .. }
            | Op::Copy { to: first, from: second, .. } => [first, second].get(index).copied(),
            Op::Intrinsic(_, ref operands) => operands.get(index).copied(),
            Op::Call(ref call) => match index.checked_sub(call.arguments.len()) {
                None => Some(call.arguments[index].value),
                Some(0) => Some(call.callee),
                Some(1) => call.result_address,
                Some(_) => None,
            },
            Op::Assembly(ref assembly) => {
                assembly.outputs.iter().chain(&assembly.inputs).nth(index).map(|it| it.value)
            }
        }
    }
}
