//! Puts a DWARF location into words, with registers and operands spelled as the assembly has them.

use gimli::{AttributeValue, Operation, Register};

use crate::annotate::catalog::Variable;
use crate::annotate::excerpt;
use crate::ir::{Architecture, Scalar};

pub type Reader<'d> = gimli::EndianSlice<'d, gimli::LittleEndian>;
type Expression<'d> = gimli::Expression<Reader<'d>>;

/// In the order of their DWARF numbers, as the RISC-V psABI names them.
const RISCV_REGISTERS: &str = "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 \
    s6 s7 s8 s9 s10 s11 t3 t4 t5 t6 ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 \
    fa5 fa6 fa7 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11";

/// Describes the locations of one variable.
pub struct Describer<'a> {
    pub architecture: Architecture,
    pub variable: &'a Variable<'a>,
    pub frame_base: Option<Register>,
    pub encoding: gimli::Encoding,
}

impl Describer<'_> {
    /// What follows "x is".
    pub fn place(&self, expression: Expression) -> String {
        let operations = self.operations(expression);
        let mut pieces = Vec::new();
        let mut offset = 0;
        for piece in operations.split_inclusive(|it| matches!(it, Operation::Piece { .. })) {
            let [rest @ .., Operation::Piece { size_in_bits, .. }] = piece else {
                return self.whole(piece);
            };
            if !rest.is_empty() {
                let last = (offset + size_in_bits - 1) / 8;
                pieces.push(format!("{} (bytes {}-{last})", self.whole(rest), offset / 8));
            }
            offset += size_in_bits;
        }
        pieces.join(", ")
    }

    /// The operand for the stack slot that holds the variable, or its copy.
    pub fn slot(&self, expression: Expression) -> Option<String> {
        match &self.operations(expression)[..] {
            [address] | [address, Operation::Deref { .. }, Operation::StackValue] => {
                self.memory(address)
            }
            _ => None,
        }
    }

    pub fn is_static(&self, expression: Expression) -> bool {
        use Operation::*;
        match self.operations(expression)[..] {
            [Address { .. } | AddressIndex { .. }, StackValue] => false,
            [Address { .. } | AddressIndex { .. }, ..] | [.., TLS] => true,
            _ => false,
        }
    }

    pub fn constant_attribute(&self, value: AttributeValue<Reader>) -> String {
        match value {
            AttributeValue::Sdata(value) => self.constant(value as u64),
            AttributeValue::Block(bytes) => self.constant_bytes(&bytes),
            other => {
                other.udata_value().map_or("a constant".to_owned(), |bits| self.constant(bits))
            }
        }
    }

    fn operations<'d>(&self, expression: Expression<'d>) -> Vec<Operation<Reader<'d>>> {
        let mut operations = expression.operations(self.encoding);
        std::iter::from_fn(|| operations.next().ok().flatten()).collect()
    }

    fn whole(&self, operations: &[Operation<Reader>]) -> String {
        use Operation::*;
        let size = self.variable.scalar.map_or(8, Scalar::size);
        let simple = match operations {
            [Register { register }] => Some(format!("in {}", self.register(*register, size))),
            [ImplicitValue { data }] => Some(self.constant_bytes(data)),
            [UnsignedConstant { value }, StackValue] => Some(self.constant(*value)),
            [SignedConstant { value }, StackValue] => Some(self.constant(*value as u64)),
            [Address { .. } | AddressIndex { .. }, StackValue] => {
                Some("a fixed address".to_owned())
            }
            [EntryValue { expression }, StackValue] => self
                .inputs(&self.operations(gimli::Expression(*expression)), size)
                .pop()
                .map(|input| format!("what {input} held on entry, if the caller can tell")),
            [address] => self.memory(address).map(|slot| format!("in {slot}")),
            [address, Deref { .. }, StackValue] => {
                self.memory(address).map(|slot| format!("copied to {slot}"))
            }
            [RegisterOffset { register, offset, .. }, StackValue] => {
                let sign = if *offset < 0 { '-' } else { '+' };
                Some(format!("{} {sign} {}", self.register(*register, size), offset.unsigned_abs()))
            }
            _ => None,
        };
        simple.unwrap_or_else(|| match self.inputs(operations, 8).join(" and ") {
            inputs if inputs.is_empty() => "computed".to_owned(),
            inputs => format!("computed from {inputs}"),
        })
    }

    /// The registers that an expression reads.
    fn inputs(&self, operations: &[Operation<Reader>], size: u64) -> Vec<String> {
        let mut inputs = Vec::new();
        for operation in operations {
            let input = match *operation {
                Operation::Register { register } | Operation::RegisterOffset { register, .. } => {
                    Some(self.register(register, size))
                }
                Operation::FrameOffset { .. } => self.memory(operation),
                Operation::EntryValue { .. } => Some("an argument's value on entry".to_owned()),
                _ => None,
            };
            inputs.extend(input.filter(|input| !inputs.contains(input)));
        }
        inputs
    }

    fn memory(&self, address: &Operation<Reader>) -> Option<String> {
        let (base, offset) = match *address {
            Operation::FrameOffset { offset } => (self.frame_base?, offset),
            Operation::RegisterOffset { register, offset, .. } => (register, offset),
            _ => return None,
        };
        let base = self.register(base, 8);
        Some(match (self.architecture, offset) {
            (Architecture::X86_64, 0) => format!("({base})"),
            (Architecture::AArch64, 0) => format!("[{base}]"),
            (Architecture::AArch64, _) => format!("[{base}, #{offset}]"),
            _ => format!("{offset}({base})"),
        })
    }

    /// The name that instructions use for `size` bytes of a register.
    fn register(&self, register: Register, size: u64) -> String {
        let number = usize::from(register.0);
        let is_wide = size > 4;
        let name = match self.architecture {
            Architecture::X86_64 => {
                gimli::X86_64::register_name(register).map(|name| match number {
                    0..8 if !is_wide => format!("%e{}", &name[1..]),
                    8..16 if !is_wide => format!("%{name}d"),
                    _ => format!("%{name}"),
                })
            }
            Architecture::AArch64 => match number {
                0..31 => Some(format!("{}{number}", if is_wide { 'x' } else { 'w' })),
                31 => Some("sp".to_owned()),
                64..96 => Some(format!("{}{}", if is_wide { 'd' } else { 's' }, number - 64)),
                _ => None,
            },
            Architecture::RiscV64 => RISCV_REGISTERS.split(' ').nth(number).map(str::to_owned),
        };
        name.unwrap_or_else(|| format!("register {number}"))
    }

    fn constant_bytes(&self, bytes: &[u8]) -> String {
        if bytes.len() > 8 {
            return bytes
                .iter()
                .rev()
                .fold("0x".to_owned(), |text, byte| text + &format!("{byte:02x}"));
        }
        self.constant(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    fn constant(&self, bits: u64) -> String {
        match self.variable.scalar {
            Some(Scalar::F64) => excerpt::number(f64::from_bits(bits)),
            Some(Scalar::F32) => excerpt::number(f32::from_bits(bits as u32)),
            Some(scalar) if scalar.size() <= 8 => {
                let unused = 64 - 8 * scalar.size();
                if self.variable.is_signed {
                    ((bits << unused) as i64 >> unused).to_string()
                } else {
                    (bits << unused >> unused).to_string()
                }
            }
            // A part of an aggregate or of a wide number, whose type is not at hand.
            _ => format!("{bits:#x}"),
        }
    }
}
