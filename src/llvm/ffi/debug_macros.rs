//! `DIBuilder`: the history of macros. With no `parent`, a record belongs to the unit itself.

use std::ptr::null_mut;

use inkwell::llvm_sys::debuginfo::*;

use super::debug::{DiBuilder, DiFile, DiMacroFile};

impl<'ctx> DiBuilder<'_, 'ctx> {
    /// Records that `file` is included at `line`.
    pub fn macro_file(
        &self,
        parent: Option<DiMacroFile<'ctx>>,
        line: u32,
        file: DiFile<'ctx>,
    ) -> DiMacroFile<'ctx> {
        let parent = parent.map_or(null_mut(), DiMacroFile::raw);
        DiMacroFile::new(unsafe {
            LLVMDIBuilderCreateTempMacroFile(self.raw, parent, line, file.raw())
        })
    }

    /// Records a `#define`, or with no `replacement` an `#undef`.
    pub fn macro_directive(
        &self,
        parent: Option<DiMacroFile<'ctx>>,
        line: u32,
        name: &str,
        replacement: Option<&str>,
    ) {
        let kind = match replacement {
            Some(_) => LLVMDWARFMacinfoRecordType::LLVMDWARFMacinfoRecordTypeDefine,
            None => LLVMDWARFMacinfoRecordType::LLVMDWARFMacinfoRecordTypeMacro,
        };
        let parent = parent.map_or(null_mut(), DiMacroFile::raw);
        let value = replacement.unwrap_or_default();
        unsafe {
            LLVMDIBuilderCreateMacro(
                self.raw,
                parent,
                line,
                kind,
                name.as_ptr().cast(),
                name.len(),
                value.as_ptr().cast(),
                value.len(),
            );
        }
    }
}
