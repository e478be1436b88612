//! Turns a translated program into objects, assembly or bitcode.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::link_options::{LinkItem, LinkOptions};
use super::output::{Product, default_name};
use super::recipe::SourceForm;
use super::{Error, Program, Recipe, generate, needs_llvm};
use crate::backend::{self, Backend, DebugOptions, Form, Job, Options, merge};
use crate::diagnostic::Diagnostic;
use crate::ir::{Language, Module};
use crate::source::FileId;
use crate::support::parallel;

/// A program without errors, ready for the back end.
pub struct Build<'a> {
    pub program: &'a Program,
    /// For each module.
    pub options: Vec<Options>,
    backend: Backend,
    threads: NonZeroUsize,
    left_to_llvm: AtomicUsize,
}

impl<'a> Build<'a> {
    pub fn new(program: &'a Program, recipe: &Recipe) -> Result<Self, Error> {
        generate::check_reach(recipe)?;
        let folder = std::env::current_dir().map_err(|error| Error::Read(".".into(), error))?;
        let for_module = |module: &Module| {
            let mut debug = DebugOptions {
                level: recipe.debug_level,
                dwarf_version: recipe.dwarf_version,
                producer: String::new(),
                folder: folder.clone(),
                prefix_map: recipe.prefix_map.clone(),
                number_operations: false,
                adds_no_code: false,
            };
            let files: Vec<_> = module.files.iter().map(|&file| program.path(file)).collect();
            let input = program.first_input(module).map(|index| &recipe.inputs[index]);
            let form = input.map_or(SourceForm::Plain, |input| input.form);
            debug.producer =
                recipe.producer(module.language, form, &files, |path| debug.recorded_path(path));
            Options {
                target: recipe.target(),
                opt_level: recipe.opt_level(),
                debug,
                hide_functions: false,
                runs_in_memory: false,
            }
        };
        Ok(Self {
            program,
            options: program.modules.iter().map(for_module).collect(),
            backend: recipe.backend,
            threads: recipe.thread_count(),
            left_to_llvm: AtomicUsize::new(0),
        })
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
        let generated = generate::objects(jobs, self.backend, self.threads)?;
        self.left_to_llvm.fetch_add(generated.left_to_llvm, Ordering::Relaxed);
        Ok(generated.objects)
    }

    /// For the direct back end, how many functions it has left to LLVM so far.
    pub fn left_to_llvm(&self) -> Option<usize> {
        (self.backend == Backend::Direct).then(|| self.left_to_llvm.load(Ordering::Relaxed))
    }

    /// `jobs` as one file of assembly or bitcode.
    pub(super) fn whole(&self, jobs: &[Job], form: Form) -> Result<Vec<u8>, Error> {
        #[cfg(feature = "llvm")]
        if self.backend == Backend::Llvm {
            return Ok(crate::llvm::whole(jobs, form)?);
        }
        Err(needs_llvm(if form == Form::Assembly { "-S" } else { "--emit llvm-bc" }))
    }

    /// With `output`, one file for the whole program. Without, one for each input, as `cc` does.
    /// `form` is `None` for objects, each of which is joined with `runtime`.
    pub fn files(
        &self,
        form: Option<Form>,
        output: Option<&Path>,
        runtime: Option<&[u8]>,
    ) -> Result<Vec<Product>, Error> {
        let join = |mut objects: Vec<Vec<u8>>| {
            objects.extend(runtime.map(Vec::from));
            merge::join(objects)
        };
        if let Some(output) = output {
            let contents = match form {
                Some(form) => self.whole(&self.jobs(), form)?,
                None => join(self.compile(&self.jobs())?)?,
            };
            return Ok(vec![Product::file(output, contents)]);
        }
        let (files, jobs): (Vec<_>, Vec<_>) = self.jobs_by_file().into_iter().unzip();
        let (contents, extension) = match form {
            None => {
                let objects = self.compile(&jobs)?.into_iter().map(|object| join(vec![object]));
                (objects.collect::<Result<Vec<_>, _>>()?, "o")
            }
            Some(form) => {
                let contents = parallel::map(jobs, self.threads, |job| self.whole(&[job], form));
                let contents = contents.into_iter().collect::<Result<_, _>>()?;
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

    /// The objects of an executable or a shared library.
    pub fn objects_to_link(&mut self, link: &LinkOptions) -> Result<Vec<Vec<u8>>, Error> {
        // A library that the user names may call back into the program.
        let is_closed = link.items.iter().all(|item| match item {
            LinkItem::Source(_) | LinkItem::Assembly(_) => true,
            LinkItem::File(path) => path.extension().is_some_and(|it| it == "o" || it == "a"),
            LinkItem::Library(name) => name == "m",
            LinkItem::Word(_) => false,
        });
        for (module, options) in self.program.modules.iter().zip(&mut self.options) {
            options.hide_functions = is_closed && module.language == Language::Kaleidoscope;
        }
        self.compile(&self.jobs())
    }
}

impl Error {
    /// The mistake in the program that this stands for, if it is one that has a place.
    pub fn into_diagnostic(self) -> Result<Diagnostic, Self> {
        match self {
            Error::CodeGeneration(backend::Error::Rejected { code, span, message }) => {
                Ok(Diagnostic::error(code, span, message))
            }
            other => Err(other),
        }
    }
}

impl Program {
    /// What code generation made; `None` if it found a mistake, which joins the diagnostics.
    pub fn absorb<T>(&mut self, made: Result<T, Error>) -> Result<Option<T>, Error> {
        made.map(Some).or_else(|error| {
            self.diagnostics.push(error.into_diagnostic()?);
            Ok(None)
        })
    }
}
