//! `DIBuilder`: files, types and global variables.

use std::ptr::{null, null_mut};

use inkwell::llvm_sys::core;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::LLVMMetadataRef;
use inkwell::values::{AsValueRef, GlobalValue};

use super::debug::{DiBuilder, DiFile, DiScope, DiType, DiVariable, align_in_bits};
use crate::backend::describe::*;

fn raw_or_unit(owner: Option<DiScope>) -> LLVMMetadataRef {
    owner.map_or(null_mut(), DiScope::raw)
}

fn raw_or_void(ty: Option<DiType>) -> LLVMMetadataRef {
    ty.map_or(null_mut(), DiType::raw)
}

impl<'ctx> Writer for DiBuilder<'_, 'ctx> {
    type File = DiFile<'ctx>;
    type Scope = DiScope<'ctx>;
    type Type = DiType<'ctx>;
    type Variable = DiVariable<'ctx>;
    type Symbol = GlobalValue<'ctx>;

    fn file(&mut self, file: &RecordedFile) -> DiFile<'ctx> {
        let RecordedFile { name, folder, .. } = file;
        let name_text = name.as_ptr().cast();
        let folder_text = folder.as_ptr().cast();
        DiFile::new(match file.md5_digits() {
            None => unsafe {
                LLVMDIBuilderCreateFile(self.raw, name_text, name.len(), folder_text, folder.len())
            },
            Some(md5) => unsafe {
                LLVMDIBuilderCreateFileWithChecksum(
                    self.raw,
                    name_text,
                    name.len(),
                    folder_text,
                    folder.len(),
                    LLVMChecksumKind::CSK_MD5,
                    md5.as_ptr().cast(),
                    md5.len(),
                    null(),
                    0,
                )
            },
        })
    }

    fn base_type(&mut self, name: &str, size: u64, encoding: gimli::DwAte) -> DiType<'ctx> {
        DiType::new(unsafe {
            LLVMDIBuilderCreateBasicType(
                self.raw,
                name.as_ptr().cast(),
                name.len(),
                size * 8,
                encoding.0.into(),
                LLVMDIFlagZero,
            )
        })
    }

    fn derived_type(&mut self, tag: gimli::DwTag, target: Option<DiType<'ctx>>) -> DiType<'ctx> {
        let target = raw_or_void(target);
        DiType::new(unsafe {
            match tag {
                gimli::DW_TAG_pointer_type => {
                    LLVMDIBuilderCreatePointerType(self.raw, target, 64, 0, 0, null(), 0)
                }
                gimli::DW_TAG_reference_type => {
                    LLVMDIBuilderCreateReferenceType(self.raw, tag.0.into(), target)
                }
                _ => LLVMDIBuilderCreateQualifiedType(self.raw, tag.0.into(), target),
            }
        })
    }

    fn typedef(&mut self, typedef: Typedef<Self>) -> DiType<'ctx> {
        /// Its place in `DIDerivedType`. It is null in a typedef.
        const SIZE: u32 = 3;
        let Name { name, at } = typedef.name;
        unsafe {
            let described = LLVMDIBuilderCreateTypedef(
                self.raw,
                raw_or_void(typedef.target),
                name.as_ptr().cast(),
                name.len(),
                at.file.raw(),
                at.line,
                raw_or_unit(typedef.owner),
                align_in_bits(typedef.align),
            );
            // The C API cannot ask for a distinct node, but one that has referred to itself is one.
            if typedef.is_distinct {
                let node = core::LLVMMetadataAsValue(self.context.raw(), described);
                core::LLVMReplaceMDNodeOperandWith(node, SIZE, described);
                core::LLVMReplaceMDNodeOperandWith(node, SIZE, null_mut());
            }
            DiType::new(described)
        }
    }

    fn vector_type(&mut self, element: Option<DiType<'ctx>>, length: u64, size: u64) -> Self::Type {
        let mut range = self.subrange(&Dimension::Fixed(length));
        let element = raw_or_void(element);
        DiType::new(unsafe {
            LLVMDIBuilderCreateVectorType(self.raw, size * 8, 0, element, &mut range, 1)
        })
    }

    fn array_type(
        &mut self,
        element: Option<DiType<'ctx>>,
        dimensions: &[Dimension<Self>],
        size: u64,
    ) -> DiType<'ctx> {
        let mut ranges: Vec<_> = dimensions.iter().map(|it| self.subrange(it)).collect();
        let element = raw_or_void(element);
        let rank = ranges.len() as u32;
        DiType::new(unsafe {
            LLVMDIBuilderCreateArrayType(self.raw, size * 8, 0, element, ranges.as_mut_ptr(), rank)
        })
    }

    fn function_type(&mut self, prototype: &Prototype<Self>) -> DiType<'ctx> {
        DiType::new(self.subroutine_type(Some(prototype)))
    }

    fn enum_type(&mut self, heading: &Heading<Self>, values: EnumValues<Self>) -> DiType<'ctx> {
        let describe = |(name, value): &(String, i64)| unsafe {
            LLVMDIBuilderCreateEnumerator(
                self.raw,
                name.as_ptr().cast(),
                name.len(),
                *value,
                values.is_unsigned.into(),
            )
        };
        let mut nodes: Vec<_> = values.enumerators.iter().map(describe).collect();
        let Name { name, at } = &heading.name;
        DiType::new(unsafe {
            LLVMDIBuilderCreateEnumerationType(
                self.raw,
                raw_or_unit(heading.owner),
                name.as_ptr().cast(),
                name.len(),
                at.file.raw(),
                at.line,
                values.size * 8,
                0,
                nodes.as_mut_ptr(),
                nodes.len() as u32,
                raw_or_void(values.underlying),
            )
        })
    }

    fn incomplete_type(&mut self, heading: &Heading<Self>) -> DiType<'ctx> {
        let Name { name, at } = &heading.name;
        DiType::new(unsafe {
            LLVMDIBuilderCreateForwardDecl(
                self.raw,
                heading.tag.0.into(),
                name.as_ptr().cast(),
                name.len(),
                raw_or_unit(heading.owner),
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

    fn begin_struct(&mut self, heading: &Heading<Self>) -> PendingStruct<Self> {
        let Name { name, at } = &heading.name;
        let pending = unsafe {
            LLVMDIBuilderCreateReplaceableCompositeType(
                self.raw,
                heading.tag.0.into(),
                name.as_ptr().cast(),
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
        };
        PendingStruct { ty: DiType::new(pending), scope: DiScope::new(pending) }
    }

    fn finish_struct(
        &mut self,
        pending: PendingStruct<Self>,
        body: StructBody<Self>,
    ) -> Self::Type {
        let Name { name, at } = body.heading.name;
        let scope = raw_or_unit(body.heading.owner);
        let text = name.as_ptr().cast();
        let align = align_in_bits(body.align);
        let mut members: Vec<_> = body.members.iter().map(|it| self.member(it)).collect();
        let count = members.len() as u32;
        unsafe {
            let finished = if body.heading.tag == gimli::DW_TAG_union_type {
                LLVMDIBuilderCreateUnionType(
                    self.raw,
                    scope,
                    text,
                    name.len(),
                    at.file.raw(),
                    at.line,
                    body.size * 8,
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
                    body.size * 8,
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
            // This frees the pending node.
            LLVMMetadataReplaceAllUsesWith(pending.ty.raw(), finished);
            DiType::new(finished)
        }
    }

    fn retain(&mut self, ty: DiType<'ctx>) {
        self.retained.push(ty.raw());
    }

    fn global(&mut self, symbol: GlobalValue<'ctx>, variable: Global<Self>) -> DiVariable<'ctx> {
        let Name { name, at } = variable.name;
        let kind = self.context.get_kind_id("dbg");
        let mut route = match variable.route {
            Route::Direct => Vec::new(),
            Route::Offset(offset) => vec![gimli::DW_OP_plus_uconst.0.into(), offset],
            Route::Pointer => vec![gimli::DW_OP_deref.0.into()],
        };
        unsafe {
            let node = LLVMDIBuilderCreateGlobalVariableExpression(
                self.raw,
                variable.scope.map_or(self.unit, DiScope::raw),
                name.as_ptr().cast(),
                name.len(),
                null(),
                0,
                at.file.raw(),
                at.line,
                raw_or_void(variable.ty),
                variable.is_local.into(),
                LLVMDIBuilderCreateExpression(self.raw, route.as_mut_ptr(), route.len()),
                null_mut(),
                align_in_bits(variable.align),
            );
            core::LLVMGlobalAddMetadata(symbol.as_value_ref(), kind, node);
            DiVariable::new(LLVMDIGlobalVariableExpressionGetVariable(node))
        }
    }
}

impl DiBuilder<'_, '_> {
    fn subrange(&self, dimension: &Dimension<Self>) -> LLVMMetadataRef {
        /// Its place in `DISubrange`.
        const COUNT: u32 = 0;
        const UNKNOWN: i64 = -1;
        /// No other subrange has this count, so the node that gets it is shared with none.
        const PLACEHOLDER: i64 = -2;
        let with_count = |count| unsafe { LLVMDIBuilderGetOrCreateSubrange(self.raw, 0, count) };
        match *dimension {
            Dimension::Unknown => with_count(UNKNOWN),
            Dimension::Fixed(length) => with_count(length as i64),
            // The C API takes only a number, so the variable is put in afterwards.
            Dimension::Variable(variable) => unsafe {
                let range = with_count(PLACEHOLDER);
                let node = core::LLVMMetadataAsValue(self.context.raw(), range);
                core::LLVMReplaceMDNodeOperandWith(node, COUNT, variable.raw());
                range
            },
        }
    }

    fn member(&self, member: &Member<Self>) -> LLVMMetadataRef {
        let Name { name, at } = &member.name;
        match &member.bits {
            None => unsafe {
                LLVMDIBuilderCreateMemberType(
                    self.raw,
                    null_mut(),
                    name.as_ptr().cast(),
                    name.len(),
                    at.file.raw(),
                    at.line,
                    member.size * 8,
                    0,
                    member.offset * 8,
                    LLVMDIFlagZero,
                    raw_or_void(member.ty),
                )
            },
            Some(bits) => unsafe {
                LLVMDIBuilderCreateBitFieldMemberType(
                    self.raw,
                    null_mut(),
                    name.as_ptr().cast(),
                    name.len(),
                    at.file.raw(),
                    at.line,
                    bits.end - bits.start,
                    bits.start,
                    member.offset * 8,
                    LLVMDIFlagZero,
                    raw_or_void(member.ty),
                )
            },
        }
    }

    /// LLVM lists the result and then the parameters. A last `void` stands for `...`, and `...`
    /// alone for the lack of a prototype.
    pub(super) fn subroutine_type(&self, prototype: Option<&Prototype<Self>>) -> LLVMMetadataRef {
        let mut types = Vec::new();
        if let Some(prototype) = prototype {
            types.push(raw_or_void(prototype.result));
            types.extend(prototype.parameters.iter().copied().map(raw_or_void));
            types.extend(prototype.is_variadic.then(null_mut));
        }
        let count = types.len() as u32;
        unsafe {
            let types = types.as_mut_ptr();
            LLVMDIBuilderCreateSubroutineType(self.raw, null_mut(), types, count, LLVMDIFlagZero)
        }
    }

    /// The C API has no `retainType`, so this sets the unit's list directly.
    pub(super) fn list_retained_types(&mut self) {
        /// Its place in `DICompileUnit`, after the file, three strings and the enums.
        const RETAINED_TYPES: u32 = 5;
        let types = &mut self.retained;
        if types.is_empty() {
            return;
        }
        unsafe {
            let list = LLVMDIBuilderGetOrCreateArray(self.raw, types.as_mut_ptr(), types.len());
            let unit = core::LLVMMetadataAsValue(self.context.raw(), self.unit);
            core::LLVMReplaceMDNodeOperandWith(unit, RETAINED_TYPES, list);
        }
    }
}
