//! The IR as text, for people and for snapshots. Nothing reads it back.
//!
//! `@name` is a symbol and `%1` a temp. After a `;` comes an operation's origin, where that differs
//! from the one before.

mod code;
mod types;

use std::fmt::{self, Write};

use super::*;
use crate::source::Sources;
use crate::support::Id;
use types::Mentioned;

struct Printer<'a> {
    module: &'a Module,
    sources: &'a Sources,
    text: String,
    mentioned: Mentioned,
}

pub fn print(module: &Module, sources: &Sources) -> String {
    let mut printer =
        Printer { module, sources, text: String::new(), mentioned: Mentioned::default() };
    printer.module().expect("a string takes any text");
    printer.text
}

impl Printer<'_> {
    fn module(&mut self) -> fmt::Result {
        let module = self.module;
        let files: Vec<_> = module.files.iter().map(|&file| self.path(file)).collect();
        writeln!(self.text, "module {}", files.join(", "))?;
        for global in module.globals.values() {
            self.global(global)?;
        }
        for alias in &module.aliases {
            let words = words([linkage(alias.linkage), visibility(alias.visibility)]);
            let target = self.symbol(alias.target);
            writeln!(self.text, "alias @{}{words} = {target}", name(&alias.symbol))?;
        }
        for (text, _) in &module.assembly {
            writeln!(self.text, "assembly {text:?}")?;
        }
        for function in module.functions.values().filter(|function| function.body.is_none()) {
            self.header(function)?;
            writeln!(self.text)?;
        }
        for (id, function, body) in module.definitions() {
            writeln!(self.text)?;
            self.header(function)?;
            self.body(id, body)?;
        }
        self.type_definitions()
    }

    fn global(&mut self, global: &Global) -> fmt::Result {
        let ty = self.ty(global.ty);
        let words = words([
            linkage(global.linkage),
            global.read_only.then_some("read_only"),
            global.is_thread_local.then_some("thread_local"),
        ]);
        write!(
            self.text,
            "global @{}: {ty}{words}{}",
            name(&global.symbol),
            placement(&global.placement)
        )?;
        if let Some((function, scope)) = global.variable.as_ref().and_then(|it| it.owner) {
            let function = self.symbol(Symbol::Function(function));
            write!(self.text, " in {function} scope{}", scope.index())?;
        }
        let Some(pieces) = &global.contents else { return writeln!(self.text) };
        let pieces: Vec<_> = pieces
            .iter()
            .map(|piece| format!("{}: {}", piece.offset, self.data(&piece.data)))
            .collect();
        writeln!(self.text, " = {{{}}}", pieces.join(", "))
    }

    fn data(&self, data: &Data) -> String {
        match *data {
            Data::Bytes(ref bytes) => format!("\"{}\"", bytes.escape_ascii()),
            Data::Address { symbol, addend: 0 } => self.symbol(symbol),
            Data::Address { symbol, addend } => format!("{}{addend:+}", self.symbol(symbol)),
            Data::Distance { function, to, from, scalar } => {
                let [to, from] = [to, from].map(|it| self.symbol(Symbol::Landing(function, it)));
                format!("{} {to} - {from}", word(scalar))
            }
        }
    }

    fn header(&mut self, function: &Function) -> fmt::Result {
        let behaviour = &function.behaviour;
        let signature = self.signature(&function.signature);
        let inlining = match behaviour.inlining {
            Inlining::Allowed => None,
            Inlining::Suggested => Some("inline"),
            Inlining::Always => Some("always_inline"),
            Inlining::Never => Some("never_inline"),
        };
        let words = words([
            linkage(function.linkage),
            inlining,
            behaviour.never_returns.then_some("never_returns"),
            behaviour.returns_twice.then_some("returns_twice"),
            behaviour.is_cold.then_some("cold"),
            behaviour.is_pure.then_some("pure"),
            behaviour.is_const.then_some("const"),
            behaviour.is_unoptimised.then_some("unoptimised"),
            behaviour.no_stack_protector.then_some("no_stack_protector"),
        ]);
        write!(
            self.text,
            "function @{}{signature}{words}{}",
            name(&function.symbol),
            placement(&function.placement)
        )?;
        for (role, priority) in
            [("constructor", behaviour.constructor), ("destructor", behaviour.destructor)]
        {
            priority.map_or(Ok(()), |priority| write!(self.text, " {role} {priority}"))?;
        }
        if !behaviour.features.is_empty() {
            write!(self.text, " features {:?}", behaviour.features.join(","))?;
        }
        if function.name != function.symbol {
            write!(self.text, " named {}", name(&function.name))?;
        }
        Ok(())
    }

    fn symbol(&self, symbol: Symbol) -> String {
        match symbol {
            Symbol::Global(id) => format!("@{}", name(&self.module.globals[id].symbol)),
            Symbol::Function(id) => format!("@{}", name(&self.module.functions[id].symbol)),
            Symbol::Landing(id, landing) => {
                let function = &self.module.functions[id];
                let block = function.body.as_ref().expect("it has labels").landings[landing];
                format!("@{}:block{}", name(&function.symbol), block.index())
            }
        }
    }

    fn path(&self, file: FileId) -> String {
        name(&self.sources.file(file).path().to_string_lossy())
    }
}

/// A name from the source, in quotes unless it is plainly one word.
fn name(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "_./$".contains(it));
    if is_plain { text.to_owned() } else { format!("{text:?}") }
}

/// The name of a variant with no fields, as in `shift_left`.
fn word(variant: impl fmt::Debug) -> String {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !word.is_empty() {
            word.push('_');
        }
        word.push(letter.to_ascii_lowercase());
    }
    word
}

/// Those that are there, each after a space.
fn words<const N: usize>(words: [Option<&str>; N]) -> String {
    words.into_iter().flatten().flat_map(|word| [" ", word]).collect()
}

fn linkage(linkage: Linkage) -> Option<&'static str> {
    match linkage {
        Linkage::External => None,
        Linkage::Internal => Some("internal"),
        Linkage::Weak => Some("weak"),
        Linkage::Common => Some("common"),
        Linkage::InlineOnly => Some("inline_only"),
    }
}

fn visibility(visibility: Visibility) -> Option<&'static str> {
    match visibility {
        Visibility::Default => None,
        Visibility::Protected => Some("protected"),
        Visibility::Hidden => Some("hidden"),
    }
}

fn alignment(align: Option<u64>) -> String {
    align.map(|align| format!(" align {align}")).unwrap_or_default()
}

fn placement(placement: &Placement) -> String {
    let section = placement.section.as_ref().map(|section| format!("section {section:?}"));
    words([
        visibility(placement.visibility),
        placement.is_used.then_some("used"),
        section.as_deref(),
    ]) + &alignment(placement.align)
}
