//! Turns a translated program into objects, assembly or an executable, and writes the files.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use super::link::LinkOptions;
use super::link::{self, Refusal};
use super::{Error, Program, Recipe, externs};
use crate::diagnostic::Diagnostic;
use crate::ir::{Language, Module};
use crate::llvm::{self, Form, Job};
use crate::source::FileId;
use crate::support::write_atomically;

/// What the back end needs beyond the recipe.
#[derive(Clone, Debug)]
pub struct BuildOptions {
    pub dwarf_version: u8,
    pub prefix_map: Vec<(PathBuf, PathBuf)>,
    /// `None` for one thread on each core.
    pub threads: Option<std::num::NonZeroUsize>,
}

/// A file to write. The path `-` is standard output.
pub struct Product {
    pub path: PathBuf,
    pub contents: Vec<u8>,
    pub is_executable: bool,
}

/// Why there is no executable, though the linker could be run.
#[derive(Default)]
pub struct LinkErrors {
    pub located: Vec<Diagnostic>,
    /// Those that concern no source of ours.
    pub other: Vec<String>,
}

/// A program without errors, ready for the back end.
pub struct Build<'a> {
    pub program: &'a Program,
    /// For each module.
    pub options: Vec<llvm::Options>,
    threads: usize,
}

impl<'a> Build<'a> {
    pub fn new(
        program: &'a Program,
        recipe: &Recipe,
        options: &BuildOptions,
    ) -> Result<Self, Error> {
        let folder = std::env::current_dir().map_err(|error| Error::Read(".".into(), error))?;
        let for_module = |module: &Module| {
            let mut debug = llvm::DebugOptions {
                level: recipe.debug_level,
                dwarf_version: options.dwarf_version,
                producer: String::new(),
                folder: folder.clone(),
                prefix_map: options.prefix_map.clone(),
                number_operations: false,
                adds_no_code: false,
            };
            let files: Vec<_> = module.files.iter().map(|&file| program.path(file)).collect();
            debug.producer =
                recipe.producer(module.language, &files, |path| debug.recorded_path(path));
            llvm::Options {
                target: recipe.target,
                opt_level: recipe.opt_level,
                debug,
                hide_functions: false,
            }
        };
        let threads = options.threads.map_or(0, usize::from);
        Ok(Self { program, options: program.modules.iter().map(for_module).collect(), threads })
    }

    /// One job for each module.
    pub fn jobs(&self) -> Vec<Job<'_>> {
        let modules = self.program.modules.iter().zip(&self.options);
        modules
            .map(|(module, options)| Job {
                module,
                sources: &self.program.sources,
                options,
                only: None,
            })
            .collect()
    }

    /// One job for each input, and that input.
    fn jobs_by_file(&self) -> Vec<(FileId, Job<'_>)> {
        let jobs = self.jobs().into_iter();
        jobs.flat_map(|job| {
            job.module.files.iter().map(move |&file| {
                (file, Job { only: (job.module.files.len() > 1).then_some(file), ..job })
            })
        })
        .collect()
    }

    pub(super) fn compile(&self, jobs: &[Job]) -> Result<Vec<Vec<u8>>, Error> {
        let compile_all = || jobs.par_iter().map(|job| job.object()).collect::<Result<_, _>>();
        // The threads are joined, so none is still ending when a JIT program starts or exits.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads);
        let objects =
            pool.build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(compile_all));
        Ok(objects.map_err(|error| Error::Usage(format!("cannot start threads: {error}")))??)
    }

    /// With `output`, one file for the whole program. Without, one for each input, as `cc` does.
    /// `form` is `None` for objects.
    pub fn files(&self, form: Option<Form>, output: Option<&Path>) -> Result<Vec<Product>, Error> {
        if let Some(output) = output {
            let contents = match form {
                Some(form) => llvm::whole(&self.jobs(), form)?,
                None => llvm::join_objects(self.compile(&self.jobs())?)?,
            };
            return Ok(vec![Product::file(output, contents)]);
        }
        let (files, jobs): (Vec<_>, Vec<_>) = self.jobs_by_file().into_iter().unzip();
        let (contents, extension) = match form {
            None => (self.compile(&jobs)?, "o"),
            Some(form) => {
                let contents =
                    jobs.iter().map(|&job| llvm::whole(&[job], form)).collect::<Result<_, _>>()?;
                (contents, if form == Form::Assembly { "s" } else { "bc" })
            }
        };
        let name = |file| default_name(self.program.path(file), extension);
        Ok(files
            .into_iter()
            .zip(contents)
            .map(|(file, contents)| Product::file(name(file), contents))
            .collect())
    }

    /// The objects of an executable.
    pub fn objects_to_link(&mut self, link: &LinkOptions) -> Result<Vec<Vec<u8>>, Error> {
        // A library that the user names may call back into the program.
        let is_closed = link.libraries.iter().all(|library| library == "m")
            && link.inputs.iter().all(|input| {
                input.extension().is_some_and(|extension| extension == "o" || extension == "a")
            });
        for (module, options) in self.program.modules.iter().zip(&mut self.options) {
            options.hide_functions = is_closed && module.language == Language::Kaleidoscope;
        }
        self.compile(&self.jobs())
    }
}

/// Links a program's objects. The inner result is the linker's verdict.
pub fn link(
    program: &Program,
    objects: Vec<Vec<u8>>,
    options: &LinkOptions,
) -> Result<Result<Vec<u8>, LinkErrors>, Error> {
    match link::link(objects, options)? {
        Ok(executable) => Ok(Ok(executable)),
        Err(refusal) => match refusal.missing_libraries.first() {
            Some(library) => Err(Error::Usage(format!(
                "cannot find the library `{library}`: name its folder with -L"
            ))),
            None => Ok(Err(explain(program, refusal))),
        },
    }
}

pub(super) fn explain(program: &Program, refusal: Refusal) -> LinkErrors {
    let mut errors = LinkErrors::default();
    for symbol in &refusal.undefined {
        let located = if symbol == "main" {
            externs::no_entry_point(program)
        } else {
            externs::unresolved(program, symbol)
        };
        match located {
            Some(error) => errors.located.push(error),
            None => errors
                .other
                .push(format!("an object or library uses `{symbol}`, which nothing defines")),
        }
    }
    errors.located.sort_by_key(|error| error.primary.span);
    errors.other.extend(
        refusal.defined_twice.iter().map(|symbol| format!("`{symbol}` is defined in two inputs")),
    );
    if errors.located.is_empty() && errors.other.is_empty() {
        errors.other.push(format!("the linker failed:\n{}", refusal.text.trim_end()));
    }
    errors
}

/// `dir/name.ks` gives `name.EXTENSION` in the working folder.
fn default_name(input: &Path, extension: &str) -> PathBuf {
    let name = input.file_name().filter(|&name| name != "<stdin>").unwrap_or("stdin".as_ref());
    Path::new(name).with_extension(extension)
}

/// For `-MD`: a Makefile rule for each C input, in a file beside what it was compiled to.
pub fn dependency_files(
    program: &Program,
    output: Option<&Path>,
    file: Option<&Path>,
) -> Vec<Product> {
    let mut products: Vec<Product> = Vec::new();
    for (input, included) in &program.included {
        let target = output.map_or_else(|| default_name(program.path(*input), "o"), Path::to_owned);
        let mut rule = [escape_for_make(&target), b":".to_vec()].concat();
        for &file in [input].into_iter().chain(included) {
            rule.extend([b" ".to_vec(), escape_for_make(program.path(file))].concat());
        }
        rule.push(b'\n');
        // With a rule of its own, a header can be deleted without stopping `make`.
        rule.extend(
            included
                .iter()
                .flat_map(|&file| [escape_for_make(program.path(file)), b":\n".to_vec()].concat()),
        );
        let path = file.map_or_else(|| target.with_extension("d"), Path::to_owned);
        match products.last_mut().filter(|last| last.path == path) {
            Some(last) => last.contents.extend(rule),
            None => products.push(Product::file(path, rule)),
        }
    }
    products
}

fn escape_for_make(path: &Path) -> Vec<u8> {
    let escape = |&byte: &u8| match byte {
        b' ' | b'\t' | b'#' | b':' => vec![b'\\', byte],
        b'$' => b"$$".to_vec(),
        _ => vec![byte],
    };
    path.as_os_str().as_bytes().iter().flat_map(escape).collect()
}

impl Product {
    pub fn file(path: impl Into<PathBuf>, contents: Vec<u8>) -> Self {
        Self { path: path.into(), contents, is_executable: false }
    }

    pub fn write(&self) -> Result<(), Error> {
        let mode = if self.is_executable { 0o777 } else { 0o666 };
        write_atomically(&self.path, &self.contents, mode)
            .map_err(|error| Error::Write(self.path.clone(), error))
    }
}

/// Refuses products that would replace an input, under any name, or one another.
pub fn check_destinations(
    products: &[Product],
    program: &Program,
    link: &LinkOptions,
) -> Result<(), Error> {
    let identity = |path: &Path| {
        path.metadata().ok().filter(std::fs::Metadata::is_file).map(|file| (file.dev(), file.ino()))
    };
    let included = program.included.iter().flat_map(|(_, included)| included.iter().copied());
    let sources =
        program.inputs.iter().map(|&(file, _)| file).chain(included).map(|file| program.path(file));
    let inputs: Vec<_> =
        sources.chain(link.inputs.iter().map(PathBuf::as_path)).filter_map(identity).collect();
    for (index, Product { path, .. }) in products.iter().enumerate() {
        if identity(path).is_some_and(|output| inputs.contains(&output)) {
            return Err(Error::OutputIsInput(path.clone()));
        }
        if products[..index].iter().any(|earlier| earlier.path == *path) {
            return Err(Error::Usage(format!(
                "two outputs would both be written to {}",
                path.display()
            )));
        }
    }
    Ok(())
}
