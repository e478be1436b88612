//! Runs the stages. In a large file, one thread parses while another checks and lowers.

use std::sync::mpsc;

use super::ast::Ast;
use super::check::Environment;
use super::lower::{Context, lower, merge_stops_of_macros};
use super::names::Names;
use super::parse::{Item, Parser};
use super::preprocess::Preprocessor;
use super::{Translation, flow};
use crate::diagnostic::Diagnostic;
use crate::ir::Module;
use crate::source::FileId;
use crate::support::activity;

/// Enough that passing a batch on costs little, and few enough that it stays in the cache.
const NODES_PER_BATCH: usize = 4096;
const BATCHES_AHEAD: usize = 4;

#[derive(Default)]
struct Batch {
    items: Vec<Item>,
    ast: Ast,
    /// The names that no earlier batch has.
    new_names: Names,
}

/// The stages up to the syntax tree.
struct Producer<'a> {
    parser: Parser<'a>,
    names_sent: usize,
    is_done: bool,
}

/// The stages after it.
struct Consumer {
    env: Environment,
    names: Names,
    goal: Goal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Code,
    /// The same module, for what it says of the source. `flow` has no warnings to add to that.
    Description,
    /// Each body is dropped once `flow` has read it, and no module is given.
    Diagnostics,
}

pub fn run(preprocessor: Preprocessor, file: FileId, goal: Goal) -> Translation {
    let env = Environment::new(preprocessor.options);
    let mut producer =
        Producer { parser: Parser::new(preprocessor), names_sent: 0, is_done: false };
    let mut consumer = Consumer { env, names: Names::default(), goal };
    let mut first = producer.fill(Batch::default());
    if producer.is_done {
        consumer.consume(&mut first);
    } else {
        consumer = run_side_by_side(&mut producer, consumer, first);
    }
    let Consumer { mut env, names, .. } = consumer;
    let mut preprocessor = producer.parser.preprocessor;
    env.diagnostics.append(&mut preprocessor.diagnostics);
    let (module, diagnostics) = if preprocessor.is_halted() {
        (None, env.diagnostics)
    } else {
        let (module, diagnostics) = env.finish(file, &names, &preprocessor.pragmas.symbols);
        let with_macros = || Module { macros: preprocessor.macro_events(), ..module };
        ((goal != Goal::Diagnostics).then(with_macros), diagnostics)
    };
    let diagnostics = preprocessor.conclude(diagnostics);
    let module = module.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    let expansions = module.as_ref().map(|it| preprocessor.expansions(it)).unwrap_or_default();
    Translation { module, diagnostics, included: preprocessor.included, expansions }
}

/// The consumer is moved to its thread, so that the two share no cache line.
fn run_side_by_side(producer: &mut Producer, mut consumer: Consumer, first: Batch) -> Consumer {
    let (send_full, full) = mpsc::sync_channel::<Batch>(BATCHES_AHEAD);
    let (send_used, used) = mpsc::channel();
    let thread = std::thread::spawn(move || {
        for mut batch in full {
            prefetch(&batch.ast);
            consumer.consume(&mut batch);
            // The producer reuses its memory, if it is still at work.
            let _ = send_used.send(batch);
        }
        consumer
    });
    let mut batch = first;
    while send_full.send(batch).is_ok() && !producer.is_done {
        batch = producer.fill(used.try_recv().unwrap_or_default());
    }
    drop(send_full);
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Reads the nodes in order. They stream from the other core's cache, where a walk of the tree
/// would wait for each in turn.
fn prefetch(ast: &Ast) {
    let expressions = ast.expressions.values().map(|it| it.span.end);
    let statements = ast.statements.values().map(|it| it.span.end);
    std::hint::black_box(expressions.chain(statements).max());
}

impl Producer<'_> {
    fn fill(&mut self, used: Batch) -> Batch {
        let Batch { mut items, mut ast, .. } = used;
        items.clear();
        ast.clear();
        self.parser.ast = ast;
        while !self.is_done && self.parser.ast.size() + items.len() < NODES_PER_BATCH {
            match self.parser.next() {
                Some(item) => items.push(item),
                None => self.is_done = true,
            }
        }
        let names = &self.parser.preprocessor.names;
        let mut new_names = Names::default();
        new_names.extend_from(names, std::mem::replace(&mut self.names_sent, names.count()));
        Batch { items, ast: std::mem::take(&mut self.parser.ast), new_names }
    }
}

impl Consumer {
    fn consume(&mut self, batch: &mut Batch) {
        let Self { env, names, goal } = self;
        names.extend_from(&batch.new_names, 0);
        for item in &mut batch.items {
            let earlier = env.diagnostics.len();
            env.diagnostics.append(&mut item.diagnostics);
            if let Some(definition) = env.check(item, &batch.ast, names) {
                let name = &env.output.functions[definition.function].name;
                let _activity = activity::begin("lowering", name);
                let context = Context {
                    tree: &env.tree,
                    types: &mut env.types,
                    names,
                    output: &mut env.output,
                    signed_overflow_wraps: env.dialect.signed_overflow_wraps,
                };
                let mut lowered = lower(&definition, context);
                if *goal != Goal::Description {
                    flow::warn(&definition, &lowered, &env.output.functions, &mut env.diagnostics);
                }
                env.output.lowered.insert(definition.function);
                if *goal != Goal::Diagnostics {
                    merge_stops_of_macros(&mut lowered.body);
                    env.output.functions[definition.function].body = Some(lowered.body);
                }
            }
            if item.admits_extensions {
                env.diagnostics.extract_if(earlier.., |it| it.code == "extension").for_each(drop);
            }
            env.diagnostics[earlier..]
                .sort_by_key(|it| (it.primary.span.file, it.primary.span.start));
        }
    }
}
