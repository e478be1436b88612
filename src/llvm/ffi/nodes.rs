//! Reads the scopes and variables of finished debug information, and takes variables out of it.
//!
//! LLVM's C API has no getter for most of their fields. Each is an operand with a fixed index.

use std::marker::PhantomData;
use std::ptr::null_mut;

use inkwell::llvm_sys::core;
use inkwell::llvm_sys::debuginfo::{self, LLVMMetadataKind};
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMMetadataRef, LLVMValueRef};
use inkwell::values::{AsValueRef, GlobalValue, InstructionValue};

use super::Expression;

const BLOCK_PARENT: usize = 1;
const SUBPROGRAM_RETAINED_NODES: usize = 7;
const VARIABLE_NAME: usize = 1;

/// A metadata node, which lives as long as its context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node<'ctx> {
    raw: LLVMMetadataRef,
    context: LLVMContextRef,
    lifetime: PhantomData<&'ctx ()>,
}

/// A subprogram or a lexical block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeNode<'ctx>(Node<'ctx>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VariableNode<'ctx>(Node<'ctx>);

/// Equal names are one node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NameNode<'ctx>(Node<'ctx>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocationNode<'ctx>(Node<'ctx>);

impl Node<'_> {
    fn of(value: LLVMValueRef, raw: LLVMMetadataRef) -> Option<Self> {
        let context = unsafe { core::LLVMGetTypeContext(core::LLVMTypeOf(value)) };
        (!raw.is_null()).then_some(Self { raw, context, lifetime: PhantomData })
    }

    fn beside(self, raw: LLVMMetadataRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self { raw, ..self })
    }

    fn kind(self) -> LLVMMetadataKind {
        unsafe { debuginfo::LLVMGetMetadataKind(self.raw) }
    }

    fn is_local_variable(self) -> bool {
        matches!(self.kind(), LLVMMetadataKind::LLVMDILocalVariableMetadataKind)
    }

    fn as_value(self) -> LLVMValueRef {
        unsafe { core::LLVMMetadataAsValue(self.context, self.raw) }
    }

    fn operands(self) -> Vec<Option<Self>> {
        let node = self.as_value();
        let mut values = vec![null_mut(); unsafe { core::LLVMGetMDNodeNumOperands(node) } as usize];
        unsafe { core::LLVMGetMDNodeOperands(node, values.as_mut_ptr()) };
        let wrap = |value: LLVMValueRef| {
            self.beside((!value.is_null()).then(|| unsafe { core::LLVMValueAsMetadata(value) })?)
        };
        values.into_iter().map(wrap).collect()
    }

    fn operand(self, index: usize) -> Option<Self> {
        *self.operands().get(index)?
    }
}

impl<'ctx> LocationNode<'ctx> {
    pub fn of(instruction: InstructionValue<'ctx>) -> Option<Self> {
        let value = instruction.as_value_ref();
        Self::from_raw(value, unsafe { debuginfo::LLVMInstructionGetDebugLoc(value) })
    }

    /// `neighbour` is any value of the same context.
    pub(super) fn from_raw(neighbour: LLVMValueRef, raw: LLVMMetadataRef) -> Option<Self> {
        Node::of(neighbour, raw).map(Self)
    }

    pub fn scope(self) -> ScopeNode<'ctx> {
        let raw = unsafe { debuginfo::LLVMDILocationGetScope(self.0.raw) };
        ScopeNode(Node { raw, ..self.0 })
    }

    /// The call that it was inlined for. Each inlined copy of a function has its own.
    pub fn inlined_at(self) -> Option<Self> {
        self.0.beside(unsafe { debuginfo::LLVMDILocationGetInlinedAt(self.0.raw) }).map(Self)
    }
}

impl<'ctx> ScopeNode<'ctx> {
    pub fn is_subprogram(self) -> bool {
        matches!(self.0.kind(), LLVMMetadataKind::LLVMDISubprogramMetadataKind)
    }

    /// `None` for a subprogram.
    pub fn parent(self) -> Option<Self> {
        if self.is_subprogram() { None } else { self.0.operand(BLOCK_PARENT).map(Self) }
    }

    /// Those that a subprogram lists whether or not they have a value.
    pub fn variables(self) -> Vec<VariableNode<'ctx>> {
        self.retained().filter(|node| node.is_local_variable()).map(VariableNode).collect()
    }

    /// Takes from a subprogram's list the variables that are not `wanted`.
    pub fn retain_variables(self, wanted: impl Fn(VariableNode<'ctx>) -> bool) {
        let stays = |&node: &Node<'ctx>| !node.is_local_variable() || wanted(VariableNode(node));
        let mut kept: Vec<_> = self.retained().filter(stays).map(|node| node.raw).collect();
        unsafe {
            let list = core::LLVMMDNodeInContext2(self.0.context, kept.as_mut_ptr(), kept.len());
            let index = SUBPROGRAM_RETAINED_NODES as u32;
            core::LLVMReplaceMDNodeOperandWith(self.0.as_value(), index, list);
        }
    }

    fn retained(self) -> impl Iterator<Item = Node<'ctx>> {
        assert!(self.is_subprogram(), "only a subprogram has the list");
        self.0.operand(SUBPROGRAM_RETAINED_NODES).into_iter().flat_map(Node::operands).flatten()
    }
}

impl<'ctx> VariableNode<'ctx> {
    /// `neighbour` is any value of the same context.
    pub(super) fn from_raw(neighbour: LLVMValueRef, raw: LLVMMetadataRef) -> Self {
        Self(Node::of(neighbour, raw).expect("a description has a variable"))
    }

    pub fn name(self) -> Option<NameNode<'ctx>> {
        self.0.operand(VARIABLE_NAME).map(NameNode)
    }

    pub fn scope(self) -> ScopeNode<'ctx> {
        let raw = unsafe { debuginfo::LLVMDIVariableGetScope(self.0.raw) };
        ScopeNode(Node { raw, ..self.0 })
    }
}

/// That a global holds a variable, or the part of it that the expression names.
#[derive(Clone, Copy)]
pub struct GlobalDescription<'ctx> {
    pub variable: VariableNode<'ctx>,
    pub expression: Expression<'ctx>,
}

fn debug_kind(global: LLVMValueRef) -> u32 {
    let name = c"dbg";
    unsafe {
        let context = core::LLVMGetTypeContext(core::LLVMTypeOf(global));
        core::LLVMGetMDKindIDInContext(context, name.as_ptr(), name.count_bytes() as u32)
    }
}

/// Those of a global variable.
pub fn descriptions(global: GlobalValue) -> Vec<GlobalDescription> {
    let value = global.as_value_ref();
    let kind = debug_kind(value);
    let mut count = 0;
    unsafe {
        let entries = core::LLVMGlobalCopyAllMetadata(value, &mut count);
        let describe = |index| {
            let pair = core::LLVMValueMetadataEntriesGetMetadata(entries, index);
            let variable = debuginfo::LLVMDIGlobalVariableExpressionGetVariable(pair);
            let expression = debuginfo::LLVMDIGlobalVariableExpressionGetExpression(pair);
            GlobalDescription {
                variable: VariableNode::from_raw(value, variable),
                expression: Expression::from_raw(expression),
            }
        };
        let is_debug = |&index: &u32| core::LLVMValueMetadataEntriesGetKind(entries, index) == kind;
        let found = (0..count as u32).filter(is_debug).map(describe).collect();
        core::LLVMDisposeValueMetadataEntries(entries);
        found
    }
}

/// The variables that `global` was said to hold are still listed, with no location.
pub fn erase_descriptions(global: GlobalValue) {
    let value = global.as_value_ref();
    unsafe { core::LLVMGlobalEraseMetadata(value, debug_kind(value)) }
}
