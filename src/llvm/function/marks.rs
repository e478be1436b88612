//! Generates the scraps of assembly that hold a debugger's view in place.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, PointerValue};

use super::{Built, FunctionBuilder};
use crate::backend::locations::unreached::Unreached;
use crate::backend::locations::{Fence, Location, Style};
use crate::ir::{Architecture, ScopeId};
use crate::llvm::debug_info::file_directive;
use crate::llvm::pipeline::pinned::{Mark, Pinned};
use crate::llvm::unit::Destination;
use crate::llvm::{abi, ffi};
use crate::source::{FileId, Span};

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    pub(super) fn mark(&self, mark: Mark) -> Built {
        let is_read_again = self.style == Style::Anchored
            && self.unit.job.options.target.architecture == Architecture::X86_64
            && self.unit.destination != Destination::Ir;
        self.pinned_assembly(if is_read_again { mark } else { mark.plain() }.text())
    }

    /// Two rows at one address. gdb drops the second, and lldb the first.
    pub(super) fn fence(&mut self, Fence { line, scope }: Fence) -> Built {
        let text = if self.writes_rows() {
            let number = self.file.and_then(|file| self.file_number(file));
            let row = |file, line| format!(".loc {file} {line} 0 is_stmt 0");
            match number {
                // The scheduler may put code between two pieces of assembly, but not inside one.
                Some(file) if self.style == Style::Anchored => {
                    row(file, line) + "\n" + &row(file, 0)
                }
                Some(file) => row(file, line),
                // The file cannot be named. Any other line will do, and every file has a line 1.
                None => row(self.own_file_number(), 1),
            }
        } else if self.style == Style::Anchored {
            // Even empty assembly changes which registers LLVM picks, and the code must be the same
            // without `-g`.
            String::new()
        } else {
            return Ok(());
        };
        self.locate(Location::NoLine(scope));
        self.pinned_assembly(&text)?;
        // Where the text has only the first row, LLVM writes the second before this mark.
        self.mark(Mark::Empty)
    }

    /// Starts a row on the line of `span`, and jumps over its first byte.
    pub(super) fn silent_row(&mut self, span: Span, scope: ScopeId) -> Built {
        self.locate(Location::NoLine(scope));
        let number = self.writes_rows().then(|| self.file_number(span.file)).flatten();
        let line = self.unit.job.sources.position(span).line;
        let row = number.map_or_else(String::new, |file| format!(".loc {file} {line} 0 is_stmt 0"));
        let jump = match self.unit.job.options.target.architecture {
            Architecture::X86_64 => "jmp",
            Architecture::AArch64 => "b",
            Architecture::RiscV64 => "j",
        };
        self.pinned_assembly(&format!("{jump} 1f\n{row}\nnop\n1:"))
    }

    /// Gives each of `lines` an address, behind a branch that is never taken.
    pub(super) fn bury(&mut self, lines: &[Unreached]) -> Built {
        let context = self.unit.context;
        let rest = self.block_after_this("leave")?;
        let never = context.append_basic_block(self.value, "never");
        // Nothing folds this at `-O0`. At `-Og` the lines are lost like any others, and restored.
        self.builder.build_conditional_branch(context.bool_type().const_all_ones(), rest, never)?;
        self.builder.position_at_end(never);
        for &Unreached { span, block, index } in lines {
            self.locate_step(Location::At(span, ScopeId::FUNCTION), block, index);
            self.mark(Mark::Anchor)?;
        }
        self.builder.build_unreachable()?;
        self.builder.position_at_end(rest);
        Ok(())
    }

    /// A copy of `value` that LLVM knows nothing about, so nothing that uses it can move above here.
    pub fn hold_back(&self, value: BasicValueEnum<'ctx>) -> Built<BasicValueEnum<'ctx>> {
        let ty = value.into_int_value().get_type().fn_type(&[value.get_type().into()], false);
        let call =
            self.call_assembly(Pinned { ty, text: "", constraints: "=r,0" }, &[value.into()])?;
        Ok(call.try_as_basic_value().unwrap_basic())
    }

    /// A use of `value` that LLVM cannot move.
    pub fn demand(&self, value: BasicValueEnum<'ctx>) -> Built {
        let ty = self.unit.context.void_type().fn_type(&[value.get_type().into()], false);
        self.call_assembly(Pinned { ty, text: "", constraints: "r" }, &[value.into()]).map(drop)
    }

    /// Shows LLVM an address that it cannot follow, at the cost of no instruction.
    pub(super) fn escape(&self, address: PointerValue<'ctx>) -> Built {
        let context = self.unit.context;
        let ty = context.void_type().fn_type(&[address.get_type().into()], false);
        let call =
            self.call_assembly(Pinned { ty, text: "", constraints: "*m" }, &[address.into()])?;
        let kind = Attribute::get_named_enum_kind_id("elementtype");
        let pointee = context.create_type_attribute(kind, context.i8_type().into());
        call.add_attribute(AttributeLoc::Param(0), pointee);
        Ok(())
    }

    /// Whether our assembly may write to the line table.
    fn writes_rows(&self) -> bool {
        self.debug.is_some() && !self.unit.job.options.debug.adds_no_code
    }

    /// DWARF 5 numbers a compile unit's own file 0, and DWARF 4 numbers it 1.
    fn own_file_number(&self) -> usize {
        usize::from(self.unit.job.options.debug.dwarf_version < 5)
    }

    /// The number by which assembly can name `file`, if there is one. LLVM numbers files only as it
    /// writes them out, so ours are declared ahead of it.
    fn file_number(&mut self, file: FileId) -> Option<usize> {
        let module = self.unit.job.module;
        let own = module.input_of(&module.functions[self.id]);
        let has_one_table = module.files.len() == 1;
        // Text and bitcode may yet be linked with other modules, which have their own numbers.
        if !has_one_table || self.unit.destination != Destination::Object {
            let may_be_inlined_elsewhere = self.style == Style::Anchored && !has_one_table;
            return (file == own && !may_be_inlined_elsewhere).then(|| self.own_file_number());
        }
        if file == own && self.own_file_number() == 0 {
            return Some(0);
        }
        let numbered = &mut self.unit.numbered_files;
        let index = numbered.iter().position(|&known| known == file).unwrap_or_else(|| {
            numbered.push(file);
            let directive = file_directive(self.unit.job, numbered.len(), file);
            ffi::append_assembly(self.unit.module, directive.as_bytes());
            numbered.len() - 1
        });
        Some(index + 1)
    }

    fn pinned_assembly(&self, text: &str) -> Built {
        self.call_assembly(Pinned::bare(self.value.get_type().get_context(), text), &[]).map(drop)
    }

    fn call_assembly(
        &self,
        assembly: Pinned<'_, 'ctx>,
        operands: &[BasicMetadataValueEnum<'ctx>],
    ) -> Built<CallSiteValue<'ctx>> {
        let context = self.unit.context;
        let call = assembly.call(&self.builder, operands)?;
        if self.style == Style::Anchored {
            // LLVM may neither merge two of them nor copy one: each is the only address of its row.
            for name in ["nomerge", "convergent", "nounwind"] {
                call.add_attribute(AttributeLoc::Function, abi::attribute(context, name, 0));
            }
        }
        Ok(call)
    }
}
