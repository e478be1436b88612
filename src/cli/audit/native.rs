//! `kaleidoc audit --native`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Arguments, as_operand, level_in, named_files};
use crate::audit::native::{self, Named, NativeAuditor, Sampling, is_executable};
use crate::backend::Backend;
use crate::cli::{self, terminal};
use crate::debugger::Debugger;
use crate::debugger::build::Template;
use crate::debugger::process::Scratch;
use crate::debugger::trace::Mode;
use crate::driver::invocation::Invocation;
use crate::driver::link_options::LinkItem;
use crate::ir::OptLevel;
use crate::report::{Case, Report, Suite, printable};

#[derive(clap::Args)]
#[command(next_help_heading = "Against a build at -O0")]
pub struct Options {
    /// Hold the build against the same program at -O0, and not against the interpreter
    ///
    /// The files form one program, of any size. Or they are two executables: the reference, built
    /// with -O0 -g, and then the one to audit. The level is -Og unless -O says otherwise,
    /// and --backend direct is held against LLVM's -O0.
    #[arg(long, conflicts_with_all = ["max_statements", "first"])]
    pub native: bool,
    /// The program's standard input [default: kaleidoc's own, unless that is a terminal]
    #[arg(long, value_name = "FILE", requires = "native")]
    input: Option<PathBuf>,
    /// Start each run in a fresh copy of this folder [default: run in the current one]
    #[arg(long, value_name = "DIR", requires = "native")]
    folder: Option<PathBuf>,
    /// Compare the first N hits of each line
    #[arg(long, value_name = "N", default_value_t = 3, requires = "native")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    hits: u16,
    /// Step from this many places
    #[arg(long, value_name = "N", default_value = "20", requires = "native")]
    stretches: NonZeroUsize,
    /// Take this many steps from each
    #[arg(long, value_name = "N", default_value_t = 100, requires = "native")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=2000))]
    steps: u16,
    /// Choose the places by this number
    #[arg(long, value_name = "N", default_value_t = 0, requires = "native")]
    seed: u64,
    /// Arguments for the program, with --native
    #[arg(last = true, value_name = "ARGUMENT", help_heading = None::<&str>)]
    program_arguments: Vec<OsString>,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation) -> cli::Result {
    let options = &arguments.native;
    let files: Vec<_> = named_files(invocation).into_iter().map(|file| file.path).collect();
    arguments.report.protect(files.iter().chain(&options.input).map(PathBuf::as_path))?;
    if files.iter().any(|file| file == "-") {
        return Err("the program is built twice, so `-` will not do".into());
    }
    options.check_paths()?;
    let debuggers = Debugger::find_all(&arguments.debuggers)?;
    let progress = terminal::spinner();
    let report = |doing: String| progress.set_message(printable(&doing));
    let audit = |auditor: NativeAuditor, reference, subject| {
        auditor.audit(reference, subject, &debuggers, &report)
    };

    let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
    let name = if names.len() > 3 { format!("{} and others", names[0]) } else { names.join(" ") };
    let scratch = Scratch::new()?;
    let built = ["reference", "subject"].map(|name| scratch.path().join(name));
    let outcome = match &files[..] {
        [reference, subject] if files.iter().all(|file| is_executable(file)) => {
            if arguments.cc.is_some() {
                return Err("--cc has nothing to build: both files are executables".into());
            }
            let level = level_in(invocation.flags.iter().map(AsRef::as_ref));
            let auditor = auditor(arguments, level, arguments.strict.then_some(true));
            let reference = Named { path: reference, name: &names[0] };
            audit(auditor, reference, Named { path: subject, name: &names[1] }).map_err(Into::into)
        }
        _ if files.iter().any(|file| is_executable(file)) => {
            return Err("give two executables, the one built at -O0 first, or else none".into());
        }
        _ => {
            report("building".to_owned());
            build(arguments, invocation, &built).and_then(|level| {
                // Through --cc, kaleidoc is held to the same standard as any other compiler.
                let is_strict = arguments.strict || arguments.cc.is_none() && level <= OptLevel::Og;
                let [reference, subject] = built.each_ref().map(|path| Named { path, name: &name });
                Ok(audit(auditor(arguments, Some(level), Some(is_strict)), reference, subject)?)
            })
        }
    };
    progress.finish_and_clear();
    let suite = outcome.unwrap_or_else(|trouble| {
        Suite::new(&name, vec![Case::could_not_run("audit", trouble.to_string())])
    });
    arguments.report.deliver(&Report { command: "audit", suites: vec![suite] })
}

impl Options {
    fn check_paths(&self) -> cli::Result<()> {
        for path in self.input.iter().chain(&self.folder) {
            path.metadata().map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        }
        if let Some(folder) = self.folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(format!("{} is not a folder", folder.display()).into());
        }
        match self.program_arguments.iter().find(|word| word.to_str().is_none()) {
            Some(word) => Err(format!("the argument `{}` is not UTF-8", word.display()).into()),
            None => Ok(()),
        }
    }
}

fn auditor(
    arguments: &Arguments,
    level: Option<OptLevel>,
    is_strict: Option<bool>,
) -> NativeAuditor {
    let options = &arguments.native;
    NativeAuditor {
        invocation: native::Invocation {
            arguments: options.program_arguments.clone(),
            input: options.input.clone(),
            folder: options.folder.clone(),
        },
        sampling: Sampling {
            hits: options.hits.into(),
            stretches: options.stretches.get(),
            steps: options.steps.into(),
            seed: options.seed,
        },
        modes: arguments.mode.map_or(Mode::ALL.into(), |mode| vec![mode]),
        level,
        is_strict,
        jobs: arguments.jobs,
        max_findings: arguments.max_findings.get(),
        time_limit: Duration::from_secs(arguments.timeout.into()),
    }
}

/// Builds the reference and the program to audit, and gives the level of that.
fn build(
    arguments: &Arguments,
    invocation: &Invocation,
    [reference, subject]: &[PathBuf; 2],
) -> cli::Result<OptLevel> {
    let compiler = arguments.compiler()?;
    let no_inputs: [&str; 0] = [];
    let command = compiler.command(&no_inputs, Path::new(""));
    let words = command.get_args().chain(invocation.flags.iter().map(AsRef::as_ref));
    let levels = words.filter_map(|word| word.to_str()?.strip_prefix("-O"));
    let backend = invocation.recipe.backend;
    let usual = if backend == Backend::Direct && arguments.cc.is_none() { "0" } else { "g" };
    let level = levels.filter(|level| *level != "{level}").last().unwrap_or(usual);
    let build_at = |level: &str, backend: Backend, output| {
        let compiler = compiler.fill("{level}", level);
        let mut words = command_line(&compiler, invocation, level, arguments.cc.is_some());
        words
            .extend(arguments.cc.is_none().then(|| format!("--backend={}", backend.name()).into()));
        compiler.run(&words, output, Duration::from_secs(arguments.timeout.into()))
    };
    let outcomes = rayon::join(
        || build_at("0", Backend::default(), reference),
        || build_at(level, backend, subject),
    );
    outcomes.0.and(outcomes.1).map_err(|error| format!("cannot build it: {error}"))?;
    Ok(level_in([format!("-O{level}").as_ref()]).unwrap_or_default())
}

/// The flags, and then the files and libraries in their order.
fn command_line(
    compiler: &Template,
    invocation: &Invocation,
    level: &str,
    is_foreign: bool,
) -> Vec<OsString> {
    let mut words = invocation.flags.clone();
    // The last level counts.
    words.push(format!("-O{level}").into());
    words.extend(invocation.link.items.iter().filter_map(|item| match item {
        LinkItem::Source(index) => Some(as_operand(&invocation.recipe.inputs[*index].path)),
        LinkItem::Assembly(index) => Some(as_operand(&invocation.assembly[*index].path)),
        LinkItem::File(path) => Some(as_operand(path)),
        LinkItem::Library(name) => Some(format!("-l{name}").into()),
        LinkItem::Word(_) => None,
    }));
    if is_foreign && !compiler.mentions("{source}") {
        words.push("-lm".into());
    }
    words
}
