//! Gives a unit's functions, globals and aliases their symbols, and says who can see them.

use std::borrow::Cow;

use inkwell::GlobalVisibility;
use inkwell::comdat::ComdatSelectionKind;
use inkwell::module::{Linkage, Module};
use inkwell::values::{FunctionValue, GlobalValue, PointerValue};

use super::unit::UnitBuilder;
use super::{abi, ffi};
use crate::backend::storage::{StartupList, startup_lists};
use crate::ir::{self, Definition, Placement, Relocation, Scalar, Symbol, Visibility};

impl<'a, 'ctx> UnitBuilder<'a, 'ctx> {
    /// The address of `symbol`, which is declared on first use.
    pub fn address(&mut self, symbol: Symbol) -> PointerValue<'ctx> {
        let value = match (symbol, self.unit.definitions().of(symbol)) {
            (Symbol::Landing(function, landing), _) => return self.landings[&(function, landing)],
            (_, Some(definition)) => self.definition(definition),
            (Symbol::Function(id), None) => {
                let function = &self.job.module.functions[id];
                let known = self.redeclared(&function.symbol, function.linkage);
                known.unwrap_or_else(|| self.function(id).as_global_value())
            }
            (Symbol::Global(id), None) => {
                let global = &self.job.module.globals[id];
                let name =
                    self.storage_symbol(&global.symbol, global.linkage, global.is_thread_local);
                self.redeclared(&name, global.linkage).unwrap_or_else(|| self.global(id))
            }
        };
        value.as_pointer_value()
    }

    /// An earlier declaration of `symbol`. It stays weak only while all its uses are.
    fn redeclared(&self, symbol: &str, linkage: ir::Linkage) -> Option<GlobalValue<'ctx>> {
        let function = self.module.get_function(symbol).map(FunctionValue::as_global_value);
        let value = function.or_else(|| self.module.get_global(symbol))?;
        if linkage != ir::Linkage::Weak && value.get_linkage() == Linkage::ExternalWeak {
            value.set_linkage(Linkage::External);
        }
        Some(value)
    }

    fn definition(&mut self, definition: Definition) -> GlobalValue<'ctx> {
        match definition {
            Definition::Function(id) => self.function(id).as_global_value(),
            Definition::Global(id) => self.global(id),
            Definition::Alias(index) => self.alias(index),
        }
    }

    /// Defines an alias if its target is in this unit, and declares it otherwise.
    fn alias(&mut self, index: usize) -> GlobalValue<'ctx> {
        if let Some(&known) = self.aliases.get(&index) {
            return known;
        }
        let module = self.job.module;
        let alias = &module.aliases[index];
        let target = self.unit.definitions().behind_aliases(module, Definition::Alias(index));
        let target = target.expect("the validator requires an alias's target to be defined");
        let is_thread_local =
            matches!(target, Definition::Global(id) if module.globals[id].is_thread_local);
        let name = self.storage_symbol(&alias.symbol, alias.linkage, is_thread_local);
        let is_here = self.unit.aliases.contains(&index);
        let value = match target {
            _ if is_here => {
                let target = self.definition(target);
                ffi::add_alias(self.module, target, &name)
            }
            Definition::Function(id) => {
                self.add_function(&name, &module.functions[id].signature).as_global_value()
            }
            _ => self.module.add_global(abi::bytes_type(self.context, 0), None, &name),
        };
        if is_thread_local {
            self.make_thread_local(value);
        }
        self.set_visibility(value, alias.linkage, alias.visibility);
        if is_here {
            self.set_linkage(value, &alias.symbol, alias.linkage);
        }
        self.aliases.insert(index, value);
        value
    }

    /// What stands for an emulated thread-local must not be taken for another object's real one.
    pub fn storage_symbol(
        &self,
        symbol: &'a str,
        linkage: ir::Linkage,
        is_thread_local: bool,
    ) -> Cow<'a, str> {
        let is_emulated = is_thread_local && self.job.options.runs_in_memory;
        if is_emulated && linkage != ir::Linkage::Internal {
            format!("__emutls_v.{symbol}").into()
        } else {
            symbol.into()
        }
    }

    /// An internal symbol starts out hidden, which is what it stays if other units refer to it.
    pub fn set_visibility(&self, value: GlobalValue, linkage: ir::Linkage, visibility: Visibility) {
        let visibility =
            if linkage == ir::Linkage::Internal { Visibility::Hidden } else { visibility };
        match visibility {
            Visibility::Default => {}
            Visibility::Protected => value.set_visibility(GlobalVisibility::Protected),
            Visibility::Hidden => value.set_visibility(GlobalVisibility::Hidden),
        }
    }

    /// For something that this unit defines.
    pub fn set_linkage(&self, value: GlobalValue, symbol: &str, linkage: ir::Linkage) {
        value.set_linkage(match linkage {
            ir::Linkage::Internal if !self.unit.shares(symbol) => Linkage::Internal,
            ir::Linkage::Internal | ir::Linkage::External => Linkage::External,
            ir::Linkage::Weak => Linkage::WeakAny,
            ir::Linkage::Common => Linkage::Common,
            ir::Linkage::InlineOnly => Linkage::AvailableExternally,
        });
        let is_fixed = self.job.relocation() == Relocation::Fixed;
        if is_fixed && value.get_visibility() == GlobalVisibility::Default {
            // The C API cannot set `dso_local`, but a value that has once been hidden keeps it.
            value.set_visibility(GlobalVisibility::Hidden);
            value.set_visibility(GlobalVisibility::Default);
        }
    }

    /// Puts a definition in the section that it asks for, or else in one of its own if `is_apart`.
    pub fn place(
        &mut self,
        value: GlobalValue<'ctx>,
        symbol: &str,
        placement: &Placement,
        is_apart: bool,
    ) {
        if let Some(section) = &placement.section {
            value.set_section(Some(section));
        } else if is_apart && !matches!(value.get_linkage(), Linkage::Private | Linkage::Common) {
            // The C API has no `-ffunction-sections`. A group that is never discarded does the same,
            // for a function's jump tables too, and `merge` dissolves it.
            let group = self.module.get_or_insert_comdat(&value.get_name().to_string_lossy());
            group.set_selection_kind(ComdatSelectionKind::NoDuplicates);
            value.set_comdat(group);
        }
        if placement.is_used || self.unit.is_named_in_assembly(symbol) {
            self.kept.push(value.as_pointer_value());
        }
    }

    /// Adds what belongs to no one function: aliases, and the lists of constructors and destructors.
    pub fn finish_symbols(&mut self) {
        for &index in &self.unit.aliases {
            let alias = self.alias(index);
            if self.unit.is_named_in_assembly(&self.job.module.aliases[index].symbol) {
                self.kept.push(alias.as_pointer_value());
            }
        }
        if self.unit.is_first {
            startup_lists(self.job).iter().for_each(|list| self.startup_list(list));
        }
        keep(self.module, &self.kept);
    }

    fn startup_list(&mut self, StartupList { section, functions }: &StartupList) {
        let addresses: Vec<_> =
            functions.iter().map(|&id| self.address(Symbol::Function(id))).collect();
        let contents = addresses[0].get_type().const_array(&addresses);
        let list = self.module.add_global(contents.get_type(), None, &format!(".list{section}"));
        list.set_initializer(&contents);
        list.set_linkage(Linkage::Private);
        list.set_section(Some(section));
        list.set_alignment(Scalar::Pointer.size() as u32);
        self.kept.push(list.as_pointer_value());
    }
}

/// Stops the optimiser from removing or renaming `values`, beside any that it already keeps.
pub fn keep<'ctx>(module: &Module<'ctx>, values: &[PointerValue<'ctx>]) {
    const LIST: &str = "llvm.compiler.used";
    let Some(first) = values.first() else { return };
    let earlier = ffi::take_pointer_list(module, LIST);
    let contents = first.get_type().const_array(&[&earlier, values].concat());
    let list = module.add_global(contents.get_type(), None, LIST);
    list.set_linkage(Linkage::Appending);
    list.set_section(Some("llvm.metadata"));
    list.set_initializer(&contents);
}
