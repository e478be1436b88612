//! `DIBuilder`: scopes, variables and locations.
//!
//! inkwell's own wrapper has no checksums, labels or qualified types, and its `insert_declare_*`
//! mistake a debug record for an instruction.

use std::marker::PhantomData;
use std::ptr::{NonNull, null, null_mut};

use inkwell::basic_block::BasicBlock;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::{LLVMDIBuilderRef, LLVMMetadataRef};
use inkwell::llvm_sys::{LLVMOpaqueMetadata, core};
use inkwell::module::Module;
use inkwell::values::{AsValueRef, FunctionValue, PointerValue};

use crate::backend::describe::{Line, Local, Name, RecordedFile, Subprogram, Writer};

/// Declares a handle to one kind of metadata node, which lives as long as its context. LLVM does
/// not check kinds, so the distinct types are what makes these calls sound.
macro_rules! node {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name<'ctx>(NonNull<LLVMOpaqueMetadata>, PhantomData<&'ctx Context>);

        impl $name<'_> {
            pub(super) fn new(raw: LLVMMetadataRef) -> Self {
                Self(NonNull::new(raw).expect("LLVM returns the node it was asked for"), PhantomData)
            }

            pub(super) fn raw(self) -> LLVMMetadataRef {
                self.0.as_ptr()
            }
        }
    )*};
}

node! {
    DiFile,
    /// A subprogram or a lexical block.
    DiScope,
    DiType,
    DiVariable,
    DiLocation,
    DiMacroFile,
}

pub enum Record {
    /// The variable's address, for all of its scope.
    Declare,
    /// Its value, from here on.
    Value,
}

/// What a DWARF expression makes of the address of a slot.
#[derive(Clone, Copy)]
pub struct FromSlot<'a, 'ctx> {
    pub slot: PointerValue<'ctx>,
    pub expression: &'a [gimli::DwOp],
}

/// Builds one compile unit. Dropping it finalises the unit, which must precede code generation.
pub struct DiBuilder<'a, 'ctx> {
    pub(super) raw: LLVMDIBuilderRef,
    pub(super) unit: LLVMMetadataRef,
    pub(super) context: &'ctx Context,
    /// The types that LLVM must write even if nothing refers to them.
    pub(super) retained: Vec<LLVMMetadataRef>,
    is_optimised: bool,
    module: PhantomData<&'a Module<'ctx>>,
}

impl Drop for DiBuilder<'_, '_> {
    fn drop(&mut self) {
        self.list_retained_types();
        unsafe {
            LLVMDIBuilderFinalize(self.raw);
            LLVMDisposeDIBuilder(self.raw);
        }
    }
}

impl<'a, 'ctx> DiBuilder<'a, 'ctx> {
    pub fn new(
        context: &'ctx Context,
        module: &'a Module<'ctx>,
        path: &RecordedFile,
        producer: &str,
        is_optimised: bool,
        line_tables_only: bool,
    ) -> Self {
        use LLVMDWARFEmissionKind::*;
        let raw = unsafe { LLVMCreateDIBuilder(module.as_mut_ptr()) };
        let mut this = Self {
            raw,
            unit: null_mut(),
            context,
            retained: Vec::new(),
            is_optimised,
            module: PhantomData,
        };
        let kind = if line_tables_only {
            LLVMDWARFEmissionKindLineTablesOnly
        } else {
            LLVMDWARFEmissionKindFull
        };
        // Told that Kaleidoscope is C, both debuggers evaluate its expressions and calls rightly.
        let language = LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageC;
        let file = this.file(path).raw();
        let text = producer.as_ptr().cast();
        let none = c"".as_ptr();
        this.unit = unsafe {
            LLVMDIBuilderCreateCompileUnit(
                raw,
                language,
                file,
                text,
                producer.len(),
                is_optimised.into(),
                none,
                0,
                0,
                none,
                0,
                kind,
                0,
                0,
                0,
                none,
                0,
                none,
                0,
            )
        };
        this
    }

    /// Describes `function`. It gets no linkage name, so debuggers show `name` whatever its symbol.
    pub fn subprogram(
        &self,
        function: FunctionValue<'ctx>,
        about: &Subprogram<Self>,
    ) -> DiScope<'ctx> {
        let Name { name, at: Line { file, line } } = about.name;
        let flags = flag(LLVMDIFlagPrototyped, about.is_prototyped)
            | flag(LLVMDIFlagArtificial, about.is_artificial)
            | flag(LLVMDIFlagNoReturn, about.never_returns);
        unsafe {
            let subprogram = LLVMDIBuilderCreateFunction(
                self.raw,
                file.raw(),
                name.as_ptr().cast(),
                name.len(),
                null(),
                0,
                file.raw(),
                line,
                self.subroutine_type(about.prototype.as_ref()),
                about.is_local.into(),
                1,
                line,
                flags,
                self.is_optimised.into(),
            );
            LLVMSetSubprogram(function.as_value_ref(), subprogram);
            DiScope::new(subprogram)
        }
    }

    pub fn lexical_block(
        &self,
        parent: DiScope<'ctx>,
        at: &Line<Self>,
        column: u32,
    ) -> DiScope<'ctx> {
        DiScope::new(unsafe {
            LLVMDIBuilderCreateLexicalBlock(self.raw, parent.raw(), at.file.raw(), at.line, column)
        })
    }

    /// The part of `scope` that was written in another file.
    pub fn scope_in_file(&self, scope: DiScope<'ctx>, file: DiFile<'ctx>) -> DiScope<'ctx> {
        DiScope::new(unsafe {
            LLVMDIBuilderCreateLexicalBlockFile(self.raw, scope.raw(), file.raw(), 0)
        })
    }

    pub fn variable(&self, scope: DiScope<'ctx>, local: &Local<Self>) -> DiVariable<'ctx> {
        let &Local { name: Name { name, ref at }, ty, number, align, is_artificial } = local;
        let scope = scope.raw();
        let text = name.as_ptr().cast();
        let file = at.file.raw();
        // A variable that optimisation removes should be "optimized out", not unknown.
        let keep = self.is_optimised.into();
        DiVariable::new(match number {
            Some(number) => unsafe {
                LLVMDIBuilderCreateParameterVariable(
                    self.raw,
                    scope,
                    text,
                    name.len(),
                    number,
                    file,
                    at.line,
                    ty.raw(),
                    keep,
                    LLVMDIFlagZero,
                )
            },
            None => unsafe {
                LLVMDIBuilderCreateAutoVariable(
                    self.raw,
                    scope,
                    text,
                    name.len(),
                    file,
                    at.line,
                    ty.raw(),
                    keep,
                    flag(LLVMDIFlagArtificial, is_artificial),
                    align_in_bits(align),
                )
            },
        })
    }

    /// Gives `variable` an address or a value.
    pub fn record(
        &self,
        kind: Record,
        variable: DiVariable<'ctx>,
        from: FromSlot<'_, 'ctx>,
        location: DiLocation<'ctx>,
        block: BasicBlock<'ctx>,
    ) {
        let mut operations: Vec<u64> =
            from.expression.iter().map(|operation| operation.0.into()).collect();
        let insert = match kind {
            Record::Declare => LLVMDIBuilderInsertDeclareRecordAtEnd,
            Record::Value => LLVMDIBuilderInsertDbgValueRecordAtEnd,
        };
        unsafe {
            let expression =
                LLVMDIBuilderCreateExpression(self.raw, operations.as_mut_ptr(), operations.len());
            insert(
                self.raw,
                from.slot.as_value_ref(),
                variable.raw(),
                expression,
                location.raw(),
                block.as_mut_ptr(),
            );
        }
    }

    /// Puts a label at the present end of `block`.
    pub fn label(
        &self,
        scope: DiScope<'ctx>,
        Name { name, at }: Name<Self>,
        location: DiLocation<'ctx>,
        block: BasicBlock<'ctx>,
    ) {
        unsafe {
            // gdb would list a label that has lost its address among the locals.
            let text = name.as_ptr().cast();
            let keep = false.into();
            let label = LLVMDIBuilderCreateLabel(
                self.raw,
                scope.raw(),
                text,
                name.len(),
                at.file.raw(),
                at.line as usize,
                keep,
            );
            LLVMDIBuilderInsertLabelAtEnd(self.raw, label, location.raw(), block.as_mut_ptr());
        }
    }

    pub fn location(&self, line: u32, column: u32, scope: DiScope<'ctx>) -> DiLocation<'ctx> {
        DiLocation::new(unsafe {
            LLVMDIBuilderCreateDebugLocation(
                self.context.raw(),
                line,
                column,
                scope.raw(),
                null_mut(),
            )
        })
    }
}

fn flag(flag: LLVMDIFlags, holds: bool) -> LLVMDIFlags {
    if holds { flag } else { LLVMDIFlagZero }
}

/// Zero stands for the usual alignment.
pub(super) fn align_in_bits(align: Option<u64>) -> u32 {
    align.and_then(|align| u32::try_from(align * 8).ok()).unwrap_or(0)
}

/// Sets the location of the instructions that `builder` makes next.
pub fn set_location<'ctx>(builder: &Builder<'ctx>, location: Option<DiLocation<'ctx>>) {
    unsafe {
        core::LLVMSetCurrentDebugLocation2(
            builder.as_mut_ptr(),
            location.map_or(null_mut(), DiLocation::raw),
        )
    }
}
