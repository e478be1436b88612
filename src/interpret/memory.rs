//! Objects, the pointers into them, and which of their bytes are set.

use std::ops::Range;

use super::Fault;
use super::value::{Certainty, Value, require_narrow};
use crate::ir::Scalar;
use crate::support::{Id, Table, define_id};

/// The most bytes that may be alive at once.
pub const LIMIT: u64 = 256 << 20;

define_id!(
    /// Names an [`Object`]. Ids are never reused, so a dangling pointer stays dangling.
    ObjectId
);

/// A place in an object. As a value it is the object's number above the offset, so that a pointer
/// keeps its provenance through `memcpy` and through an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub object: ObjectId,
    pub offset: u32,
}

impl Address {
    pub(super) fn of(value: Value) -> Option<Self> {
        let number = (value.bits >> 32).checked_sub(1)?;
        let address = Self { object: ObjectId::new(number as usize), offset: value.bits as u32 };
        (value.certainty == Certainty::Address).then_some(address)
    }

    pub(super) fn value(self) -> Value {
        let bits = (self.object.index() as u64 + 1) << 32 | u64::from(self.offset);
        Value { bits, certainty: Certainty::Address, set_bits: 0 }
    }

    /// `bytes` further on. The next access checks the bounds.
    pub(super) fn plus(self, bytes: u64) -> Self {
        let bytes = u32::try_from(bytes).unwrap_or(u32::MAX);
        Self { offset: self.offset.saturating_add(bytes), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Stack,
    Heap,
    Static,
    ReadOnly,
    /// Freed, or in a frame that has returned.
    Dead,
}

/// One byte of a [`Value`].
#[derive(Clone, Copy)]
struct Byte {
    bits: u8,
    certainty: Certainty,
    exact_bits: u8,
}

impl Byte {
    fn of(value: Value, index: usize) -> Self {
        let exact_bits = value.exact_bits().to_le_bytes()[index];
        let certainty = if exact_bits == u8::MAX { Certainty::Exact } else { value.certainty };
        Self { bits: value.bits.to_le_bytes()[index], certainty, exact_bits }
    }
}

struct Object {
    storage: Storage,
    bytes: Vec<Byte>,
}

#[derive(Default)]
pub struct Memory {
    objects: Table<ObjectId, Object>,
    alive: u64,
}

impl Memory {
    /// A new object, all unset.
    pub fn allocate(&mut self, storage: Storage, size: u64) -> Result<Address, Fault> {
        if size > LIMIT - self.alive {
            return Err(Fault::MemoryLimit);
        }
        self.alive += size;
        let bytes = vec![Byte::of(Value::UNSET, 0); size as usize];
        Ok(Address { object: self.objects.push(Object { storage, bytes }), offset: 0 })
    }

    pub fn release(&mut self, address: Address) {
        let dead = Object { storage: Storage::Dead, bytes: Vec::new() };
        self.alive -= std::mem::replace(&mut self.objects[address.object], dead).bytes.len() as u64;
    }

    pub fn make_read_only(&mut self, address: Address) {
        self.objects[address.object].storage = Storage::ReadOnly;
    }

    pub fn storage(&self, address: Address) -> Storage {
        self.objects[address.object].storage
    }

    /// The size of the whole object.
    pub fn size(&self, address: Address) -> u64 {
        self.objects[address.object].bytes.len() as u64
    }

    /// Where `pointer` points, which must be into an object that is alive.
    pub fn resolve(&self, pointer: Value) -> Result<Address, Fault> {
        let known = |address: &Address| address.object.index() < self.objects.len();
        match Address::of(pointer).filter(known) {
            Some(address) if self.storage(address) != Storage::Dead => Ok(address),
            Some(_) => Err(Fault::undefined("use of an object whose lifetime has ended")),
            None if pointer.exact("a pointer")? == Value::ZERO => {
                Err(Fault::undefined("use of a null pointer"))
            }
            None => Err(Fault::undefined("use of a pointer to no object")),
        }
    }

    /// `pointer + bytes`, which must stay in the object or just past its end.
    pub fn offset(&self, pointer: Value, bytes: i128) -> Result<Value, Fault> {
        if bytes == 0 {
            return Ok(pointer);
        }
        let address = self.resolve(pointer)?;
        let offset = i128::from(address.offset) + bytes;
        let size = self.size(address);
        if !(0..=size.into()).contains(&offset) {
            return Err(Fault::undefined(format!("a pointer to byte {offset} of {size}")));
        }
        Ok(Address { offset: offset as u32, ..address }.value())
    }

    fn range(&self, address: Address, length: u64) -> Result<Range<usize>, Fault> {
        let start = u64::from(address.offset);
        let size = self.size(address);
        if start.saturating_add(length) > size {
            let what =
                format!("an access at byte {start} runs past the end of an object of {size}");
            return Err(Fault::undefined(what));
        }
        Ok(start as usize..(start + length) as usize)
    }

    fn bytes(&self, address: Address, length: u64) -> Result<&[Byte], Fault> {
        Ok(&self.objects[address.object].bytes[self.range(address, length)?])
    }

    fn bytes_mut(&mut self, address: Address, length: u64) -> Result<&mut [Byte], Fault> {
        if self.storage(address) == Storage::ReadOnly {
            return Err(Fault::undefined("a write to a constant"));
        }
        let range = self.range(address, length)?;
        Ok(&mut self.objects[address.object].bytes[range])
    }

    pub fn load(&self, address: Address, scalar: Scalar) -> Result<Value, Fault> {
        let mut value = Value::ZERO;
        for byte in self.bytes(address, require_narrow(scalar)?.size())?.iter().rev() {
            value.bits = value.bits << 8 | u64::from(byte.bits);
            value.set_bits = value.set_bits << 8 | u64::from(byte.exact_bits);
            value.certainty = value.certainty.max(byte.certainty);
        }
        Ok(if value.certainty == Certainty::Unset { value } else { value.with(value.certainty) })
    }

    pub fn store(&mut self, address: Address, scalar: Scalar, value: Value) -> Result<(), Fault> {
        for (index, slot) in self.bytes_mut(address, scalar.size())?.iter_mut().enumerate() {
            *slot = Byte::of(value, index);
        }
        Ok(())
    }

    /// Sets `length` bytes to the low byte of `value`.
    pub fn fill(&mut self, address: Address, length: u64, value: Value) -> Result<(), Fault> {
        self.bytes_mut(address, length)?.fill(Byte::of(value, 0));
        Ok(())
    }

    /// Copies as `memmove` does. Unset bytes stay unset.
    pub fn copy(&mut self, to: Address, from: Address, length: u64) -> Result<(), Fault> {
        let bytes = self.bytes(from, length)?.to_vec();
        self.bytes_mut(to, length)?.copy_from_slice(&bytes);
        Ok(())
    }

    pub fn write(&mut self, address: Address, bytes: &[u8]) -> Result<(), Fault> {
        for (slot, &byte) in self.bytes_mut(address, bytes.len() as u64)?.iter_mut().zip(bytes) {
            *slot = Byte::of(Value::int(byte.into()), 0);
        }
        Ok(())
    }

    /// The bytes from `address` on, each of which must be set once it is reached.
    pub fn scan(&self, address: Address) -> impl Iterator<Item = Result<u8, Fault>> {
        (0..).map(move |at| {
            let byte = self.load(address.plus(at), Scalar::I8)?;
            Ok(byte.exact("a library call")?.bits as u8)
        })
    }

    /// The bytes before the first zero, but at most `limit`.
    pub fn string(&self, address: Address, limit: usize) -> Result<Vec<u8>, Fault> {
        self.scan(address).take(limit).take_while(|byte| *byte != Ok(0)).collect()
    }
}
