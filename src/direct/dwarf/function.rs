//! Describes one function: its subprogram, lexical blocks, variables and labels.

use gimli::write::{AttributeValue, Expression, UnitEntryId};

use super::CompileUnit;
use super::entries::Global;
use super::sections::Start;
use crate::backend::describe::variables::{self, Variable};
use crate::backend::describe::{LexicalBlockId, LexicalBlocks, Name};
use crate::backend::locations::scopes::around_every_stop;
use crate::direct::function::{Code, Home};
use crate::ir::{Body, FunctionId, GlobalId, LocalId, ScopeId};
use crate::support::Table;

/// A variable in the frame.
struct Slotted<'a> {
    variable: Variable<'a>,
    local: LocalId,
    /// Set if a type already refers to it.
    entry: Option<UnitEntryId>,
}

struct FunctionWriter<'u, 'a> {
    unit: &'u mut CompileUnit<'a>,
    body: &'a Body,
    code: &'u Code,
    start: Start,
    blocks: LexicalBlocks,
    /// The code of each block, with that of the blocks in it: each piece's start and size.
    pieces: Table<LexicalBlockId, Vec<(Start, u64)>>,
    /// A block that declares nothing has no entry.
    entries: Table<LexicalBlockId, Option<UnitEntryId>>,
}

pub fn describe(
    unit: &mut CompileUnit,
    id: FunctionId,
    start: Start,
    code: &Code,
    statics: &[(GlobalId, Global)],
) {
    let job = unit.job;
    let function = &job.module.functions[id];
    let body = function.body.as_ref().expect("only definitions are described");
    let subprogram = subprogram(unit, id, start, code);
    if !unit.describes_variables() {
        return;
    }
    let blocks = LexicalBlocks::new(job, id, body);
    let pieces = pieces(&blocks, start, code);
    let mut entries = blocks.openings.map(|_| None);
    entries[LexicalBlockId::FUNCTION] = Some(subprogram);
    let mut writer = FunctionWriter { unit, body, code, start, blocks, pieces, entries };

    let mut slotted = writer.variables(id);
    // Parameters come first, in order, and before any block.
    slotted.sort_by_key(|it| it.variable.number.unwrap_or(u32::MAX));
    let (parameters, locals) =
        slotted.split_at(slotted.partition_point(|it| it.variable.number.is_some()));
    let statics = writer.statics(statics);
    writer.unit.enter_function(id, subprogram);
    parameters.iter().for_each(|parameter| writer.slotted(parameter));
    if function.signature.variadic {
        writer.unit.writer.add(Some(subprogram), gimli::DW_TAG_unspecified_parameters);
    }
    let scopes = locals.iter().map(|it| it.variable.scope).chain(statics.iter().map(|it| it.0));
    writer.open_blocks(scopes.chain(body.labels.iter().map(|label| label.scope)));
    locals.iter().for_each(|local| writer.slotted(local));
    for (scope, id, address) in statics {
        if let Some(block) = writer.entry_of(scope) {
            writer.unit.global(Some(block), &job.module.globals[id], address);
        }
    }
    writer.labels();
}

fn subprogram(unit: &mut CompileUnit, id: FunctionId, start: Start, code: &Code) -> UnitEntryId {
    let about = unit.subprogram(&unit.job.module.functions[id]);
    let mut frame_base = Expression::new();
    frame_base.op_reg(gimli::X86_64::RBP);
    let id = unit
        .writer
        .add(None, gimli::DW_TAG_subprogram)
        .named(&about.name)
        .of_type(about.prototype.and_then(|prototype| prototype.result))
        .set(gimli::DW_AT_frame_base, AttributeValue::Exprloc(frame_base))
        .flag(gimli::DW_AT_prototyped, about.is_prototyped)
        .flag(gimli::DW_AT_external, !about.is_local)
        .flag(gimli::DW_AT_artificial, about.is_artificial)
        .flag(gimli::DW_AT_noreturn, about.never_returns)
        .id();
    unit.writer.set_code(id, &[(start, code.text.bytes.len() as u64)]);
    id
}

/// Follows the rows, and notes where each block is entered and left.
fn pieces(
    blocks: &LexicalBlocks,
    start: Start,
    code: &Code,
) -> Table<LexicalBlockId, Vec<(Start, u64)>> {
    let mut pieces: Table<_, Vec<(Start, u64)>> = blocks.openings.map(|_| Vec::new());
    let parent = |block| blocks.openings[block].expect("it is not the function").parent;
    let rows = code.rows.iter().map(|row| (row.offset, blocks.of_scope[row.scope]));
    let end = (code.text.bytes.len() as u32, LexicalBlockId::FUNCTION);
    let mut rows = rows.chain([end]).peekable();
    let mut current = LexicalBlockId::FUNCTION;
    while let Some((offset, mut entered)) = rows.next() {
        // A row that covers no code must not cut a block in two.
        if rows.peek().is_some_and(|&(next, _)| next == offset) {
            continue;
        }
        let here = Start { offset: start.offset + u64::from(offset), ..start };
        let mut left = std::mem::replace(&mut current, entered);
        // Of two blocks, the one with the greater id is not around the other.
        while left != entered {
            if left > entered {
                let (from, size) = pieces[left].last_mut().expect("it has been entered");
                *size = here.offset - from.offset;
                left = parent(left);
            } else {
                pieces[entered].push((here, 0));
                entered = parent(entered);
            }
        }
    }
    pieces
}

impl<'a> FunctionWriter<'_, 'a> {
    fn has_code(&self, block: LexicalBlockId) -> bool {
        block == LexicalBlockId::FUNCTION || !self.pieces[block].is_empty()
    }

    fn entry_of(&self, scope: ScopeId) -> Option<UnitEntryId> {
        self.entries[self.blocks.of_scope[scope]]
    }

    /// The lengths of arrays get their ids here, since the arrays' types refer to them.
    fn variables(&mut self, id: FunctionId) -> Vec<Slotted<'a>> {
        let module = self.unit.job.module;
        let function = &module.functions[id];
        let body = self.body;
        let mut slotted = Vec::with_capacity(body.locals.len());
        for about in variables::lengths(module, function, body) {
            let is_visible = self.has_code(self.blocks.of_scope[about.variable.scope]);
            let entry = about.length.filter(|_| is_visible).map(|length| {
                let entry = self.unit.writer.reserve();
                self.unit.note_length(length, entry);
                entry
            });
            slotted.push(Slotted { variable: about.variable, local: about.local, entry });
        }
        for local in body.locals.ids() {
            let variable = Variable::of_local(function, body, local);
            slotted.extend(variable.map(|variable| Slotted { variable, local, entry: None }));
        }
        slotted
    }

    /// Each with the scope that it is described in. One that every stop point sees goes in the
    /// function itself, where a debugger also finds it from outside.
    fn statics(&self, statics: &[(GlobalId, Global)]) -> Vec<(ScopeId, GlobalId, Global)> {
        let covers_all = std::cell::LazyCell::new(|| around_every_stop(self.body));
        let place = |&(id, address): &(GlobalId, Global)| {
            let (_, scope) = self.unit.job.module.globals[id].variable.as_ref()?.owner?;
            Some((if covers_all[scope] { ScopeId::FUNCTION } else { scope }, id, address))
        };
        statics.iter().filter_map(place).collect()
    }

    /// Gives an entry to each block that has code and declares one of `scopes`.
    fn open_blocks(&mut self, scopes: impl Iterator<Item = ScopeId>) {
        let mut declares = self.blocks.openings.map(|_| false);
        for scope in scopes {
            declares[self.blocks.of_scope[scope]] = true;
            self.blocks.summaries[scope].into_iter().for_each(|summary| declares[summary] = true);
        }
        // For each block, the nearest entry: its own, or one around it.
        let mut nearest = self.entries.clone();
        for (block, opening) in self.blocks.openings.iter() {
            let Some(opening) = opening else { continue };
            if declares[block] && self.has_code(block) {
                let writer = &mut self.unit.writer;
                let entry = writer.add(nearest[opening.parent], gimli::DW_TAG_lexical_block).id();
                writer.set_code(entry, &self.pieces[block]);
                self.entries[block] = Some(entry);
            }
            nearest[block] = self.entries[block].or(nearest[opening.parent]);
        }
    }

    fn slotted(&mut self, Slotted { variable, local, entry }: &Slotted) {
        let summary = self.blocks.summaries[variable.scope].and_then(|block| self.entries[block]);
        let mut entry = *entry;
        for block in self.entry_of(variable.scope).into_iter().chain(summary) {
            let Some(about) = self.unit.local(variable) else { return };
            let tag = match about.number {
                Some(_) => gimli::DW_TAG_formal_parameter,
                None => gimli::DW_TAG_variable,
            };
            let location = self.location(*local);
            let writer = &mut self.unit.writer;
            let id = entry.take().unwrap_or_else(|| writer.reserve());
            writer
                .add_reserved(id, block, tag)
                .named(&about.name)
                .of_type(Some(about.ty))
                .set(gimli::DW_AT_location, AttributeValue::Exprloc(location))
                .number(gimli::DW_AT_alignment, about.align)
                .flag(gimli::DW_AT_artificial, about.is_artificial);
        }
    }

    fn location(&self, local: LocalId) -> Expression {
        let mut location = Expression::new();
        let home = self.code.homes[local];
        let (Home::At(offset) | Home::Behind(offset)) = home;
        location.op_fbreg(offset.into());
        if let Home::Behind(_) = home {
            location.op_deref();
        }
        if self.unit.job.module.types.is_variable(self.body.locals[local].ty) {
            location.op_deref();
        }
        location
    }

    fn labels(&mut self) {
        for label in &self.body.labels {
            let Some(offset) = self.code.blocks[label.block] else { continue };
            let Some(block) = self.entry_of(label.scope) else { continue };
            let name = Name { name: &label.name, at: self.unit.line(Some(label.span)) };
            let address = AttributeValue::Address(self.start.plus(offset));
            let mut entry = self.unit.writer.add(Some(block), gimli::DW_TAG_label);
            entry.named(&name).set(gimli::DW_AT_low_pc, address);
        }
    }
}
