//! Generates the scraps of assembly that hold a debugger's view in place.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::types::FunctionType;
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, PointerValue};

use super::{Built, FunctionBuilder};
use crate::ir::{Architecture, ScopeId};
use crate::llvm::debug_info::file_directive;
use crate::llvm::locations::unreached::Unreached;
use crate::llvm::locations::{Fence, Location, Style};
use crate::llvm::pipeline::nops;
use crate::llvm::unit::Destination;
use crate::llvm::{abi, ffi};
use crate::source::{FileId, Span};

impl<'ctx> FunctionBuilder<'_, '_, 'ctx> {
    /// An instruction that exists only to give a stop point an address.
    pub(super) fn anchor(&self) -> Built {
        let may_be_replaced = self.style == Style::Anchored
            && self.unit.job.options.target.architecture == Architecture::X86_64
            && self.unit.destination != Destination::Ir;
        self.pinned_assembly(if may_be_replaced { nops::ANCHOR } else { "nop" }.to_owned())
    }

    /// An instruction that nothing may take the place of.
    pub(super) fn padding(&self) -> Built {
        self.pinned_assembly("nop".to_owned())
    }

    /// No instruction, but a point that no effect crosses, and where a row can start.
    pub(super) fn marker(&self) -> Built {
        self.pinned_assembly(String::new())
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
                // Any other line has to do, and every file has a first.
                None => row(self.own_file_number(), 1),
            }
        } else if self.style == Style::Anchored {
            // It sways the choice of registers, which must be the same without `-g`.
            String::new()
        } else {
            return Ok(());
        };
        self.locate(Location::NoLine(scope));
        self.pinned_assembly(text)?;
        // If the second row is still to come, LLVM gives it to this one, with line 0 of the right file.
        self.marker()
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
        self.pinned_assembly(format!("{jump} 1f\n{row}\nnop\n1:"))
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
            self.anchor()?;
        }
        self.builder.build_unreachable()?;
        self.builder.position_at_end(rest);
        Ok(())
    }

    /// The same value, which LLVM can neither see through nor have any sooner.
    pub fn hold_back(&self, value: BasicValueEnum<'ctx>) -> Built<BasicValueEnum<'ctx>> {
        let ty = value.into_int_value().get_type().fn_type(&[value.get_type().into()], false);
        let call = self.call_assembly(ty, String::new(), "=r,0", &[value.into()])?;
        Ok(call.try_as_basic_value().unwrap_basic())
    }

    /// A use of `value` that LLVM cannot move.
    pub fn demand(&self, value: BasicValueEnum<'ctx>) -> Built {
        let ty = self.unit.context.void_type().fn_type(&[value.get_type().into()], false);
        self.call_assembly(ty, String::new(), "r", &[value.into()]).map(drop)
    }

    /// Shows LLVM an address that it cannot follow, at the cost of no instruction.
    pub(super) fn escape(&self, address: PointerValue<'ctx>) -> Built {
        let context = self.unit.context;
        let ty = context.void_type().fn_type(&[address.get_type().into()], false);
        let call = self.call_assembly(ty, String::new(), "*m", &[address.into()])?;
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
        let own = module.unit_of(&module.functions[self.id]);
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

    fn pinned_assembly(&self, text: String) -> Built {
        let ty = self.unit.context.void_type().fn_type(&[], false);
        self.call_assembly(ty, text, "", &[]).map(drop)
    }

    fn call_assembly(
        &self,
        ty: FunctionType<'ctx>,
        text: String,
        constraints: &str,
        operands: &[BasicMetadataValueEnum<'ctx>],
    ) -> Built<CallSiteValue<'ctx>> {
        let context = self.unit.context;
        let asm = context.create_inline_asm(ty, text, constraints.into(), true, false, None, false);
        let call = self.builder.build_indirect_call(ty, asm, operands, "")?;
        if self.style == Style::Anchored {
            // Two must not become one, nor one become two.
            for name in ["nomerge", "convergent", "nounwind"] {
                call.add_attribute(AttributeLoc::Function, abi::attribute(context, name, 0));
            }
        }
        Ok(call)
    }
}
