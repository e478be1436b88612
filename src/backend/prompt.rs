//! Lets a debugger's prompt call libm.
//!
//! libm has no debug information on most machines, so `print sqrt(2)` would pass an integer and
//! misread the result. And a symbol such as `sin` stands for the code that picks a version of the
//! function. So each gets a constant pointer of its name, which has the right type and address.

use super::Job;
use super::partition::Unit;
use crate::ir::{DebugLevel, Linkage, Signature, TypeId};

/// The symbol of the table of those pointers, if `unit` is to have one.
pub fn table_symbol(job: Job, unit: &Unit) -> Option<String> {
    let is_wanted = unit.is_first
        && job.options.debug.level == DebugLevel::Full
        && !job.options.debug.adds_no_code
        && job.only.is_none_or(|file| file == job.module.files[0])
        && !job.module.prompt_functions.is_empty();
    // The JIT drops what no exported symbol leads to, so the table is exported, under a name that
    // is as unique as one of the program's own.
    let mut exported =
        job.module.definitions().filter(|(_, it, _)| it.linkage == Linkage::External);
    let (_, namesake, _) = is_wanted.then(|| exported.next())??;
    Some(format!("kaleidoc.prompt.{}", namesake.symbol))
}

pub fn signature(arity: usize) -> Signature {
    Signature::fixed(vec![TypeId::DOUBLE; arity], TypeId::DOUBLE)
}
