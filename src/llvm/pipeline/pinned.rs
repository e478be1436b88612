//! The inline assembly that marks a place in the code for a debugger.
//!
//! LLVM takes each piece to have an unknown effect, so it neither drops it nor moves an access of
//! memory across it. At `-Og` on x86-64, [`super::statements`] and [`super::nops`] find the pieces
//! again in the finished assembly, by their comments.

use inkwell::builder::{Builder, BuilderError};
use inkwell::context::ContextRef;
use inkwell::types::FunctionType;
use inkwell::values::{BasicMetadataValueEnum, CallSiteValue, PointerValue};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// No instruction. A row can start here.
    Empty,
    /// An instruction that nothing may take the place of.
    Nop,
    /// The address of a stop point. The instruction after it may take its place.
    Anchor,
    /// An anchor that control reaches only from its own line.
    AnchorWithinLine,
    /// The start of a row that control reaches only from its own line.
    RowWithinLine,
}

impl Mark {
    pub fn text(self) -> &'static str {
        match self {
            Self::Empty => "",
            Self::Nop => "nop",
            Self::Anchor => "nop\t# anchor",
            Self::AnchorWithinLine => "nop\t# anchor, within its line",
            Self::RowWithinLine => "# within its line",
        }
    }

    /// The same code with no comment, for assembly that is not read again.
    pub fn plain(self) -> Self {
        match self {
            Self::Empty | Self::RowWithinLine => Self::Empty,
            Self::Nop | Self::Anchor | Self::AnchorWithinLine => Self::Nop,
        }
    }

    /// The mark with a comment that this line of assembly holds, if any.
    pub fn on_line(line: &[u8]) -> Option<Self> {
        let commented = [Self::Anchor, Self::AnchorWithinLine, Self::RowWithinLine];
        commented.into_iter().find(|mark| mark.text().as_bytes() == line.trim_ascii())
    }
}

/// A piece of assembly with side effects.
#[derive(Clone, Copy)]
pub struct Pinned<'a, 'ctx> {
    pub ty: FunctionType<'ctx>,
    pub text: &'a str,
    pub constraints: &'a str,
}

impl<'a, 'ctx> Pinned<'a, 'ctx> {
    /// One with no operands.
    pub fn bare(context: ContextRef<'ctx>, text: &'a str) -> Self {
        Self { ty: context.void_type().fn_type(&[], false), text, constraints: "" }
    }

    /// An empty one that LLVM believes may jump to a label.
    pub fn false_branch(context: ContextRef<'ctx>) -> Self {
        Self { constraints: "!i", ..Self::bare(context, "") }
    }

    pub fn callee(self) -> PointerValue<'ctx> {
        let Self { ty, text, constraints } = self;
        let context = ty.get_context();
        context.create_inline_asm(ty, text.into(), constraints.into(), true, false, None, false)
    }

    pub fn call(
        self,
        builder: &Builder<'ctx>,
        operands: &[BasicMetadataValueEnum<'ctx>],
    ) -> Result<CallSiteValue<'ctx>, BuilderError> {
        builder.build_indirect_call(self.ty, self.callee(), operands, "")
    }
}
