//! Checks that a front end kept the IR's rules, so that a mistake shows here and not in LLVM. It
//! takes nearly linear time.
//!
//! In the module (this file):
//! - no symbol is defined twice, and an alias leads to a definition;
//! - a linkage fits what has it, and an alignment is a power of two;
//! - a global's pieces are in order and apart, and a common one has none;
//! - a piece points at no thread-local, and only at labels that exist, all of one function;
//! - the history of macros leaves only the files that it entered.
//!
//! In a body (`body`):
//! - a scope comes after its parent, and the parameters are the first locals and temps;
//! - each local has a size, or is an array whose lengths are locals of the same function;
//! - nothing jumps to the entry, and a function with source has a stop point there, since
//!   otherwise a breakpoint on the function could fall inside a loop and fire every round;
//! - each temp is defined once, and its definition precedes and dominates each use;
//! - the cases of a `switch` are distinct, and so are the landings of a computed `goto`.
//!
//! In an operation or terminator (`operation`): operands, arguments and results have the types and
//! orderings that its documentation gives them.
//!
//! It does not check that spans make sense, nor that an id belongs to its table.

mod body;
mod operation;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;

use rustc_hash::FxHashSet;

use super::*;
use crate::support::{Id, parallel};

/// The first broken rule, and the symbol in which it is broken.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("in `{symbol}`: {rule}")]
pub struct Invalid {
    pub symbol: String,
    pub rule: Rule,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rule {
    #[error("the symbol is defined twice")]
    DefinedTwice,
    #[error("the alias leads to no definition")]
    Alias,
    #[error("the linkage does not fit")]
    Linkage,
    #[error("an alignment is no power of two")]
    Alignment,
    #[error("the initial value is malformed")]
    Contents,
    #[error("the history of macros leaves a file that it did not enter")]
    Macros,
    #[error("{0:?} does not come after its parent")]
    Scope(ScopeId),
    #[error("the first locals and temps are not the parameters")]
    Parameters,
    #[error("{0:?} has no size")]
    Local(LocalId),
    #[error("the entry block has no stop point, or is jumped to")]
    Entry,
    #[error("{0:?} is defined twice, or not on every path before a use")]
    Temp(Temp),
    #[error("malformed {0}")]
    Malformed(String),
}

pub fn validate(module: &Module, threads: NonZeroUsize) -> Result<(), Invalid> {
    let within = |symbol: &str, rule| Invalid { symbol: symbol.to_owned(), rule };
    let mut symbols = FxHashSet::default();
    if let Some(twice) =
        module.defined().map(|it| module.symbol(it)).find(|&it| !symbols.insert(it))
    {
        return Err(within(twice, Rule::DefinedTwice));
    }
    let definitions = Definitions::new(module);
    for (index, alias) in module.aliases.iter().enumerate() {
        let target = definitions.behind_aliases(module, Definition::Alias(index));
        let is_sound =
            target.is_some() && !matches!(alias.linkage, Linkage::Common | Linkage::InlineOnly);
        require(is_sound, Rule::Alias).map_err(|rule| within(&alias.symbol, rule))?;
    }
    for global in module.globals.values() {
        check_global(module, global).map_err(|rule| within(&global.symbol, rule))?;
    }
    let functions: Vec<_> = module.functions.iter().collect();
    let verdicts = parallel::map_small(&functions, threads, |&(id, function)| {
        check_function(module, id, function).map_err(|rule| within(&function.symbol, rule))
    });
    verdicts.collect::<Result<(), _>>()?;
    let depth = module.macros.iter().try_fold(0usize, |depth, event| match event {
        MacroEvent::EnterFile { .. } => Some(depth + 1),
        MacroEvent::LeaveFile => depth.checked_sub(1),
        MacroEvent::Define { .. } | MacroEvent::Undefine { .. } => Some(depth),
    });
    require(depth.is_some(), Rule::Macros).map_err(|rule| within("", rule))
}

fn require(holds: bool, rule: Rule) -> Result<(), Rule> {
    if holds { Ok(()) } else { Err(rule) }
}

fn check_alignment(align: Option<u64>) -> Result<(), Rule> {
    require(align.is_none_or(u64::is_power_of_two), Rule::Alignment)
}

fn check_function(module: &Module, id: FunctionId, function: &Function) -> Result<(), Rule> {
    check_alignment(function.placement.align)?;
    require(function.linkage != Linkage::Common, Rule::Linkage)?;
    function.body.as_ref().map_or(Ok(()), |body| body::check(module, id, body))
}

fn check_global(module: &Module, global: &Global) -> Result<(), Rule> {
    check_alignment(global.placement.align)?;
    let fits = match global.linkage {
        Linkage::InlineOnly => false,
        Linkage::Common => global.contents.as_ref().is_some_and(Vec::is_empty),
        Linkage::Internal | Linkage::External | Linkage::Weak => true,
    };
    require(fits, Rule::Linkage)?;
    let Some(pieces) = &global.contents else { return Ok(()) };
    let are_apart =
        pieces.windows(2).all(|pair| pair[0].offset + pair[0].data.size() <= pair[1].offset);
    let mut labelled = None;
    let mut exists = |symbol| match symbol {
        Symbol::Function(_) => true,
        Symbol::Global(id) => !module.globals[id].is_thread_local,
        Symbol::Landing(function, landing) => {
            let body = module.functions[function].body.as_ref();
            *labelled.get_or_insert(function) == function
                && body.is_some_and(|body| landing.index() < body.landings.len())
        }
    };
    let are_sound = pieces.iter().all(|piece| match piece.data {
        Data::Bytes(_) => true,
        Data::Address { symbol, .. } => exists(symbol),
        Data::Distance { function, to, from, scalar } => {
            scalar.is_integer()
                && scalar.size() <= 8
                && [to, from].into_iter().all(|it| exists(Symbol::Landing(function, it)))
        }
    });
    require(
        are_apart && are_sound && module.types.global_layout(global.ty).is_some(),
        Rule::Contents,
    )
}
