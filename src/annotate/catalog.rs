//! Every function, operation and variable of a program, found by the numbers that the twin uses.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Preprocessed;
use super::excerpt::SourceLine;
use crate::backend::Job;
use crate::backend::locations::Style;
use crate::ir::{self, BlockId, Language, Op, Origin, Scalar, ScopeId, Signedness, Terminator};
use crate::source::expansions::{ExpandedToken, Expansions};
use crate::source::{FileId, Sources, Span};
use crate::support::{Id, Table, define_id};

define_id!(
    /// Names a function that any of the program's modules defines.
    FunctionKey
);
define_id!(
    /// Names an operation or a terminator.
    OperationId
);
define_id!(
    /// Names a parameter or a local variable.
    VariableId
);

pub struct Function<'a> {
    pub name: &'a str,
    pub symbol: &'a str,
    /// `None` for the runtime.
    pub span: Option<Span>,
    pub module: usize,
    pub body: &'a ir::Body,
    pub style: Style,
    /// The variable in each local that holds one.
    pub locals: Vec<Option<VariableId>>,
    first_operation: usize,
}

pub struct Operation {
    pub function: FunctionKey,
    pub block: BlockId,
    pub origin: Origin,
    /// The latest stop point of its block, which may be the operation itself.
    pub stop: Option<OperationId>,
    /// The variable that came into scope last.
    pub innermost: Option<VariableId>,
    /// The branch that its block is an arm of.
    pub branch: Option<OperationId>,
    pub is_reachable: bool,
    /// It is a return that is not written. Its span is the expression whose value it returns.
    pub is_return: bool,
}

#[derive(Clone, Copy)]
pub struct Expansion<'a> {
    /// All that the macro's use became.
    pub text: &'a str,
    pub token: &'a ExpandedToken,
}

/// A `static` variable of a function.
struct Static<'a> {
    scope: ScopeId,
    global: &'a ir::Global,
    about: &'a ir::GlobalVariable,
}

impl Operation {
    pub fn span(&self) -> Option<Span> {
        if let Origin::Source { span, .. } = self.origin { Some(span) } else { None }
    }
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub span: Span,
    pub function: FunctionKey,
    /// `None` for an array or a struct.
    pub scalar: Option<Scalar>,
    pub is_signed: bool,
    /// The variable that came into scope just before it.
    pub outer: Option<VariableId>,
    /// Where it is kept, if it is `static`.
    pub symbol: Option<&'a str>,
}

pub struct Catalog<'a> {
    pub sources: &'a Sources,
    /// The inputs, the program's own headers, and the others that hold code or macros that made some.
    pub files: BTreeSet<FileId>,
    pub functions: Table<FunctionKey, Function<'a>>,
    pub operations: Table<OperationId, Operation>,
    pub variables: Table<VariableId, Variable<'a>>,
    /// For each module.
    expansions: Vec<Option<&'a Expansions>>,
    /// For each module, the number of operations in those before it.
    operations_before: Vec<usize>,
    by_name: FxHashMap<(usize, &'a str), FunctionKey>,
    by_symbol: FxHashMap<(usize, &'a str), FunctionKey>,
    /// How many of a function's locals have a name.
    namesakes: FxHashMap<(FunctionKey, &'a str), usize>,
}

impl<'a> Catalog<'a> {
    /// `preprocessed` has an entry for each job, or none at all.
    pub fn new(jobs: &[Job<'a>], preprocessed: &[Preprocessed<'a>]) -> Self {
        let mut this = Self {
            sources: jobs[0].sources,
            files: preprocessed.iter().flat_map(|it| &it.headers).copied().collect(),
            functions: Table::default(),
            operations: Table::default(),
            variables: Table::default(),
            expansions: preprocessed.iter().map(|it| it.expansions).collect(),
            operations_before: Vec::new(),
            by_name: FxHashMap::default(),
            by_symbol: FxHashMap::default(),
            namesakes: FxHashMap::default(),
        };
        jobs.iter().for_each(|&job| this.add_module(job));
        let spans = this.operations.values().filter_map(Operation::span);
        let spans = spans.chain(this.functions.values().filter_map(|function| function.span));
        let spans = spans.chain(this.variables.values().map(|variable| variable.span));
        let tokens = this.expansions.iter().flatten().flat_map(|it| it.tokens.values());
        let spellings = tokens.flat_map(|token| &token.spellings).map(|spelling| spelling.span);
        // The predefined macros are in a file that nobody wrote.
        let is_real = |span: &Span| this.sources.file(span.file).path() != ir::BUILT_IN_FOLDER;
        this.files.extend(spans.chain(spellings.filter(is_real)).map(|span| span.file));
        this
    }

    fn add_module(&mut self, job: Job<'a>) {
        let module = self.operations_before.len();
        self.operations_before.push(self.operations.len());
        self.files.extend(&job.module.files);
        let mut statics = job.module.functions.map(|_| Vec::new());
        for global in job.module.globals.values() {
            if let Some(variable @ ir::GlobalVariable { owner: Some((function, scope)), .. }) =
                &global.variable
            {
                statics[*function].push(Static { scope: *scope, global, about: variable });
            }
        }
        for (id, function, body) in job.module.definitions() {
            let key = self.functions.push(Function {
                name: &function.name,
                symbol: &function.symbol,
                span: function.span,
                module,
                body,
                style: Style::of(job.sources, function, job.options.opt_level),
                locals: vec![None; body.locals.len()],
                first_operation: self.operations.len(),
            });
            self.by_name.insert((module, &function.name), key);
            self.by_symbol.insert((module, &function.symbol), key);
            let innermost = self.add_variables(&job.module.types, key, &statics[id]);
            self.add_operations(key, job.module.language, &innermost);
        }
    }

    /// Gives the innermost variable of each scope.
    fn add_variables(
        &mut self,
        types: &ir::Types,
        function: FunctionKey,
        statics: &[Static<'a>],
    ) -> Table<ScopeId, Option<VariableId>> {
        let body = self.functions[function].body;
        let variable = |name, span, ty, symbol| {
            let is_signed = types.signedness(ty) == Some(Signedness::Signed);
            Variable {
                name,
                span,
                function,
                scalar: types.scalar(ty),
                is_signed,
                outer: None,
                symbol,
            }
        };
        let mut declared = body.scopes.map(|_| Vec::new());
        for (id, local) in body.locals.iter() {
            if let Some(about) = &local.variable {
                let added = self.variables.push(variable(&about.name, about.span, local.ty, None));
                self.functions[function].locals[id.index()] = Some(added);
                declared[about.scope].push(added);
                *self.namesakes.entry((function, &about.name)).or_default() += 1;
            }
        }
        for &Static { scope, global, about } in statics {
            let added = variable(&about.name, about.span, global.ty, Some(&global.symbol));
            declared[scope].push(self.variables.push(added));
        }
        let mut innermost = Table::default();
        for (id, scope) in body.scopes.iter() {
            let mut latest = scope.parent.and_then(|parent| innermost[parent]);
            for &variable in &declared[id] {
                self.variables[variable].outer = latest.replace(variable);
            }
            innermost.push(latest);
        }
        innermost
    }

    /// In the order that `DebugOptions::number_operations` counts them.
    fn add_operations(
        &mut self,
        function: FunctionKey,
        language: Language,
        scopes: &Table<ScopeId, Option<VariableId>>,
    ) {
        let body = self.functions[function].body;
        let reachable = body.reachable();
        let predecessors = body.predecessors();
        let mut count = self.operations.len();
        let terminators = body.blocks.values().map(|block| {
            count += block.operations.len() + 1;
            OperationId::new(count - 1)
        });
        let terminators: Vec<_> = terminators.collect();
        for (block, contents) in body.blocks.iter() {
            let branch = match predecessors[block][..] {
                [only] if matches!(body.blocks[only].terminator, Terminator::Branch { .. }) => {
                    Some(terminators[only.index()])
                }
                _ => None,
            };
            let returns = matches!(contents.terminator, Terminator::Return(_));
            let mut stop = None;
            for index in 0..=contents.operations.len() {
                let id = OperationId::new(self.operations.len());
                let origin = contents.origin(index);
                let op = contents.operations.get(index).map(|operation| &operation.op);
                if matches!(op, Some(Op::Stop)) {
                    stop = Some(id);
                }
                self.operations.push(Operation {
                    function,
                    block,
                    origin,
                    stop,
                    innermost: match origin {
                        Origin::Source { scope, .. } => scopes[scope],
                        _ => None,
                    },
                    branch,
                    is_reachable: reachable[block],
                    is_return: op.is_none() && returns && language == Language::Kaleidoscope,
                });
            }
        }
    }

    pub fn operations_of(&self, function: FunctionKey) -> impl Iterator<Item = OperationId> {
        let onwards = self.functions[function].first_operation..self.operations.len();
        onwards
            .map(OperationId::new)
            .take_while(move |&id| self.operations[id].function == function)
    }

    /// How the operator or the first token of an operation came out of a macro, if it did.
    pub fn expansion(&self, id: OperationId) -> Option<Expansion<'a>> {
        let expansions = (*self.expansions.get(self.function_of(id).module)?)?;
        let token = expansions.tokens.get(&self.operations[id].span()?.expansion?)?;
        Some(Expansion { text: &expansions.texts[token.text], token })
    }

    pub fn function_with_symbol(&self, module: usize, symbol: &str) -> Option<FunctionKey> {
        self.by_symbol.get(&(module, symbol)).copied()
    }

    /// The operation that a line of the twin stands for.
    pub fn operation(&self, module: usize, line: usize) -> Option<OperationId> {
        let index = self.operations_before.get(module)? + line.checked_sub(1)?;
        (index < self.operations.len()).then(|| OperationId::new(index))
    }

    pub fn function(&self, module: usize, name: &str) -> Option<FunctionKey> {
        self.by_name.get(&(module, name)).copied()
    }

    /// The variable that the twin declares on `line`.
    pub fn variable(&self, function: FunctionKey, line: usize) -> Option<VariableId> {
        *self.functions[function].locals.get(line.checked_sub(1)?)?
    }

    /// What to call a variable in the code of the function `within`.
    pub fn variable_name(&self, id: VariableId, within: Option<FunctionKey>) -> String {
        let variable = &self.variables[id];
        let owner =
            (within != Some(variable.function)).then(|| self.functions[variable.function].name);
        let has_namesake = self.namesakes.get(&(variable.function, variable.name)) > Some(&1);
        qualified_name(
            variable.name,
            owner,
            has_namesake.then(|| self.line(variable.span).number as usize),
        )
    }

    /// The variables in scope at `operation`, innermost first, with those that others hide.
    pub fn in_scope(&self, operation: OperationId) -> impl Iterator<Item = VariableId> {
        let innermost = self.operations[operation].innermost;
        std::iter::successors(innermost, |&variable| self.variables[variable].outer)
    }

    /// The variables in scope in each frame of a trail, innermost first, each with the inlined calls
    /// that it is in.
    pub fn visible<'t>(
        &self,
        trail: &'t [OperationId],
    ) -> impl Iterator<Item = (&'t [OperationId], VariableId)> {
        trail.iter().enumerate().flat_map(move |(depth, &operation)| {
            self.in_scope(operation).map(move |variable| (&trail[depth + 1..], variable))
        })
    }

    /// The span of an operation that is known to have one.
    pub fn span(&self, operation: OperationId) -> Span {
        self.operations[operation].span().expect("a trail holds only operations with a span")
    }

    pub fn function_of(&self, operation: OperationId) -> &Function<'a> {
        &self.functions[self.operations[operation].function]
    }

    pub fn line(&self, span: Span) -> SourceLine {
        SourceLine { file: span.file, number: self.sources.position(span).line }
    }
}

/// `x`, or `x of f` outside its function, with its line if the function has another `x`.
pub fn qualified_name(name: &str, owner: Option<&str>, line: Option<usize>) -> String {
    let owner = owner.map(|function| format!(" of {function}")).unwrap_or_default();
    let line = line.map(|line| format!(" (line {line})")).unwrap_or_default();
    format!("{name}{owner}{line}")
}
