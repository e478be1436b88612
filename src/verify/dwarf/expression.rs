//! Decodes DWARF expressions, and works out whether a debugger could evaluate them.

use gimli::constants::*;
use gimli::{DieReference, Operation};

use super::flaw::Flaw;
use super::tree::Decoder;
use super::{Entry, Operand, Target};
use crate::verify::elf::Reader;
use crate::verify::rules::Rule;

type Expression<'a> = gimli::Expression<Reader<'a>>;

/// The memory that a location names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    /// At an offset from a register, or from the frame base if there is none.
    Stack {
        register: Option<u16>,
        offset: i64,
    },
    Static(u64),
    ThreadLocal,
    /// In a register, in pieces, behind a pointer or computed.
    Elsewhere,
}

/// The depth of the evaluation stack, followed without values.
struct Stack {
    /// `None` after a branch or a call, or if the debugger pushes something first.
    depth: Option<usize>,
    /// Whether the current piece has no operation yet.
    is_blank: bool,
    /// Whether the current piece has had an operation that must be its last.
    is_finished: bool,
    has_pieces: bool,
}

/// Whether the debugger pushes nothing before it evaluates `name` of an entry with this tag.
#[rustfmt::skip]
fn starts_empty(tag: DwTag, name: DwAt) -> bool {
    // A procedure works on its caller's stack, and a generic subrange is given its dimension.
    !matches!(tag, DW_TAG_dwarf_procedure | DW_TAG_generic_subrange)
        && matches!(
            name,
            DW_AT_location | DW_AT_frame_base | DW_AT_count | DW_AT_lower_bound | DW_AT_upper_bound
            | DW_AT_byte_size | DW_AT_bit_size | DW_AT_byte_stride | DW_AT_bit_stride | DW_AT_rank
            | DW_AT_data_location | DW_AT_allocated | DW_AT_associated | DW_AT_string_length
            | DW_AT_static_link | DW_AT_return_addr | DW_AT_call_value | DW_AT_call_target
            | DW_AT_call_target_clobbered | DW_AT_call_data_location | DW_AT_call_data_value
        )
}

impl<'a> Decoder<'_, 'a> {
    /// `None` if the expression is empty, which means that the value is lost.
    pub fn read_expression(
        &mut self,
        entry: &mut Entry,
        name: DwAt,
        expression: Expression<'a>,
    ) -> Option<Storage> {
        if expression.0.is_empty() {
            return None;
        }
        Some(self.walk(entry, name, expression).unwrap_or_else(|problem| {
            self.fault(Rule::LocationExpression, format!("the expression in {name} {problem}"));
            Storage::Elsewhere
        }))
    }

    /// The offset of a member as DWARF 2 writes it.
    pub fn constant_offset(&self, expression: Expression<'a>) -> Option<u64> {
        let mut operations = expression.operations(self.source.encoding());
        match (operations.next(), operations.next()) {
            (Ok(Some(Operation::PlusConstant { value })), Ok(None)) => Some(value),
            _ => None,
        }
    }

    fn walk(
        &mut self,
        entry: &mut Entry,
        name: DwAt,
        expression: Expression<'a>,
    ) -> Result<Storage, Flaw> {
        let bytes = expression.0.slice();
        let depth = starts_empty(entry.tag, name).then_some(0);
        let mut stack = Stack { depth, is_blank: true, is_finished: false, has_pieces: false };
        let mut rest = expression.0;
        let mut storage = Storage::Elsewhere;
        // Filled only from the first branch on, so that most expressions allocate nothing.
        let mut jumps = Vec::new();
        while !rest.is_empty() {
            let at = bytes.len() - rest.len();
            let opcode = DwOp(bytes[at]);
            let operation = match Operation::parse(&mut rest, self.source.encoding()) {
                Ok(operation) => operation,
                // From here up the opcodes belong to vendors.
                Err(gimli::Error::InvalidExpression(DwOp(0xe0..))) => {
                    self.unit.gap(Rule::LocationExpression, "a vendor's operation is unknown");
                    return Ok(Storage::Elsewhere);
                }
                Err(error) => return Err(Flaw::Malformed { at, error }),
            };
            // GCC writes this before its operand in location lists, and has for many releases.
            if matches!(operation, Operation::TLS) && at == 0 && !rest.is_empty() {
                self.unit.gap(Rule::LocationExpression, "GCC misorders a thread-local address");
                return Ok(Storage::Elsewhere);
            }
            stack.apply(&operation).map_err(|problem| Flaw::OutOfPlace { problem, opcode })?;
            self.check_operands(entry, name, opcode, &operation)?;
            let named = self.note_operands(entry, name, opcode, &operation)?;
            storage = match (at, &bytes[at..]) {
                (_, [_]) if matches!(operation, Operation::TLS) => Storage::ThreadLocal,
                (0, _) => named,
                // A read-only view of a slot still occupies it.
                (_, &[first, second])
                    if [DwOp(first), DwOp(second)] == [DW_OP_deref, DW_OP_stack_value]
                        && !stack.has_pieces =>
                {
                    return Ok(if let Storage::Stack { register: None, .. } = storage {
                        storage
                    } else {
                        Storage::Elsewhere
                    });
                }
                _ => Storage::Elsewhere,
            };
            if let Operation::Bra { target } | Operation::Skip { target } = operation {
                jumps.push((bytes.len() - rest.len()).wrapping_add_signed(target.into()));
            }
        }
        if stack.depth == Some(0) && !stack.is_blank && !stack.is_finished {
            return Err(Flaw::NoResult);
        }
        if stack.has_pieces && !stack.is_blank {
            return Err(Flaw::AfterLastPiece);
        }
        if !jumps.is_empty() && !self.are_boundaries(&jumps, expression) {
            return Err(Flaw::StrayBranch);
        }
        Ok(storage)
    }

    /// What the standard asks of one operation, whatever is on the stack.
    fn check_operands(
        &mut self,
        entry: &mut Entry,
        name: DwAt,
        opcode: DwOp,
        operation: &Operation<Reader<'a>>,
    ) -> Result<(), Flaw> {
        let is_typed = matches!(
            opcode,
            DW_OP_const_type | DW_OP_regval_type | DW_OP_deref_type | DW_OP_xderef_type
        );
        let address_size = self.unit.address_size;
        match *operation {
            Operation::Deref { base_type, .. }
            | Operation::RegisterOffset { base_type, .. }
            | Operation::TypedLiteral { base_type, .. }
                if is_typed && base_type.0 == 0 =>
            {
                Err(Flaw::NoType(opcode))
            }
            Operation::Deref { base_type, size, .. }
                if base_type.0 == 0 && !(1..=address_size).contains(&size) =>
            {
                let problem = Flaw::BadSize { opcode, size, address_size };
                // LLVM writes this for an argument loaded as a vector, whatever the front end does.
                if !matches!(name, DW_AT_call_value | DW_AT_GNU_call_site_value) {
                    return Err(problem);
                }
                let message = format!("the expression in {name} {problem}");
                self.unit.doubt(Rule::LocationExpression, Some(self.next_id()), message);
                Ok(())
            }
            Operation::EntryValue { expression }
                if expression.is_empty() || self.is_in_entry_value =>
            {
                Err(Flaw::EmptyEntryValue(opcode))
            }
            Operation::PushObjectAddress if self.is_in_entry_value => {
                Err(Flaw::InEntryValue(opcode))
            }
            Operation::EntryValue { expression } => {
                self.is_in_entry_value = true;
                let walked = self.walk(entry, name, gimli::Expression(expression));
                self.is_in_entry_value = false;
                walked.map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Records what `operation` refers to, and gives the memory that it would name by itself.
    fn note_operands(
        &mut self,
        entry: &mut Entry,
        name: DwAt,
        opcode: DwOp,
        operation: &Operation<Reader<'a>>,
    ) -> Result<Storage, Flaw> {
        let target = match *operation {
            Operation::FrameOffset { .. } if name == DW_AT_frame_base => {
                return Err(Flaw::Circular);
            }
            Operation::FrameOffset { offset } => {
                entry.flags.needs_frame_base |= name == DW_AT_location;
                return Ok(Storage::Stack { register: None, offset });
            }
            Operation::RegisterOffset { register, offset, base_type } if base_type.0 == 0 => {
                return Ok(Storage::Stack { register: Some(register.0), offset });
            }
            Operation::Address { address } => return Ok(Storage::Static(address)),
            Operation::AddressIndex { index } | Operation::ConstantIndex { index } => {
                let address = self.source.address(index);
                return address.map(Storage::Static).map_err(|_| Flaw::PastAddresses);
            }
            Operation::Deref { base_type: offset, .. }
            | Operation::RegisterOffset { base_type: offset, .. }
            | Operation::TypedLiteral { base_type: offset, .. }
            | Operation::Convert { base_type: offset }
            | Operation::Reinterpret { base_type: offset }
            | Operation::ParameterRef { offset }
            | Operation::Call { offset: DieReference::UnitRef(offset) }
                if offset.0 != 0 =>
            {
                Target::Local(self.section_offset(offset))
            }
            Operation::ImplicitPointer { value: offset, .. }
            | Operation::VariableValue { offset }
            | Operation::Call { offset: DieReference::DebugInfoRef(offset) } => {
                Target::Global(offset.0 as u64)
            }
            _ => return Ok(Storage::Elsewhere),
        };
        let size = match *operation {
            Operation::Deref { size, .. } => size,
            Operation::TypedLiteral { value, .. } => value.len() as u8,
            _ => 0,
        };
        self.refer(name, target, Some(Operand { operation: opcode, size }));
        Ok(Storage::Elsewhere)
    }

    fn are_boundaries(&self, targets: &[usize], expression: Expression<'a>) -> bool {
        let mut operations = expression.operations(self.source.encoding());
        let mut boundaries = vec![0];
        while let Ok(Some(_)) = operations.next() {
            boundaries.push(operations.offset_from(&expression));
        }
        targets.iter().all(|target| boundaries.binary_search(target).is_ok())
    }
}

impl Stack {
    /// On failure, gives words to go before the operation's name.
    fn apply(&mut self, operation: &Operation<Reader>) -> Result<(), &'static str> {
        use Operation::*;
        match operation {
            Nop | Uninitialized => return Ok(()),
            Piece { .. } => {
                // The piece takes its address from the stack.
                if !self.is_blank
                    && !self.is_finished
                    && let Some(depth) = &mut self.depth
                {
                    *depth = depth.checked_sub(1).ok_or("has no location for")?;
                }
                self.is_blank = true;
                self.is_finished = false;
                self.has_pieces = true;
                return Ok(());
            }
            _ if self.is_finished && self.depth.is_some() => {
                return Err("goes on past its result with");
            }
            _ => self.is_blank = false,
        }
        self.is_finished = matches!(
            operation,
            Register { .. } | StackValue | ImplicitValue { .. } | ImplicitPointer { .. }
        );
        let (taken, given) = match *operation {
            Register { .. } | ImplicitValue { .. } | ImplicitPointer { .. } => (0, 0),
            Bra { .. } | Skip { .. } | Call { .. } => {
                self.depth = None;
                return Ok(());
            }
            Drop | StackValue => (1, 0),
            Pick { index } => (usize::from(index) + 1, usize::from(index) + 2),
            Swap => (2, 2),
            Rot => (3, 3),
            Deref { space: false, .. }
            | Abs
            | Neg
            | Not
            | PlusConstant { .. }
            | TLS
            | Convert { .. }
            | Reinterpret { .. } => (1, 1),
            Deref { .. }
            | And
            | Div
            | Minus
            | Mod
            | Mul
            | Or
            | Plus
            | Shl
            | Shr
            | Shra
            | Xor
            | Eq
            | Ge
            | Gt
            | Le
            | Lt
            | Ne => (2, 1),
            _ => (0, 1),
        };
        if let Some(depth) = &mut self.depth {
            *depth = depth.checked_sub(taken).ok_or("has too few operands for")? + given;
        }
        Ok(())
    }
}
