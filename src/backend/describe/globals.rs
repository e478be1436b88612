//! Describes global variables and `static` locals.

use super::{Describer, Global, Name, Route, Writer};
use crate::backend::partition::Unit;
use crate::backend::prompt;
use crate::ir::{self, GlobalId, Length, Linkage, Scalar};
use crate::source::lengths;

impl<W: Writer> Describer<'_, W> {
    /// Of the globals that `unit` defines or `uses`, describes the variables at file scope that are
    /// its own, and the `static` ones: a debugger that had to look for those elsewhere could find
    /// another file's.
    pub fn globals(&mut self, unit: &Unit, mut uses: Vec<(GlobalId, W::Symbol)>) {
        uses.sort_by_key(|&(id, _)| id);
        for (id, symbol) in uses {
            let global = &self.job.module.globals[id];
            let is_ours =
                global.linkage == Linkage::Internal || unit.globals.binary_search(&id).is_ok();
            if is_ours && global.variable.as_ref().is_some_and(|it| it.owner.is_none()) {
                self.global(None, global, symbol);
            }
        }
    }

    /// Describes each pointer in the [`prompt`] `table`. None is declared in the source.
    pub fn prompt_functions(&mut self, table: W::Symbol) {
        for (index, &(name, arity)) in (0..).zip(&self.job.module.prompt_functions) {
            let function = self.function_type(&prompt::signature(arity));
            let about = Global {
                name: Name { name, at: self.line(None) },
                ty: Some(self.writer.derived_type(gimli::DW_TAG_pointer_type, Some(function))),
                scope: None,
                is_local: true,
                align: None,
                route: Route::Offset(index * Scalar::Pointer.size()),
            };
            self.writer.global(table, about);
        }
    }

    /// Describes a variable of `scope`, or with none, of the file.
    pub fn global(&mut self, scope: Option<W::Scope>, global: &ir::Global, symbol: W::Symbol) {
        let Some(variable) = global.variable.as_ref().filter(|_| self.describes_variables()) else {
            return;
        };
        self.global_lengths(global, &variable.name, symbol);
        let is_pointer_to_it = self.job.module.types.is_variable(global.ty);
        let about = Global {
            name: Name { name: &variable.name, at: self.line(Some(variable.span)) },
            ty: self.describe_type(global.ty),
            scope,
            is_local: global.linkage == Linkage::Internal,
            align: global.placement.align,
            route: if is_pointer_to_it { Route::Pointer } else { Route::Direct },
        };
        self.writer.global(symbol, about);
    }

    /// Describes the lengths of the array `name`, which must come before its type.
    fn global_lengths(&mut self, global: &ir::Global, name: &str, symbol: W::Symbol) {
        for (dimension, length) in self.job.module.types.all_lengths(global.ty).enumerate() {
            let Length::Global { word, .. } = length else { continue };
            let about = Global {
                name: Name { name: &lengths::name(name, dimension), at: self.line(None) },
                ty: Some(self.writer.base_type("int", Scalar::I64.size(), gimli::DW_ATE_signed)),
                scope: None,
                is_local: false,
                align: None,
                route: Route::Offset(u64::from(word) * Scalar::I64.size()),
            };
            let described = self.writer.global(symbol, about);
            self.note_length(length, described);
        }
    }
}
