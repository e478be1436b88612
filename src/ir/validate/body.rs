//! The rules for a body as a whole.

use std::cell::LazyCell;

use super::operation::Typing;
use super::{Rule, check_alignment, require};
use crate::ir::*;
use crate::support::{Id, Table};

pub fn check(module: &Module, id: FunctionId, body: &Body) -> Result<(), Rule> {
    let function = &module.functions[id];
    for (id, scope) in body.scopes.iter() {
        require(
            scope.parent.map_or(id == ScopeId::FUNCTION, |parent| parent < id),
            Rule::Scope(id),
        )?;
    }
    check_locals(&module.types, id, body)?;
    let parameters = &function.signature.parameters;
    let passed = parameters.iter().map(|&ty| module.types.scalar(ty).unwrap_or(Scalar::Pointer));
    let are_first = passed.eq(body.temps.values().copied().take(parameters.len()));
    require(are_first && parameters.len() <= body.locals.len(), Rule::Parameters)?;

    let has_stop =
        body.blocks[BlockId::ENTRY].operations.iter().any(|it| matches!(it.op, Op::Stop));
    let jumps = body.blocks.values().flat_map(|block| block.terminator.successors());
    let is_target = jumps.chain(body.landings.values().copied()).any(|it| it == BlockId::ENTRY);
    require((has_stop || function.span.is_none()) && !is_target, Rule::Entry)?;
    check_code(Typing::new(module, function, body), parameters.len(), body)
}

fn check_locals(types: &Types, function: FunctionId, body: &Body) -> Result<(), Rule> {
    let is_length = |(owner, length): (FunctionId, LocalId)| {
        owner == function && types.scalar(body.locals[length].ty) == Some(Scalar::I64)
    };
    body.locals.iter().try_for_each(|(id, local)| {
        check_alignment(local.align)?;
        let has_size = types.layout(local.ty).is_some() || types.is_variable(local.ty);
        require(has_size && types.lengths(local.ty).all(is_length), Rule::Local(id))
    })
}

fn check_code(typing: Typing, parameter_count: usize, body: &Body) -> Result<(), Rule> {
    // Most functions use each temp in the block that defines it.
    let dominators = LazyCell::new(|| Dominators::new(body));
    let is_parameter = |temp: Temp| temp.index() < parameter_count;
    let mut homes: Table<Temp, _> =
        body.temps.ids().map(|it| is_parameter(it).then_some(BlockId::ENTRY)).collect();
    for (id, block) in body.blocks.iter() {
        let check_use = |homes: &Table<Temp, Option<BlockId>>, operand| match operand {
            Operand::Temp(temp) => {
                let is_ready =
                    homes[temp].is_some_and(|home| home == id || dominators.dominates(home, id));
                require(is_ready, Rule::Temp(temp))
            }
            _ if typing.is_sound_constant(operand) => Ok(()),
            _ => Err(Rule::Malformed(format!("{operand:?}"))),
        };
        for operation in &block.operations {
            operation.op.operands().try_for_each(|operand| check_use(&homes, operand))?;
            if !typing.allows(operation) {
                return Err(Rule::Malformed(format!("{operation:?}")));
            }
            if let Some(temp) = operation.result {
                require(homes[temp].replace(id).is_none(), Rule::Temp(temp))?;
            }
        }
        block.terminator.operand().map_or(Ok(()), |operand| check_use(&homes, operand))?;
        if !typing.allows_terminator(&block.terminator) {
            return Err(Rule::Malformed(format!("{:?}", block.terminator)));
        }
    }
    Ok(())
}
