//! Stands in for `emit` in a kaleidoc that has no LLVM.

use std::path::Path;

use crate::driver::{Program, Recipe, needs_llvm};

#[derive(clap::Args)]
pub struct EmitOptions {
    #[arg(long, hide = true)]
    emit: Option<String>,

    #[arg(long, hide = true)]
    print_changes: bool,
}

impl EmitOptions {
    pub fn is_given(&self) -> bool {
        self.emit.is_some() || self.print_changes
    }

    pub(super) fn text(
        &self,
        _: &Recipe,
        _: Option<&Path>,
    ) -> super::Result<Option<(Program, Option<Vec<u8>>)>> {
        Err(needs_llvm(if self.print_changes { "--print-changes" } else { "--emit" }).into())
    }
}
