//! `kaleidoc verify`, as a function.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{Error, Report};
use crate::verify::{self, Library, Policy, Rule, SourceMap};

/// The options of `kaleidoc verify`. Rules are named by id, by tier or as `all`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Rules whose findings are dropped.
    pub allow: Vec<String>,
    /// Rules whose warnings are errors.
    pub deny: Vec<String>,
    /// Rules that fail if they cannot be checked in full.
    pub require: Vec<String>,
    /// Pairs of the folder that sources were compiled under, and the one where they are now.
    pub source_map: Vec<(PathBuf, PathBuf)>,
    /// If there are any, only the sources under these folders are held to the source rules.
    pub only_under: Vec<PathBuf>,
}

/// Checks the DWARF of an executable, a shared library, an object or an archive.
///
/// ```
/// use kaleidoc::{VerifyOptions, verify_file};
///
/// let folder = tempfile::tempdir()?;
/// std::fs::write(folder.path().join("main.c"), "int main(void) { return 0; }")?;
/// std::process::Command::new("cc").args(["-g", "main.c"]).current_dir(&folder).status()?;
///
/// let mut options = VerifyOptions::default();
/// options.require.push("line-exists".into());
/// options.only_under.push(folder.path().into());
/// let report = verify_file(folder.path().join("a.out"), &options)?;
/// assert!(report.passed(), "{report}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`Error::Read`], [`Error::UnknownRule`], and [`Error::Incomplete`] if it is not ELF.
pub fn verify_file(path: impl AsRef<Path>, options: &VerifyOptions) -> Result<Report, Error> {
    let path = path.as_ref();
    let unreadable = |cause| Error::Read { path: path.to_owned(), cause };
    check(path, verify::read_regular(path).map_err(unreadable)?.into(), options)
}

/// Checks a file that is in memory. `path` names it in the report, and split DWARF is sought
/// beside that.
///
/// ```
/// use kaleidoc::{Error, VerifyOptions, verify_bytes};
///
/// let outcome = verify_bytes("notes.o", b"not an object", &VerifyOptions::default());
/// assert!(matches!(outcome, Err(Error::Incomplete(_))));
/// ```
///
/// # Errors
///
/// [`Error::UnknownRule`], and [`Error::Incomplete`] if it is not ELF.
pub fn verify_bytes(
    path: impl AsRef<Path>,
    bytes: &[u8],
    options: &VerifyOptions,
) -> Result<Report, Error> {
    check(path.as_ref(), bytes.into(), options)
}

fn check(path: &Path, bytes: Cow<[u8]>, options: &VerifyOptions) -> Result<Report, Error> {
    let options = verify::Options {
        policy: Policy {
            allowed: rules(&options.allow)?,
            denied: rules(&options.deny)?,
            required: rules(&options.require)?,
        },
        source_map: SourceMap(options.source_map.clone()),
        requirements: crate::driver::requirements,
        shows_statistics: false,
        summarizes: false,
        baseline: None,
        library: Library::only_under(&options.only_under),
    };
    let suites = verify::verify_bytes(path, bytes, &options).into_iter().map(|it| it.suite);
    Report::of(crate::report::Report { command: "verify", suites: suites.collect() })
}

fn rules(words: &[String]) -> Result<Vec<Rule>, Error> {
    let named = |word: &String| Rule::named(word).ok_or_else(|| Error::UnknownRule(word.clone()));
    Ok(words.iter().map(named).collect::<Result<Vec<_>, _>>()?.concat())
}
