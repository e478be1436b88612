//! What can be wrong with a DWARF expression. Each reads on from "the expression in ATTRIBUTE".

use gimli::DwOp;

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("is malformed at byte {at}: {error}")]
    Malformed { at: usize, error: gimli::Error },
    /// The operation does not suit what is on the stack.
    #[error("{problem} {opcode}")]
    OutOfPlace { problem: &'static str, opcode: DwOp },
    #[error("leaves no result")]
    NoResult,
    #[error("has a location after its last DW_OP_piece")]
    AfterLastPiece,
    #[error("branches to where no operation starts")]
    StrayBranch,
    #[error("has a {0} with no type")]
    NoType(DwOp),
    #[error("has a {opcode} of {size} bytes, but an address has {address_size}")]
    BadSize { opcode: DwOp, size: u8, address_size: u8 },
    #[error("has a {0} of no register or value")]
    EmptyEntryValue(DwOp),
    #[error("has a {0} within a DW_OP_entry_value")]
    InEntryValue(DwOp),
    #[error("depends on itself")]
    Circular,
    #[error("reads past .debug_addr")]
    PastAddresses,
}
