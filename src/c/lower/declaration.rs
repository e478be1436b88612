//! What a declaration does when it is reached, and what leaving its scope does.

use super::place::{Location, Object};
use super::*;
use crate::c::typed::{InitialId, InitialPart, RegionKind, VariableArray};
use crate::c::types::Qualifiers;
use crate::ir::{GlobalId, Intrinsic};

/// The stack's own alignment on every target.
const STACK_ALIGN: u64 = 16;

impl Lowerer<'_> {
    /// Opens a scope from the end of a declarator to the end of its block.
    fn open_scope(&mut self, declarator: Span) {
        // What follows a macro's use is not in the scope of what the macro declares in a block.
        let start =
            if declarator.end < self.enclosing.end { declarator.end } else { declarator.start };
        let span = Span { start, ..declarator }.to(self.enclosing);
        self.scope = self.builder.new_scope(self.scope, span);
    }

    /// Makes a variable visible from here on.
    pub(super) fn reveal(&mut self, local: LocalId, declarator: Span) {
        let Some(name) = self.tree.locals[local].name else { return };
        self.open_scope(declarator);
        let variable = ir::Variable {
            name: self.names[name.name].to_owned(),
            span: name.span,
            scope: self.scope,
        };
        self.builder.local_mut(local).variable = Some(variable);
    }

    pub(super) fn reveal_static(&mut self, global: GlobalId, declarator: Span) {
        self.open_scope(declarator);
        if let Some(variable) = &mut self.output.globals[global].variable {
            variable.owner = Some((self.function, self.scope));
        }
    }

    /// Gives a local its first value, which is never an atomic access.
    pub(super) fn bind(&mut self, local: LocalId, value: Operand, span: Span) {
        let ty = self.tree.locals[local].ty;
        let is_volatile = self.types.qualifiers(ty).has(Qualifiers::VOLATILE);
        let access = Access { is_volatile, ..Access::PLAIN };
        self.write(Object { location: Location::Local(local), ty, access, span }, value, span);
    }

    pub(super) fn initialize(&mut self, local: LocalId, initial: InitialId, span: Span) {
        let initial = &self.tree.initials[initial];
        let ty = self.tree.locals[local].ty;
        initial.preparations.iter().for_each(|&preparation| self.discard(preparation));
        if self.types.class(ty).is_simple() {
            let value = initial.parts.first().map_or(self.zero(ty), |part| self.value(part.value));
            return self.bind(local, value, span);
        }
        let layout = self.layout(ty);
        let start = self.emit(span, Scalar::Pointer, Op::AddressOf(local));
        if initial.needs_zeroing {
            self.effect(span, Op::Zero { to: start, layout });
        }
        for &InitialPart { offset, bits, value } in &initial.parts {
            let Node { ty, span, .. } = self.tree.nodes[value];
            let value = self.value(value);
            let address = self.displace(start, offset as i64, span);
            let location =
                bits.map_or(Location::At(address), |bits| Location::Field(address, bits));
            let align = self.layout(ty).align;
            let access = Access {
                is_unaligned: layout.align < align || offset % align != 0,
                ..Access::PLAIN
            };
            self.write(Object { location, ty, access, span }, value, span);
        }
    }

    pub(super) fn allocate_array(&mut self, array: VariableArray) {
        let VariableArray { local, size, mark, zeroing, span } = array;
        let declared = self.tree.locals[local];
        let align = declared.align.or(self.types.align(declared.ty)).unwrap_or(1).max(STACK_ALIGN);
        let size = self.value(size);
        let top = self.emit(span, Scalar::Pointer, Op::Intrinsic(Intrinsic::SaveStack, [].into()));
        self.effect(span, Op::Store(Place::Local(mark), top));
        let allocate = Intrinsic::Allocate { align: align as u32 };
        let start = self.emit(span, Scalar::Pointer, Op::Intrinsic(allocate, [size].into()));
        self.effect(span, Op::Store(Place::Local(local), start));
        zeroing.into_iter().for_each(|zeroing| self.discard(zeroing));
    }

    /// Whether going to the region `to` calls a cleanup function.
    pub(super) fn has_cleanups(&self, to: Option<RegionId>) -> bool {
        self.tree
            .regions_left(self.region, to)
            .any(|region| matches!(region.kind, RegionKind::Cleanup(_)))
    }

    /// Does what leaving each region on the way to `to` asks for.
    pub(super) fn unwind(&mut self, to: Option<RegionId>, origin: Origin) {
        for region in self.tree.regions_left(self.region, to) {
            self.with_origin(origin, |this| match region.kind {
                RegionKind::Cleanup(call) => this.discard(call),
                RegionKind::VariableArray(mark) => {
                    let top = this.emit(region.span, Scalar::Pointer, Op::Load(Place::Local(mark)));
                    this.effect(region.span, Op::Intrinsic(Intrinsic::RestoreStack, [top].into()));
                }
                RegionKind::VariableType | RegionKind::StatementExpression => {}
            });
        }
    }
}
