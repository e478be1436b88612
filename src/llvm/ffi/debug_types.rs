//! `DIBuilder`: types and global variables. Sizes and offsets are in bytes; `None` is `void`.

use std::ptr::{null, null_mut};

use inkwell::llvm_sys::core;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::LLVMMetadataRef;
use inkwell::values::{AsValueRef, GlobalValue};

use super::debug::{
    DiBuilder, DiLine, DiMember, DiScope, DiSignature, DiType, DiVariable, align_in_bits,
};

/// A name, which may be empty, and where it is declared.
#[derive(Clone, Copy)]
pub struct DiName<'a, 'ctx> {
    pub name: &'a str,
    pub at: DiLine<'ctx>,
}

/// One dimension of an array.
#[derive(Clone, Copy)]
pub enum DiLength<'ctx> {
    Unknown,
    Fixed(u64),
    /// It is the value of this variable.
    Variable(DiVariable<'ctx>),
}

/// A variable that lives as long as the program.
#[derive(Clone, Copy)]
pub struct DiGlobal<'a, 'ctx> {
    pub name: DiName<'a, 'ctx>,
    pub ty: Option<DiType<'ctx>>,
    /// A function, for a `static` local.
    pub scope: Option<DiScope<'ctx>>,
    pub is_local: bool,
    pub align: Option<u64>,
    /// The DWARF operations that lead from the global's address to the variable's.
    pub path: &'a [u64],
}

/// A struct or a union, apart from its members.
#[derive(Clone, Copy)]
pub struct DiStruct<'a, 'ctx> {
    pub name: DiName<'a, 'ctx>,
    pub owner: Option<DiScope<'ctx>>,
    pub is_union: bool,
}

impl DiStruct<'_, '_> {
    pub fn tag(&self) -> gimli::DwTag {
        if self.is_union { gimli::DW_TAG_union_type } else { gimli::DW_TAG_structure_type }
    }
}

/// A struct whose members are not described yet, so that they can point to it.
pub struct DiPendingStruct<'ctx>(DiType<'ctx>);

impl<'ctx> DiPendingStruct<'ctx> {
    pub fn as_scope(&self) -> DiScope<'ctx> {
        DiScope::new(self.0.raw())
    }

    pub fn as_type(&self) -> DiType<'ctx> {
        self.0
    }
}

/// With no owner, a type belongs to the whole unit.
fn raw_or_unit(owner: Option<DiScope>) -> LLVMMetadataRef {
    owner.map_or(null_mut(), DiScope::raw)
}

fn raw_or_void(ty: Option<DiType>) -> LLVMMetadataRef {
    ty.map_or(null_mut(), DiType::raw)
}

impl<'ctx> DiBuilder<'_, 'ctx> {
    pub fn base_type(&self, name: &str, size: u64, encoding: gimli::DwAte) -> DiType<'ctx> {
        let (text, encoding) = (name.as_ptr().cast(), encoding.0.into());
        DiType::new(unsafe {
            LLVMDIBuilderCreateBasicType(
                self.raw,
                text,
                name.len(),
                size * 8,
                encoding,
                LLVMDIFlagZero,
            )
        })
    }

    pub fn pointer_type(&self, target: Option<DiType<'ctx>>) -> DiType<'ctx> {
        DiType::new(unsafe {
            LLVMDIBuilderCreatePointerType(self.raw, raw_or_void(target), 64, 0, 0, null(), 0)
        })
    }

    pub fn reference_type(&self, target: Option<DiType<'ctx>>) -> DiType<'ctx> {
        let tag = gimli::DW_TAG_reference_type.0.into();
        DiType::new(unsafe { LLVMDIBuilderCreateReferenceType(self.raw, tag, raw_or_void(target)) })
    }

    pub fn qualified_type(&self, tag: gimli::DwTag, target: Option<DiType<'ctx>>) -> DiType<'ctx> {
        let tag = tag.0.into();
        DiType::new(unsafe { LLVMDIBuilderCreateQualifiedType(self.raw, tag, raw_or_void(target)) })
    }

    pub fn typedef(
        &self,
        DiName { name, at }: DiName<'_, 'ctx>,
        owner: Option<DiScope<'ctx>>,
        target: Option<DiType<'ctx>>,
        align: Option<u64>,
    ) -> DiType<'ctx> {
        let (text, target) = (name.as_ptr().cast(), raw_or_void(target));
        DiType::new(unsafe {
            LLVMDIBuilderCreateTypedef(
                self.raw,
                target,
                text,
                name.len(),
                at.file.raw(),
                at.line,
                raw_or_unit(owner),
                align_in_bits(align),
            )
        })
    }

    /// A typedef that LLVM merges with no other, however alike they are.
    pub fn distinct_typedef(
        &self,
        name: DiName<'_, 'ctx>,
        owner: Option<DiScope<'ctx>>,
        target: Option<DiType<'ctx>>,
    ) -> DiType<'ctx> {
        /// Its place in `DIDerivedType`. It is null in a typedef.
        const SIZE: u32 = 3;
        let typedef = self.typedef(name, owner, target, None);
        // The C API cannot ask for a distinct node, but one that has once referred to itself is one.
        unsafe {
            let node = core::LLVMMetadataAsValue(self.context.raw(), typedef.raw());
            core::LLVMReplaceMDNodeOperandWith(node, SIZE, typedef.raw());
            core::LLVMReplaceMDNodeOperandWith(node, SIZE, null_mut());
        }
        typedef
    }

    pub fn vector_type(
        &self,
        element: Option<DiType<'ctx>>,
        length: u64,
        size: u64,
    ) -> DiType<'ctx> {
        let mut range = self.subrange(DiLength::Fixed(length));
        DiType::new(unsafe {
            LLVMDIBuilderCreateVectorType(
                self.raw,
                size * 8,
                0,
                raw_or_void(element),
                &mut range,
                1,
            )
        })
    }

    fn subrange(&self, length: DiLength<'ctx>) -> LLVMMetadataRef {
        /// Its place in `DISubrange`.
        const COUNT: u32 = 0;
        const UNKNOWN: i64 = -1;
        /// No other subrange has this count, so the node that gets it is shared with none.
        const PLACEHOLDER: i64 = -2;
        let with_count = |count| unsafe { LLVMDIBuilderGetOrCreateSubrange(self.raw, 0, count) };
        match length {
            DiLength::Unknown => with_count(UNKNOWN),
            DiLength::Fixed(length) => with_count(length as i64),
            // The C API takes only a number, so the variable is put in afterwards.
            DiLength::Variable(variable) => unsafe {
                let range = with_count(PLACEHOLDER);
                let node = core::LLVMMetadataAsValue(self.context.raw(), range);
                core::LLVMReplaceMDNodeOperandWith(node, COUNT, variable.raw());
                range
            },
        }
    }

    pub fn array_type(
        &self,
        element: Option<DiType<'ctx>>,
        lengths: &[DiLength<'ctx>],
        size: u64,
    ) -> DiType<'ctx> {
        let mut ranges: Vec<_> = lengths.iter().map(|&length| self.subrange(length)).collect();
        let (element, rank) = (raw_or_void(element), ranges.len() as u32);
        DiType::new(unsafe {
            LLVMDIBuilderCreateArrayType(self.raw, size * 8, 0, element, ranges.as_mut_ptr(), rank)
        })
    }

    pub fn enum_type(
        &self,
        DiName { name, at }: DiName<'_, 'ctx>,
        owner: Option<DiScope<'ctx>>,
        (underlying, size, is_unsigned): (Option<DiType<'ctx>>, u64, bool),
        enumerators: &[(String, i64)],
    ) -> DiType<'ctx> {
        let describe = |(name, value): &(String, i64)| unsafe {
            LLVMDIBuilderCreateEnumerator(
                self.raw,
                name.as_ptr().cast(),
                name.len(),
                *value,
                is_unsigned.into(),
            )
        };
        let mut nodes: Vec<_> = enumerators.iter().map(describe).collect();
        DiType::new(unsafe {
            LLVMDIBuilderCreateEnumerationType(
                self.raw,
                raw_or_unit(owner),
                name.as_ptr().cast(),
                name.len(),
                at.file.raw(),
                at.line,
                size * 8,
                0,
                nodes.as_mut_ptr(),
                nodes.len() as u32,
                raw_or_void(underlying),
            )
        })
    }

    /// A struct, a union or an enum that is only declared.
    pub fn incomplete_type(
        &self,
        tag: gimli::DwTag,
        DiName { name, at }: DiName<'_, 'ctx>,
        owner: Option<DiScope<'ctx>>,
    ) -> DiType<'ctx> {
        let (tag, text) = (tag.0.into(), name.as_ptr().cast());
        DiType::new(unsafe {
            LLVMDIBuilderCreateForwardDecl(
                self.raw,
                tag,
                text,
                name.len(),
                raw_or_unit(owner),
                at.file.raw(),
                at.line,
                0,
                0,
                0,
                null(),
                0,
            )
        })
    }

    /// Starts a struct. It must be passed to [`Self::finish_struct`].
    pub fn pending_struct(&self, about: DiStruct<'_, 'ctx>) -> DiPendingStruct<'ctx> {
        let DiName { name, at } = about.name;
        let tag = about.tag().0.into();
        let text = name.as_ptr().cast();
        DiPendingStruct(DiType::new(unsafe {
            LLVMDIBuilderCreateReplaceableCompositeType(
                self.raw,
                tag,
                text,
                name.len(),
                null_mut(),
                at.file.raw(),
                at.line,
                0,
                0,
                0,
                LLVMDIFlagFwdDecl,
                null(),
                0,
            )
        }))
    }

    pub fn member(
        &self,
        DiName { name, at }: DiName<'_, 'ctx>,
        ty: Option<DiType<'ctx>>,
        offset: u64,
        size: u64,
    ) -> DiMember<'ctx> {
        DiMember::new(unsafe {
            LLVMDIBuilderCreateMemberType(
                self.raw,
                null_mut(),
                name.as_ptr().cast(),
                name.len(),
                at.file.raw(),
                at.line,
                size * 8,
                0,
                offset * 8,
                LLVMDIFlagZero,
                raw_or_void(ty),
            )
        })
    }

    /// `bits` count from the start of the struct.
    pub fn bit_field(
        &self,
        DiName { name, at }: DiName<'_, 'ctx>,
        ty: Option<DiType<'ctx>>,
        bits: std::ops::Range<u64>,
    ) -> DiMember<'ctx> {
        DiMember::new(unsafe {
            LLVMDIBuilderCreateBitFieldMemberType(
                self.raw,
                null_mut(),
                name.as_ptr().cast(),
                name.len(),
                at.file.raw(),
                at.line,
                bits.end - bits.start,
                bits.start,
                bits.start / 8 * 8,
                LLVMDIFlagZero,
                raw_or_void(ty),
            )
        })
    }

    /// Puts the finished struct in the place of `pending`, which it frees: the caller must forget
    /// every handle that [`DiPendingStruct::as_type`] gave.
    pub fn finish_struct(
        &self,
        pending: DiPendingStruct<'ctx>,
        about: DiStruct<'_, 'ctx>,
        size: u64,
        align: Option<u64>,
        members: &[DiMember<'ctx>],
    ) -> DiType<'ctx> {
        let DiName { name, at } = about.name;
        let scope = raw_or_unit(about.owner);
        let text = name.as_ptr().cast();
        let align = align_in_bits(align);
        let count = members.len() as u32;
        let mut members: Vec<_> = members.iter().map(|member| member.raw()).collect();
        unsafe {
            let finished = if about.is_union {
                LLVMDIBuilderCreateUnionType(
                    self.raw,
                    scope,
                    text,
                    name.len(),
                    at.file.raw(),
                    at.line,
                    size * 8,
                    align,
                    LLVMDIFlagZero,
                    members.as_mut_ptr(),
                    count,
                    0,
                    null(),
                    0,
                )
            } else {
                LLVMDIBuilderCreateStructType(
                    self.raw,
                    scope,
                    text,
                    name.len(),
                    at.file.raw(),
                    at.line,
                    size * 8,
                    align,
                    LLVMDIFlagZero,
                    null_mut(),
                    members.as_mut_ptr(),
                    count,
                    0,
                    null_mut(),
                    null(),
                    0,
                )
            };
            LLVMMetadataReplaceAllUsesWith(pending.0.raw(), finished);
            DiType::new(finished)
        }
    }

    /// Has `types` written even if nothing refers to them. The C API has no `retainType`, so this
    /// sets the unit's list directly.
    pub fn retain_types(&self, types: &[DiType<'ctx>]) {
        /// Its place in `DICompileUnit`, after the file, three strings and the enums.
        const RETAINED_TYPES: u32 = 5;
        if types.is_empty() {
            return;
        }
        let mut types: Vec<_> = types.iter().map(|ty| ty.raw()).collect();
        unsafe {
            let list = LLVMDIBuilderGetOrCreateArray(self.raw, types.as_mut_ptr(), types.len());
            let unit = core::LLVMMetadataAsValue(self.context.raw(), self.unit);
            core::LLVMReplaceMDNodeOperandWith(unit, RETAINED_TYPES, list);
        }
    }

    /// The result, then the parameters; a last `None` after the result marks a variadic function.
    pub fn signature(&self, types: &[Option<DiType<'ctx>>]) -> DiSignature<'ctx> {
        let mut types: Vec<_> = types.iter().copied().map(raw_or_void).collect();
        let count = types.len() as u32;
        DiSignature::new(unsafe {
            LLVMDIBuilderCreateSubroutineType(
                self.raw,
                null_mut(),
                types.as_mut_ptr(),
                count,
                LLVMDIFlagZero,
            )
        })
    }

    /// The type of a function, for a pointer to point at.
    pub fn function_type(&self, signature: DiSignature<'ctx>) -> DiType<'ctx> {
        DiType::new(signature.raw())
    }

    /// Describes a variable that lies in `global`.
    pub fn global(&self, global: GlobalValue<'ctx>, about: DiGlobal<'_, 'ctx>) -> DiVariable<'ctx> {
        let DiName { name, at } = about.name;
        let kind = self.context.get_kind_id("dbg");
        let mut path = about.path.to_vec();
        unsafe {
            let expression = LLVMDIBuilderCreateExpression(self.raw, path.as_mut_ptr(), path.len());
            let node = LLVMDIBuilderCreateGlobalVariableExpression(
                self.raw,
                about.scope.map_or(self.unit, DiScope::raw),
                name.as_ptr().cast(),
                name.len(),
                null(),
                0,
                at.file.raw(),
                at.line,
                raw_or_void(about.ty),
                about.is_local.into(),
                expression,
                null_mut(),
                align_in_bits(about.align),
            );
            core::LLVMGlobalAddMetadata(global.as_value_ref(), kind, node);
            DiVariable::new(LLVMDIGlobalVariableExpressionGetVariable(node))
        }
    }
}
