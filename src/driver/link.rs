//! Runs the system's linker, through the C compiler that knows where its start-up files are.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Error, Program, externs};
use crate::diagnostic::Diagnostic;
use crate::llvm;

pub const DEFAULT_LINKER: &str = "cc";

#[derive(Clone, Debug)]
pub struct LinkOptions {
    pub linker: PathBuf,
    /// Objects and libraries named by path, in order.
    pub inputs: Vec<PathBuf>,
    /// `-L`.
    pub library_folders: Vec<PathBuf>,
    /// `-l`.
    pub libraries: Vec<String>,
    /// Whether the program also looks in `library_folders` when it starts.
    pub records_folders: bool,
}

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

/// Links a program's objects. The inner result is the linker's verdict.
pub fn link(
    program: &Program,
    objects: Vec<Vec<u8>>,
    options: &LinkOptions,
) -> Result<Result<Vec<u8>, LinkErrors>, Error> {
    match run_linker(objects, options)? {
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
    let (located, unplaced) = externs::unresolved(program, &refusal.undefined);
    let undefined = unplaced
        .into_iter()
        .map(|symbol| format!("an object or library uses `{symbol}`, which nothing defines"));
    let twice =
        refusal.defined_twice.iter().map(|symbol| format!("`{symbol}` is defined in two inputs"));
    let mut other: Vec<_> = undefined.chain(twice).collect();
    if located.is_empty() && other.is_empty() {
        other.push(format!("the linker failed:\n{}", refusal.text.trim_end()));
    }
    LinkErrors { located, other }
}

/// Links `objects` into an executable, and gives its bytes. The linker works in a folder of its
/// own, so the user's output file is only ever replaced whole.
fn run_linker(
    objects: Vec<Vec<u8>>,
    options: &LinkOptions,
) -> Result<Result<Vec<u8>, Refusal>, Error> {
    let folder = tempfile::Builder::new()
        .prefix("kaleidoc")
        .tempdir()
        .map_err(|error| Error::Write(std::env::temp_dir(), error))?;
    let output = folder.path().join("a.out");
    let libm = may_need_libm(&objects, options).then_some("-lm");
    let mut command = Command::new(&options.linker);
    command.arg("-o").arg(&output);
    for (index, object) in objects.into_iter().enumerate() {
        let path = folder.path().join(format!("{index}.o"));
        std::fs::write(&path, object).map_err(|error| Error::Write(path.clone(), error))?;
        command.arg(path);
    }
    command.args(options.inputs.iter().map(|input| as_operand(input)));
    command.args(options.library_folders.iter().map(|folder| joined("-L", as_operand(folder))));
    for folder in options.library_folders.iter().filter(|_| options.records_folders) {
        let folder = std::path::absolute(folder).map_err(|it| Error::Read(folder.clone(), it))?;
        command.arg("-Xlinker").arg(joined("-rpath=", folder));
    }
    command.args(options.libraries.iter().map(|library| joined("-l", library)));
    // The linker's words are read below, so they must not be translated.
    command.args(libm).env("LC_ALL", "C").env("TMPDIR", folder.path()).stdin(Stdio::null());
    let result =
        command.output().map_err(|error| Error::NoLinker(options.linker.clone(), error))?;
    if result.status.success() {
        return Ok(Ok(std::fs::read(&output).map_err(|error| Error::Read(output, error))?));
    }
    let text = String::from_utf8_lossy(&result.stderr)
        .replace(&format!("{}/", folder.path().display()), "");
    if ["cannot find 'ld'", "cannot find Scrt1.o", "cannot find crt1.o"]
        .iter()
        .any(|words| text.contains(words))
    {
        return Err(Error::NoLinker(
            options.linker.clone(),
            std::io::Error::other("part of its toolchain is missing"),
        ));
    }
    Ok(Err(Refusal::read(text)))
}

/// Reading libm is a tenth of a small build. Another linker may have another C library than ours.
fn may_need_libm(objects: &[Vec<u8>], options: &LinkOptions) -> bool {
    let is_alone = options.inputs.is_empty() && options.libraries.is_empty();
    !(is_alone && options.linker == Path::new(DEFAULT_LINKER) && llvm::need_only_libc(objects))
}

/// A path that `cc` cannot take for an option or for a file of options.
fn as_operand(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

fn joined(option: &str, value: impl AsRef<std::ffi::OsStr>) -> OsString {
    OsString::from_iter([option.as_ref(), value.as_ref()])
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
