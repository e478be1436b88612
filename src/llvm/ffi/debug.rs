//! `DIBuilder`: files, scopes, variables and locations.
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
    DiMember,
    DiSignature,
    DiVariable,
    DiLocation,
    DiMacroFile,
}

/// A line of a file. Line 0 means none.
#[derive(Clone, Copy)]
pub struct DiLine<'ctx> {
    pub file: DiFile<'ctx>,
    pub line: u32,
}

pub struct DiFunction<'a, 'ctx> {
    pub name: &'a str,
    pub declared: DiLine<'ctx>,
    pub signature: DiSignature<'ctx>,
    pub is_local: bool,
    pub is_artificial: bool,
    pub is_prototyped: bool,
    pub never_returns: bool,
}

/// A local variable or a parameter.
pub struct DiLocal<'a, 'ctx> {
    pub name: &'a str,
    pub declared: DiLine<'ctx>,
    pub ty: DiType<'ctx>,
    /// That of a parameter, counted from 1.
    pub number: Option<u32>,
    /// What the declaration asks for.
    pub align: Option<u64>,
    pub is_artificial: bool,
}

/// What a debug record gives.
pub enum Record {
    /// The variable's address, for all of its scope.
    Declare,
    /// Its value, from here on.
    Value,
}

/// Builds one compile unit. Dropping it finalises the unit, which must precede code generation.
pub struct DiBuilder<'a, 'ctx> {
    pub(super) raw: LLVMDIBuilderRef,
    pub(super) unit: LLVMMetadataRef,
    pub(super) context: &'ctx Context,
    is_optimised: bool,
    module: PhantomData<&'a Module<'ctx>>,
}

impl Drop for DiBuilder<'_, '_> {
    fn drop(&mut self) {
        unsafe {
            LLVMDIBuilderFinalize(self.raw);
            LLVMDisposeDIBuilder(self.raw);
        }
    }
}

/// A file's name and folder as bytes, and its MD5 in hexadecimal.
pub struct DiPath<'a> {
    pub name: &'a [u8],
    pub folder: &'a [u8],
    pub md5: Option<&'a str>,
}

impl<'a, 'ctx> DiBuilder<'a, 'ctx> {
    pub fn new(
        (context, module): (&'ctx Context, &'a Module<'ctx>),
        path: &DiPath,
        producer: &str,
        is_optimised: bool,
        line_tables_only: bool,
    ) -> Self {
        use LLVMDWARFEmissionKind::*;
        let raw = unsafe { LLVMCreateDIBuilder(module.as_mut_ptr()) };
        let mut this = Self { raw, unit: null_mut(), context, is_optimised, module: PhantomData };
        let kind = if line_tables_only {
            LLVMDWARFEmissionKindLineTablesOnly
        } else {
            LLVMDWARFEmissionKindFull
        };
        // Told that Kaleidoscope is C, both debuggers evaluate its expressions and calls rightly.
        let language = LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageC;
        let (file, text, none) = (this.file(path).raw(), producer.as_ptr().cast(), c"".as_ptr());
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

    pub fn file(&self, &DiPath { name, folder, md5 }: &DiPath) -> DiFile<'ctx> {
        let (name_text, folder_text) = (name.as_ptr().cast(), folder.as_ptr().cast());
        DiFile::new(match md5 {
            None => unsafe {
                LLVMDIBuilderCreateFile(self.raw, name_text, name.len(), folder_text, folder.len())
            },
            Some(md5) => unsafe {
                let (kind, digest) = (LLVMChecksumKind::CSK_MD5, md5.as_ptr().cast());
                LLVMDIBuilderCreateFileWithChecksum(
                    self.raw,
                    name_text,
                    name.len(),
                    folder_text,
                    folder.len(),
                    kind,
                    digest,
                    md5.len(),
                    null(),
                    0,
                )
            },
        })
    }

    /// Describes `function`. It gets no linkage name, so debuggers show `name` whatever its symbol.
    pub fn subprogram(
        &self,
        function: FunctionValue<'ctx>,
        about: &DiFunction<'_, 'ctx>,
    ) -> DiScope<'ctx> {
        let &DiFunction {
            name,
            declared: DiLine { file, line },
            signature,
            is_local,
            is_artificial,
            is_prototyped,
            never_returns,
        } = about;
        let flags = flag(LLVMDIFlagPrototyped, is_prototyped)
            | flag(LLVMDIFlagArtificial, is_artificial)
            | flag(LLVMDIFlagNoReturn, never_returns);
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
                signature.raw(),
                is_local.into(),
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
        at: DiLine<'ctx>,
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

    pub fn variable(&self, scope: DiScope<'ctx>, local: &DiLocal<'_, 'ctx>) -> DiVariable<'ctx> {
        let &DiLocal { name, declared: at, ty, number, align, is_artificial } = local;
        let (scope, text, file) = (scope.raw(), name.as_ptr().cast(), at.file.raw());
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

    /// Says what applying `expression` to the address `slot` gives for `variable`.
    pub fn record(
        &self,
        kind: Record,
        variable: DiVariable<'ctx>,
        (slot, expression): (PointerValue<'ctx>, &[gimli::DwOp]),
        location: DiLocation<'ctx>,
        block: BasicBlock<'ctx>,
    ) {
        let mut operations: Vec<u64> =
            expression.iter().map(|operation| operation.0.into()).collect();
        let insert = match kind {
            Record::Declare => LLVMDIBuilderInsertDeclareRecordAtEnd,
            Record::Value => LLVMDIBuilderInsertDbgValueRecordAtEnd,
        };
        unsafe {
            let expression =
                LLVMDIBuilderCreateExpression(self.raw, operations.as_mut_ptr(), operations.len());
            insert(
                self.raw,
                slot.as_value_ref(),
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
        (name, at): (&str, DiLine<'ctx>),
        location: DiLocation<'ctx>,
        block: BasicBlock<'ctx>,
    ) {
        unsafe {
            // gdb would list a label that has lost its address among the locals.
            let (text, keep) = (name.as_ptr().cast(), false.into());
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
