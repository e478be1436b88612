//! What the source requires of its debug information: the IR, reduced to what `verify` reads.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Exports, Program, Recipe};
use crate::c;
use crate::ir::{self, DebugLevel, Linkage, Op, OptLevel, Origin};
use crate::source::{FileId, Sources, Span};
use crate::support::{Id, Table};
use crate::verify::counts_characters;
use crate::verify::requirements::*;

/// LLVM holds a column in 16 bits, and makes a larger one 0.
const LAST_COLUMN: u32 = u16::MAX as u32;

/// Runs the front end again as `producer` records.
pub fn requirements(producer: &str, read: ReadSource) -> Result<Requirements, NotRecompiled> {
    let recipe = Recipe::from_producer(producer).ok_or(NotRecompiled::UnknownOptions)?;
    // Exporting changes only which warnings there are.
    let program = Program::lower(&recipe, read, Exports::No, c::describe)
        .map_err(|error| NotRecompiled::Unread(error.into()))?;
    if let Some(error) = program.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(NotRecompiled::Mistake {
            path: program.path(error.primary.span.file).into(),
            line: program.sources.position(error.primary.span).line,
            message: error.message.clone(),
        });
    }
    let places = Places::new(&program, counts_characters(producer));
    let mut functions = Vec::new();
    let mut statics = Vec::new();
    for module in &program.modules {
        let mut locals: FxHashMap<ir::FunctionId, Vec<Declaration>> = FxHashMap::default();
        // LLVM has no way to tell a debugger where a thread-local is on AArch64.
        let locates_thread_locals = recipe.target().architecture != ir::Architecture::AArch64;
        let defined = module.globals.values().filter(|global| global.contents.is_some());
        let mut with_stops = FxHashMap::default();
        for global in defined {
            let Some(variable) = &global.variable else { continue };
            let declaration = places.declaration(&variable.name, variable.span);
            if let Some((owner, scope)) = variable.owner {
                locals.entry(owner).or_default().extend(declaration.clone());
                // No debugger can show a variable unless it can stop in its scope.
                let scopes = with_stops
                    .entry(owner)
                    .or_insert_with(|| scopes_with_stops(&module.functions[owner]));
                // An optimiser may leave no code to an inner block, and its entry goes with it.
                let may_vanish =
                    recipe.opt_level() > OptLevel::Og && scope != ir::ScopeId::FUNCTION;
                if may_vanish || scopes.as_ref().is_none_or(|scopes| !scopes[scope]) {
                    continue;
                }
            }
            statics
                .extend(declaration.filter(|_| locates_thread_locals || !global.is_thread_local));
        }
        let definitions: Vec<_> =
            module.definitions().filter(|(_, it, _)| it.is_defined()).collect();
        functions.par_extend(definitions.into_par_iter().filter_map(|(id, function, body)| {
            let statics = locals.get(&id).cloned().unwrap_or_default();
            Some(Function { statics, ..places.function(&module.types, function, body)? })
        }));
    }
    let files = places.files;
    // The checks that are waiting need not wait for this.
    rayon::spawn(|| drop(program));
    Ok(Requirements {
        files,
        functions,
        statics,
        has_variables: recipe.debug_level == DebugLevel::Full,
        is_optimised: recipe.opt_level() != OptLevel::O0,
    })
}

/// For each scope, whether a stop point that can be reached lies in it; `None` if the object has no
/// code for the function.
fn scopes_with_stops(function: &ir::Function) -> Option<Table<ir::ScopeId, bool>> {
    let body = function.body.as_ref().filter(|_| function.is_defined())?;
    let reachable = body.reachable();
    let blocks = body.blocks.iter().filter(|&(id, _)| reachable[id]);
    let mut has_stop = body.scopes.map(|_| false);
    for operation in blocks.flat_map(|(_, block)| &block.operations) {
        if let (Op::Stop, Origin::Source { scope, .. }) = (&operation.op, operation.origin) {
            has_stop[scope] = true;
        }
    }
    for (id, scope) in body.scopes.iter().rev() {
        if let Some(parent) = scope.parent {
            has_stop[parent] |= has_stop[id];
        }
    }
    Some(has_stop)
}

/// Turns spans into places. Those in built-in headers have none.
struct Places<'a> {
    sources: &'a Sources,
    numbers: FxHashMap<FileId, usize>,
    files: Vec<PathBuf>,
    counts_characters: bool,
}

impl<'a> Places<'a> {
    fn new(program: &'a Program, counts_characters: bool) -> Self {
        let included = program.inclusions.iter().flat_map(|it| &it.found).map(|it| &it.file);
        let mut numbers = FxHashMap::default();
        let mut files = Vec::new();
        let mut by_path = FxHashMap::default();
        for &file in program.inputs.iter().map(|(file, _)| file).chain(included) {
            // A header that is included twice is one file to a debugger.
            let number = by_path.entry(program.path(file)).or_insert_with(|| {
                files.push(program.path(file).to_owned());
                files.len() - 1
            });
            numbers.insert(file, *number);
        }
        Self { sources: &program.sources, numbers, files, counts_characters }
    }

    fn place(&self, span: Span) -> Option<Place> {
        let file = *self.numbers.get(&span.file)?;
        let at = match self.counts_characters {
            true => self.sources.position(span),
            false => self.sources.byte_position(span),
        };
        Some(Place {
            file,
            line: at.line,
            column: if at.column > LAST_COLUMN { 0 } else { at.column },
        })
    }

    fn declaration(&self, name: &str, span: Span) -> Option<Declaration> {
        Some(Declaration { name: name.to_owned(), place: self.place(span)? })
    }

    /// `None` for the runtime.
    fn function(
        &self,
        types: &ir::Types,
        function: &ir::Function,
        body: &ir::Body,
    ) -> Option<Function> {
        let name = function.span?;
        let reachable = body.reachable();
        let mut stops = Vec::new();
        let mut extent = Some(name);
        for (_, block) in body.blocks.iter().filter(|&(id, _)| reachable[id]) {
            let operations = block.operations.iter();
            let steps =
                operations.map(|operation| (matches!(operation.op, Op::Stop), operation.origin));
            for (is_stop, origin) in steps.chain([(false, block.terminator_origin)]) {
                let Origin::Source { span, scope } = origin else { continue };
                extent = extent
                    .filter(|extent| extent.file == span.file)
                    .map(|extent| Span { start: extent.start.min(span.start), ..extent.to(span) });
                if is_stop {
                    stops
                        .extend(self.place(span).map(|place| Stop { place, scope: scope.index() }));
                }
            }
        }
        let variables = body.locals.iter().filter_map(|(id, local)| {
            let variable = local.variable.as_ref()?;
            let is_float = matches!(types.resolve(local.ty), ir::Type::Floating(_));
            Some(Variable {
                declaration: self.declaration(&variable.name, variable.span)?,
                scope: variable.scope.index(),
                is_parameter: id.index() < function.signature.parameters.len(),
                shape: types.layout(local.ty).map(|layout| Shape { bytes: layout.size, is_float }),
            })
        });
        Some(Function {
            declaration: self.declaration(&function.name, name)?,
            is_exported: !matches!(function.linkage, Linkage::Internal | Linkage::InlineOnly),
            scopes: body.scopes.values().map(|scope| scope.parent.map(Id::index)).collect(),
            variables: variables.collect(),
            statics: Vec::new(),
            stops,
            lines: extent.map(|extent| self.lines(extent)),
        })
    }

    fn lines(&self, span: Span) -> RangeInclusive<u32> {
        let line = |offset| self.sources.file(span.file).position(offset).line;
        line(span.start)..=line(span.end)
    }
}
