//! Every function, operation and variable of a program, found by the numbers that the twin uses.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::ir::{self, BlockId, Op, Origin, Scalar, ScopeId, Signedness};
use crate::llvm::Job;
use crate::llvm::inspect::Style;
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
}

pub struct Operation {
    pub function: FunctionKey,
    pub block: BlockId,
    pub origin: Origin,
    /// The latest stop point of its block, which may be the operation itself.
    pub stop: Option<OperationId>,
    /// The variable that came into scope last.
    pub innermost: Option<VariableId>,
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
    /// The inputs, and the included files that hold code.
    pub files: BTreeSet<FileId>,
    pub functions: Table<FunctionKey, Function<'a>>,
    pub operations: Table<OperationId, Operation>,
    pub variables: Table<VariableId, Variable<'a>>,
    /// For each module, the number of operations in those before it.
    operations_before: Vec<usize>,
    by_name: FxHashMap<(usize, &'a str), FunctionKey>,
    /// How many of a function's locals have a name.
    namesakes: FxHashMap<(FunctionKey, &'a str), usize>,
}

impl<'a> Catalog<'a> {
    pub fn new(jobs: &[Job<'a>]) -> Self {
        let (files, functions, operations, variables, operations_before, by_name, namesakes) =
            Default::default();
        let sources = jobs[0].sources;
        let mut this = Self {
            sources,
            files,
            functions,
            operations,
            variables,
            operations_before,
            by_name,
            namesakes,
        };
        jobs.iter().for_each(|&job| this.add_module(job));
        let spans = this.operations.values().filter_map(Operation::span);
        let spans = spans.chain(this.functions.values().filter_map(|function| function.span));
        let spans = spans.chain(this.variables.values().map(|variable| variable.span));
        this.files.extend(spans.map(|span| span.file));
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
                statics[*function].push((*scope, global, variable));
            }
        }
        for (id, function, body) in job.module.definitions() {
            let name = &*function.name;
            let symbol = &*function.symbol;
            let span = function.span;
            let style = Style::of(job.sources, function, job.options.opt_level);
            let locals = vec![None; body.locals.len()];
            let key =
                self.functions.push(Function { name, symbol, span, module, body, style, locals });
            self.by_name.insert((module, name), key);
            let innermost = self.add_variables(&job.module.types, key, &statics[id]);
            self.add_operations(key, &innermost);
        }
    }

    /// Gives the innermost variable of each scope.
    fn add_variables(
        &mut self,
        types: &ir::Types,
        function: FunctionKey,
        statics: &[(ScopeId, &'a ir::Global, &'a ir::GlobalVariable)],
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
        for &(scope, global, about) in statics {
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
        scopes: &Table<ScopeId, Option<VariableId>>,
    ) {
        for (block, contents) in self.functions[function].body.blocks.iter() {
            let steps = contents.operations.iter().map(|it| (it.origin, matches!(it.op, Op::Stop)));
            let mut stop = None;
            for (origin, is_stop) in steps.chain([(contents.terminator_origin, false)]) {
                if is_stop {
                    stop = Some(OperationId::new(self.operations.len()));
                }
                let innermost = match origin {
                    Origin::Source { scope, .. } => scopes[scope],
                    _ => None,
                };
                self.operations.push(Operation { function, block, origin, stop, innermost });
            }
        }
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
            has_namesake.then(|| self.line(variable.span).1 as usize),
        )
    }

    /// The variables in scope at `operation`, innermost first, with those that others hide.
    pub fn in_scope(&self, operation: OperationId) -> impl Iterator<Item = VariableId> {
        let innermost = self.operations[operation].innermost;
        std::iter::successors(innermost, |&variable| self.variables[variable].outer)
    }

    /// The span of an operation that is known to have one.
    pub fn span(&self, operation: OperationId) -> Span {
        self.operations[operation].span().expect("a trail holds only operations with a span")
    }

    pub fn function_of(&self, operation: OperationId) -> &Function<'a> {
        &self.functions[self.operations[operation].function]
    }

    pub fn line(&self, span: Span) -> (FileId, u32) {
        (span.file, self.sources.position(span).line)
    }
}

/// `x`, or `x of f` outside its function, with its line if the function has another `x`.
pub fn qualified_name(name: &str, owner: Option<&str>, line: Option<usize>) -> String {
    let owner = owner.map(|function| format!(" of {function}")).unwrap_or_default();
    let line = line.map(|line| format!(" (line {line})")).unwrap_or_default();
    format!("{name}{owner}{line}")
}
