//! The REPL without its terminal: a session of Kaleidoscope, and the JIT that runs it.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::postmortem::{self, Postmortem};
use crate::annotate::{self, Annotator};
use crate::diagnostic::Diagnostic;
use crate::driver::build::Build;
use crate::driver::flags::is_for_linker;
use crate::driver::link_options::LinkOptions;
use crate::driver::{Error, Program, Recipe, SourceInput, emit, read_source};
use crate::ir::{DebugLevel, Language, Module};
use crate::kaleidoscope::session::{self, Batch, Context, Mark, Session, Step};
use crate::llvm::jit::{self, Entry, Failure, Jit, LinkError, Recovery};
use crate::source::{self, SourceFile, Sources, Span};
use crate::support::write_atomically;

/// Hears of each mistake as it comes up, between the outputs of the expressions around it.
pub type Reporter<'a> = &'a mut dyn FnMut(&Sources, Vec<Diagnostic>);

/// What Ctrl-C stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interrupt {
    /// The expression that is running.
    Expression,
    /// That, and those after it in the same input.
    Input,
}

pub struct Repl {
    /// Every text so far, and the module that is being compiled.
    program: Program,
    recipe: Recipe,
    session: Session,
    jit: Jit,
    postmortem: Postmortem,
    interrupt: Interrupt,
    /// By symbol: each compiled function's name and place.
    functions: FxHashMap<String, (String, Span)>,
    /// With `-g`, where input is written for debuggers to list.
    folder: Option<tempfile::TempDir>,
}

impl Repl {
    pub fn new(recipe: Recipe, link: &LinkOptions, interrupt: Interrupt) -> Result<Self, Error> {
        let is_debugged = recipe.debug_level != DebugLevel::None;
        let folder = is_debugged.then(|| tempfile::TempDir::with_prefix("kaleidoc-repl-"));
        let folder = folder.transpose().map_err(|it| Error::Write(std::env::temp_dir(), it))?;
        let mut jit = super::open(Recovery::Everything, &recipe, link)?;
        let (postmortem, _) =
            Postmortem::link(&mut jit, &recipe, Vec::new(), &[])?.map_err(refusal)?;
        let options =
            session::Options { quiet_results: recipe.quiet_results, is_eager: is_debugged };
        Ok(Self {
            program: Program::load(&recipe, &read_source)?,
            recipe,
            session: Session::new(options),
            jit,
            postmortem,
            interrupt,
            functions: FxHashMap::default(),
            folder,
        })
    }

    /// From now on, neither Ctrl-C nor a crash in the program ends the process.
    pub fn catch_signals(&self) {
        self.jit.catch_signals();
    }

    pub fn sources(&self) -> &Sources {
        &self.program.sources
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Takes in a text that is in no file, such as `<stdin>`. With `-g` it becomes one: `stdin.ks`.
    pub fn add_text(&mut self, name: &str, text: Vec<u8>) -> Result<Span, Error> {
        // Ctrl-C before now was not meant for this text.
        jit::take_interrupt();
        let Some(folder) = &self.folder else {
            return Ok(add(&mut self.program.sources, format!("<{name}>").as_ref(), text));
        };
        let path = folder.path().join(format!("{name}.ks"));
        std::fs::write(&path, &text).map_err(|error| Error::Write(path.clone(), error))?;
        Ok(add(&mut self.program.sources, &path, text))
    }

    /// Whether more lines could make `text` whole.
    pub fn is_incomplete(&mut self, text: &str) -> bool {
        let mut sources = Sources::default();
        let text = add(&mut sources, "".as_ref(), text.into());
        self.session.is_incomplete(&sources, text)
    }

    /// Takes in the definitions of `text`, and runs its expressions.
    pub fn enter(&mut self, text: Span, report: Reporter) -> Result<(), Error> {
        let provides = &|symbol: &str| self.jit.provides(symbol);
        let batch = self.session.read(Context { sources: &self.program.sources, provides }, text);
        self.run(batch, report)
    }

    /// Ends a file that began at `start`: `main` runs if nothing else has.
    pub fn end_file(&mut self, start: Mark, report: Reporter) -> Result<(), Error> {
        let provides = &|symbol: &str| self.jit.provides(symbol);
        let context = Context { sources: &self.program.sources, provides };
        self.session.call_main(context, start).map_or(Ok(()), |batch| self.run(batch, report))
    }

    pub fn load(&mut self, path: &Path, report: Reporter) -> Result<(), Error> {
        if is_for_linker(path) || SourceInput::new(path.into(), None).language == Language::C {
            return Err(Error::Usage(format!(
                "{} is not Kaleidoscope; name an object or a library when you start the REPL",
                path.display()
            )));
        }
        let bytes = source::read(path).map_err(|error| Error::Read(path.into(), error))?;
        let start = self.session.mark();
        let text = add(&mut self.program.sources, path, bytes);
        self.enter(text, report)?;
        self.end_file(start, report)
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let text = self.session.source_text(self.sources());
        if text.is_empty() {
            return Err(Error::Usage("there is nothing to save".into()));
        }
        write_atomically(path, text.as_bytes(), 0o666).map_err(|it| Error::Write(path.into(), it))
    }

    /// See [`Session::syntax_tree`].
    pub fn syntax_tree(&mut self, subject: Span) -> (String, Vec<Diagnostic>) {
        self.session.syntax_tree(&self.program.sources, subject)
    }

    /// The LLVM IR of one function, beside its source.
    pub fn annotated_ir(&mut self, name: &str) -> Result<String, emit::Failure> {
        let module = self.session.module_of(self.sources(), name);
        let module = module.map_err(|error| Error::Usage(error.to_string()))?;
        let written = module.definitions().filter(|(_, it, _)| it.span.is_some());
        let functions = written.map(|(_, it, _)| it.name.clone()).collect();
        self.program.modules = vec![module];
        let build = Build::new(&self.program, &self.recipe)?;
        let view = annotate::Options { functions, hide_metadata: true, colour: true };
        Ok(Annotator::new(&build.jobs(), &[], &view)?.annotated_ir()?)
    }

    fn run(&mut self, mut batch: Batch, report: Reporter) -> Result<(), Error> {
        let linked = batch.module.take().map(|module| self.link(module, &batch.steps)).transpose();
        let (mut entries, result) = match linked {
            Ok(entries) => (entries.unwrap_or_default().into_iter(), Ok(())),
            Err(error) => {
                self.session.discard(&batch);
                (Vec::new().into_iter(), Err(error))
            }
        };
        for step in batch.steps {
            let evaluation = match step {
                Step::Evaluate(evaluation) => evaluation,
                Step::Report(diagnostics) => {
                    report(self.sources(), diagnostics);
                    continue;
                }
            };
            let Some(entry) = entries.next() else { continue };
            let Err(failure) = self.jit.call(entry, &[]) else {
                self.session.record(&evaluation);
                continue;
            };
            if matches!(failure, Failure::Interrupted) && self.interrupt == Interrupt::Input {
                entries = Vec::new().into_iter();
            }
            let backtrace =
                postmortem::examine(&self.jit, &failure).map(|it| it.backtrace().into());
            let failure = self.postmortem.cause(&mut self.jit, failure);
            let culprit = failure.symbol().and_then(|symbol| self.functions.get(symbol));
            let culprit = culprit.map(|(name, span)| (name.as_str(), *span));
            let error = super::describe(&failure, evaluation.span, culprit);
            report(self.sources(), vec![Diagnostic { backtrace, ..error }]);
        }
        result
    }

    /// Compiles and links `module`, and gives the entry of each step that has one.
    fn link(&mut self, module: Module, steps: &[Step]) -> Result<Vec<Entry>, Error> {
        debug_assert_eq!(crate::ir::validate(&module, std::num::NonZeroUsize::MIN), Ok(()));
        self.functions.extend(module.definitions().filter_map(|(_, function, _)| {
            Some((function.symbol.clone(), (function.name.clone(), function.span?)))
        }));
        self.program.modules = vec![module];
        self.program.add_checks(&self.recipe);
        let mut build = Build::new(&self.program, &self.recipe)?;
        postmortem::describe_for_backtraces(&mut build);
        let objects = build.compile(&build.jobs())?;
        let symbols = steps.iter().filter_map(|step| match step {
            Step::Evaluate(evaluation) => Some(evaluation.symbol.as_str()),
            Step::Report(_) => None,
        });
        self.jit.link(objects, &symbols.collect::<Vec<_>>()).map_err(refusal)
    }
}

/// Adds a file, and gives all of its text.
fn add(sources: &mut Sources, path: &Path, bytes: Vec<u8>) -> Span {
    let file = SourceFile::new(path.into(), bytes);
    let end = file.text().len() as u32;
    Span::new(sources.add(file), 0, end)
}

/// The session checks its own calls, so these concern the objects and libraries.
fn refusal(error: LinkError) -> Error {
    match error {
        LinkError::Load(error) => error.into(),
        LinkError::Symbols { undefined, defined_twice } => {
            let undefined = undefined.iter().map(|symbol| {
                format!("an object or library uses `{symbol}`, which no other one defines")
            });
            let twice = defined_twice.iter().map(|it| format!("`{it}` is defined in two inputs"));
            Error::Usage(undefined.chain(twice).collect::<Vec<_>>().join("\n"))
        }
    }
}
