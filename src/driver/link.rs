//! Runs a linker, and turns its complaints into ours.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Stdio;

use super::invocation::Invocation;
use super::link_options::{LinkItem, LinkOptions};
use super::system_compiler::{SystemCompiler, Transcript, as_operand, joined};
use super::{Error, Program, checks, externs, wild};
use crate::diagnostic::Diagnostic;

/// Why the linker refused.
#[derive(Debug, Default)]
pub struct Refusal {
    pub undefined: Vec<String>,
    pub defined_twice: Vec<String>,
    pub missing_libraries: Vec<String>,
    /// What it said.
    pub text: String,
}

/// Why there is no executable, though the linker could be run.
pub struct LinkErrors {
    pub located: Vec<Diagnostic>,
    /// Those that concern no source of ours.
    pub other: Vec<String>,
}

/// The objects that the command's sources became.
pub struct Objects {
    /// One for each of the program's modules.
    pub compiled: Vec<Vec<u8>>,
    pub assembled: Vec<Vec<u8>>,
    /// That of `--check`.
    pub runtime: Option<Vec<u8>>,
}

pub struct Linked {
    /// `None` if the linker only answered a question, as for `-Wl,--version`.
    pub contents: Option<Vec<u8>>,
    pub transcript: Transcript,
}

/// Links what is to be written to `output`. The inner result is the linker's verdict.
pub fn link(
    program: &Program,
    objects: Objects,
    invocation: &Invocation,
    output: &Path,
) -> Result<Result<Linked, LinkErrors>, Error> {
    let options = &invocation.link;
    let compiler = SystemCompiler::new(options, invocation.recipe.target())?;
    let size = objects.compiled.iter().map(Vec::len).sum();
    let mut linker = Linker::new(&compiler, program, objects, options, output)?;
    if invocation.recipe.c.code.sanitizes_addresses {
        linker.runtimes.extend(checks::sanitizer_arguments(invocation.recipe.target(), options)?);
    } else if wild::can_link(options)
        && let Some(executable) = linker.run_wild(size, invocation.recipe.thread_count())?
    {
        return Ok(Ok(Linked { contents: Some(executable), transcript: Transcript::default() }));
    }
    let mut verdict = linker.run(&options.items)?;
    if verdict.as_ref().is_err_and(|refusal| !refusal.undefined.is_empty())
        && let Some(items) = with_libraries_last(options)
    {
        verdict = linker.run(&items)?;
    }
    match verdict {
        Ok(linked) => Ok(Ok(linked)),
        Err(refusal) => match refusal.missing_libraries.first() {
            Some(library) => Err(Error::Usage(format!(
                "cannot find the library `{library}`: name its folder with -L"
            ))),
            None => Ok(Err(explain(program, refusal))),
        },
    }
}

/// A library serves only what comes before it, which surprises many. Where `-lfoo main.c` fails
/// and no flag gives the order a meaning, this order is tried too.
fn with_libraries_last(options: &LinkOptions) -> Option<Vec<LinkItem>> {
    let mut items = options.items.clone();
    items.sort_by_key(|item| match item {
        LinkItem::Source(_) | LinkItem::Assembly(_) => 0,
        LinkItem::File(_) => 1,
        LinkItem::Library(_) | LinkItem::Word(_) => 2,
    });
    (items != options.items && options.is_plain()).then_some(items)
}

pub(super) fn explain(program: &Program, refusal: Refusal) -> LinkErrors {
    let (located, unplaced) = externs::unresolved(program, &refusal.undefined);
    let undefined = unplaced
        .into_iter()
        .map(|symbol| format!("an object or library uses `{symbol}`, which nothing defines"));
    let twice =
        refusal.defined_twice.iter().map(|symbol| format!("`{symbol}` is defined in two inputs"));
    let mut other: Vec<_> = undefined.chain(twice).collect();
    // Where all was compiled earlier, only the linker can say which object is at fault.
    let knows_better = program.inputs.is_empty() && !refusal.text.is_empty();
    if knows_better || located.is_empty() && other.is_empty() {
        other = vec![format!("the linker failed:\n{}", refusal.text.trim_end())];
    }
    LinkErrors { located, other }
}

/// A link whose objects are on disk.
struct Linker<'a> {
    compiler: &'a SystemCompiler,
    options: &'a LinkOptions,
    /// By input. The Kaleidoscope files share the first one's.
    compiled: BTreeMap<usize, OsString>,
    assembled: Vec<OsString>,
    /// What comes before the program's own files.
    runtimes: Vec<OsString>,
    output: OsString,
}

impl<'a> Linker<'a> {
    fn new(
        compiler: &'a SystemCompiler,
        program: &Program,
        objects: Objects,
        options: &'a LinkOptions,
        output: &Path,
    ) -> Result<Self, Error> {
        let mut compiled = BTreeMap::new();
        for (module, object) in program.modules.iter().zip(objects.compiled) {
            let input = program.first_input(module).expect("each module comes from an input");
            compiled.insert(input, compiler.write(&format!("{input}.o"), &object)?.into());
        }
        let mut assembled = Vec::new();
        for (index, object) in objects.assembled.into_iter().enumerate() {
            assembled.push(compiler.write(&format!("assembled-{index}.o"), &object)?.into());
        }
        let runtime = objects.runtime.map(|object| compiler.write("runtime.o", &object));
        let runtimes = runtime.transpose()?.into_iter().map(OsString::from).collect();
        // The name is kept, since a library with versioned symbols records it.
        let folder = compiler.scratch("output");
        std::fs::create_dir(&folder).map_err(|error| Error::Write(folder.clone(), error))?;
        let output = folder.join(output.file_name().unwrap_or("a.out".as_ref())).into();
        Ok(Self { compiler, options, compiled, assembled, runtimes, output })
    }

    fn arguments(&self, items: &[LinkItem]) -> Result<Vec<OsString>, Error> {
        let options = self.options;
        let mut arguments = vec!["-o".into(), self.output.clone()];
        arguments.extend(options.is_verbose.then(|| "-v".into()));
        arguments.extend(options.uses_threads.then(|| "-pthread".into()));
        for folder in &options.library_folders {
            arguments.push(joined("-L", as_operand(folder)));
            if options.records_folders {
                let absolute = std::path::absolute(folder);
                let absolute = absolute.map_err(|error| Error::Read(folder.clone(), error))?;
                arguments.extend(["-Xlinker".into(), joined("-rpath=", absolute)]);
            }
        }
        arguments.extend(self.inputs(items));
        Ok(arguments)
    }

    fn inputs(&self, items: &[LinkItem]) -> Vec<OsString> {
        let options = self.options;
        let mut arguments = self.runtimes.clone();
        arguments.extend(items.iter().filter_map(|item| match item {
            LinkItem::Source(input) => self.compiled.get(input).cloned(),
            LinkItem::Assembly(index) => Some(self.assembled[*index].clone()),
            // A program finds `./libx.so` when it starts, with no flag to say where to look.
            LinkItem::File(path) if options.is_plain() => Some(Path::new(".").join(path).into()),
            LinkItem::File(path) => Some(as_operand(path)),
            LinkItem::Library(name) => Some(joined("-l", name)),
            LinkItem::Word(word) => Some(word.clone()),
        }));
        arguments.extend((!options.omits_libc && !options.is_partial).then(|| "-lm".into()));
        arguments
    }

    /// `size` is that of our own objects.
    fn run_wild(&self, size: usize, threads: NonZeroUsize) -> Result<Option<Vec<u8>>, Error> {
        let inputs = self.inputs(&self.options.items);
        let uses_threads = self.options.uses_threads;
        wild::link(
            self.compiler,
            wild::Link { output: &self.output, inputs, uses_threads, size, threads },
        )
    }

    fn run(&self, items: &[LinkItem]) -> Result<Result<Linked, Refusal>, Error> {
        const MISSING_PARTS: [&str; 3] =
            ["cannot find 'ld'", "cannot find Scrt1.o", "cannot find crt1.o"];
        let (has_succeeded, transcript) =
            self.compiler.run(&self.arguments(items)?, Stdio::null())?;
        if has_succeeded {
            let contents = match std::fs::read(&self.output) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
                read => Some(read.map_err(|it| Error::Read(self.output.clone().into(), it))?),
            };
            return Ok(Ok(Linked { contents, transcript }));
        }
        if MISSING_PARTS.iter().any(|words| transcript.stderr.contains(words)) {
            let why = std::io::Error::other("part of its toolchain is missing");
            return Err(Error::NoLinker(self.compiler.program.clone(), why));
        }
        Ok(Err(Refusal::read(transcript.stderr)))
    }
}

impl Refusal {
    /// Understands GNU ld, gold, lld and mold.
    fn read(text: String) -> Self {
        let names = |markers: &[&str]| {
            let after_marker = |line: &str| {
                Some(markers.iter().find_map(|marker| line.split_once(marker))?.1.to_owned())
            };
            let name = |rest: String| {
                rest.trim_start_matches(['`', '\'']).split(['\'', ':']).next().map(str::to_owned)
            };
            let mut names: Vec<_> =
                text.lines().filter_map(after_marker).filter_map(name).collect();
            names.sort();
            names.dedup();
            names
        };
        Self {
            undefined: names(&["undefined reference to ", "undefined symbol: "]),
            defined_twice: names(&["multiple definition of ", "duplicate symbol: "]),
            missing_libraries: names(&[
                "cannot find -l",
                "unable to find library -l",
                "library not found: ",
            ]),
            text,
        }
    }
}
