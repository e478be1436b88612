//! What the source requires of its debug information: the IR, reduced to what `verify` reads.

use rustc_hash::FxHashMap;

use super::{Exports, Program, Recipe};
use crate::ir::{self, DebugLevel, Linkage, Op, OptLevel, Origin};
use crate::source::{FileId, Sources, Span};
use crate::support::Id;
use crate::verify::requirements::*;

/// LLVM holds a column in 16 bits, and makes a larger one 0.
const LAST_COLUMN: u32 = u16::MAX as u32;

/// Runs the front end again as `producer` records.
pub fn requirements(producer: &str, read: ReadSource) -> Result<Requirements, String> {
    let recipe = Recipe::from_producer(producer).ok_or("its options are not understood")?;
    // Without exports the program needs the least, and the producer does not say which it was.
    let program =
        Program::translate(&recipe, read, Exports::No).map_err(|error| error.to_string())?;
    if let Some(error) = program.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        let (path, at) =
            (program.path(error.primary.span.file), program.sources.position(error.primary.span));
        return Err(format!("{}:{}: {}", path.display(), at.line, error.message));
    }
    let mut places =
        Places { sources: &program.sources, numbers: FxHashMap::default(), files: Vec::new() };
    let (mut functions, mut statics) = (Vec::new(), Vec::new());
    for module in &program.modules {
        let mut locals: FxHashMap<ir::FunctionId, Vec<Declaration>> = FxHashMap::default();
        let defined = module.globals.values().filter(|global| global.contents.is_some());
        for variable in defined.filter_map(|global| global.variable.as_ref()) {
            let declaration = places.declaration(&variable.name, variable.span);
            if let Some((owner, _)) = variable.owner {
                locals.entry(owner).or_default().push(declaration.clone());
            }
            statics.push(declaration);
        }
        for (id, function, body) in module.definitions() {
            let Some(span) = function.span else { continue };
            let statics = locals.remove(&id).unwrap_or_default();
            functions
                .push(Function { statics, ..places.function(&module.types, function, span, body) });
        }
    }
    Ok(Requirements {
        files: places.files,
        functions,
        statics,
        has_variables: recipe.debug_level == DebugLevel::Full,
        is_optimised: recipe.opt_level != OptLevel::O0,
    })
}

/// Turns spans into places, numbering their files as it goes.
struct Places<'a> {
    sources: &'a Sources,
    numbers: FxHashMap<FileId, usize>,
    files: Vec<std::path::PathBuf>,
}

impl Places<'_> {
    fn place(&mut self, span: Span) -> Place {
        let file = *self.numbers.entry(span.file).or_insert_with(|| {
            // A header that is included twice is read twice, but is one file to a debugger.
            let path = self.sources.file(span.file).path();
            self.files.iter().position(|known| known == path).unwrap_or_else(|| {
                self.files.push(path.to_owned());
                self.files.len() - 1
            })
        });
        let at = self.sources.position(span);
        Place { file, line: at.line, column: if at.column > LAST_COLUMN { 0 } else { at.column } }
    }

    fn declaration(&mut self, name: &str, span: Span) -> Declaration {
        Declaration { name: name.to_owned(), place: self.place(span) }
    }

    fn function(
        &mut self,
        types: &ir::Types,
        function: &ir::Function,
        span: Span,
        body: &ir::Body,
    ) -> Function {
        let reachable = body.reachable();
        let blocks = body.blocks.iter().filter(|&(id, _)| reachable[id]);
        let operations = blocks.flat_map(|(_, block)| &block.operations);
        let stops = operations.filter_map(|operation| match (&operation.op, operation.origin) {
            (Op::Stop, Origin::Source { span, scope }) => {
                Some(Stop { place: self.place(span), scope: scope.index() })
            }
            _ => None,
        });
        let stops = stops.collect();
        let variables = body.locals.iter().filter_map(|(id, local)| {
            let variable = local.variable.as_ref()?;
            Some(Variable {
                declaration: self.declaration(&variable.name, variable.span),
                scope: variable.scope.index(),
                shape: Shape {
                    bytes: types.layout(local.ty)?.size,
                    is_float: types.scalar(local.ty).is_some_and(ir::Scalar::is_float),
                },
                is_parameter: id.index() < function.signature.parameters.len(),
            })
        });
        Function {
            variables: variables.collect(),
            statics: Vec::new(),
            declaration: self.declaration(&function.name, span),
            is_exported: function.linkage != Linkage::Internal,
            scopes: body.scopes.values().map(|scope| scope.parent.map(Id::index)).collect(),
            stops,
            lines: self.lines(span, body),
        }
    }

    fn lines(&self, name: Span, body: &ir::Body) -> Vec<u32> {
        let origins = body.blocks.values().flat_map(|block| {
            block
                .operations
                .iter()
                .map(|operation| operation.origin)
                .chain([block.terminator_origin])
        });
        let spans = origins.filter_map(|origin| match origin {
            Origin::Source { span, .. } => Some(span),
            Origin::Prologue | Origin::Artificial => None,
        });
        let mut lines = Vec::new();
        // Most operations are on the line of the one before, which saves the search.
        let mut latest = (name.file, 0..0);
        for span in spans.chain([name]) {
            if latest.0 != span.file || !latest.1.contains(&span.start) {
                let (file, line) = (self.sources.file(span.file), self.sources.position(span).line);
                latest = (span.file, file.line_start(line)..file.line_start(line + 1));
                lines.push(line);
            }
        }
        lines.sort_unstable();
        lines
    }
}
