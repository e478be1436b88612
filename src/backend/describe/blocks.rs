//! Turns a function's scopes into lexical blocks.

use super::nesting;
use crate::backend::Job;
use crate::ir::{Body, DebugLevel, FunctionId, ScopeId};
use crate::source::Span;
use crate::support::{Table, define_id};

define_id!(
    /// Names a lexical block. A block's id is greater than its parent's.
    LexicalBlockId
);

impl LexicalBlockId {
    /// Stands for the function itself.
    pub const FUNCTION: Self = Self(0);
}

#[derive(Clone, Copy)]
pub struct Opening {
    pub parent: LexicalBlockId,
    pub span: Span,
}

pub struct LexicalBlocks {
    /// `None` for the function itself.
    pub openings: Table<LexicalBlockId, Option<Opening>>,
    /// Where each scope's code and variables go.
    pub of_scope: Table<ScopeId, LexicalBlockId>,
    /// For each scope, a block that declares its variables again. See [`nesting`].
    pub summaries: Table<ScopeId, Option<LexicalBlockId>>,
}

impl LexicalBlocks {
    pub fn new(job: Job, function: FunctionId, body: &Body) -> Self {
        let has_variables = job.options.debug.level == DebugLevel::Full;
        let ends = nesting::summaries(job.module, function, body);
        let mut openings = Table::from_iter([None]);
        let mut of_scope = Table::with_capacity(body.scopes.len());
        // For each scope, the block that those within it go in.
        let mut hosts: Table<ScopeId, LexicalBlockId> = Table::with_capacity(body.scopes.len());
        for (id, scope) in body.scopes.iter() {
            let Some((parent, span)) = scope.parent.zip(scope.span).filter(|_| has_variables)
            else {
                of_scope.push(LexicalBlockId::FUNCTION);
                hosts.push(LexicalBlockId::FUNCTION);
                continue;
            };
            let mut open_in = |scope| openings.push(Some(Opening { parent: hosts[scope], span }));
            let block = open_in(parent);
            let outside_run = body.enclosing_scopes(id).find(|&it| ends[it] != Some(id));
            let summary = outside_run.filter(|&outside| outside != id).map(open_in);
            of_scope.push(block);
            hosts.push(summary.unwrap_or(block));
        }
        Self { openings, of_scope, summaries: ends.map(|end| end.map(|end| hosts[end])) }
    }
}
