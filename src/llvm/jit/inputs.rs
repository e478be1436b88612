//! Finds and opens the objects and libraries of a command line, as the system's linker would.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use object::read::archive::{ArchiveFile, ArchiveOffset};
use object::read::elf::{ElfFile64, Sym};
use object::{LittleEndian as LE, Object as _, RelocationTarget};
use rustc_hash::FxHashMap;

use super::error::{Flaw, LoadError};
use super::object::Object;
use crate::llvm::ffi::orc::SharedLibrary;

/// Parts of the C library. They are there even where its development files are not installed.
const ALWAYS_LOADED: [&str; 5] = ["c", "m", "dl", "pthread", "rt"];

/// Linker scripts can name one another in a circle.
const MAX_SCRIPT_DEPTH: usize = 16;

/// Something that has symbols to offer, but is linked only where it is needed.
pub enum Library {
    Shared(SharedLibrary),
    Archive(Archive),
}

pub struct Archive {
    path: PathBuf,
    bytes: Vec<u8>,
    members: FxHashMap<String, ArchiveOffset>,
}

#[derive(Default)]
pub struct Inputs {
    pub objects: Vec<Object>,
    pub libraries: Vec<Library>,
    /// The shared libraries' calls of functions that they may expect of the program.
    pub calls: Vec<OutgoingCall>,
}

pub struct OutgoingCall {
    pub library: SharedLibrary,
    pub symbol: String,
    /// Where in the library the function's address belongs.
    pub slot: u64,
}

/// Where `-l` looks.
pub struct Search<'a> {
    pub folders: &'a [PathBuf],
    /// The C compiler, which knows of more folders than the usual ones.
    pub compiler: &'a Path,
}

impl Inputs {
    pub fn add_file(&mut self, path: &Path, search: &Search) -> Result<(), LoadError> {
        self.file(path, search, 0)
    }

    /// Adds what `-lNAME` means.
    pub fn add_library(&mut self, name: &str, search: &Search) -> Result<(), LoadError> {
        self.library(name, search, 0)
    }

    fn library(&mut self, name: &str, search: &Search, depth: usize) -> Result<(), LoadError> {
        let files = match name.strip_prefix(':') {
            Some(file) => vec![file.to_owned()],
            None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
        };
        match search.find(&files) {
            Some(path) => self.file(&path, search, depth),
            None if ALWAYS_LOADED.contains(&name) => Ok(()),
            None => Err(LoadError::NoLibrary(name.to_owned())),
        }
    }

    fn file(&mut self, path: &Path, search: &Search, depth: usize) -> Result<(), LoadError> {
        let name = path.display();
        let bytes =
            std::fs::read(path).map_err(|error| LoadError::Unreadable(path.into(), error))?;
        let refusal = |flaw: Flaw| flaw.of(&name);
        if bytes.starts_with(&object::archive::MAGIC)
            || bytes.starts_with(&object::archive::THIN_MAGIC)
        {
            let archive = Archive::read(path, bytes).map_err(refusal)?;
            self.libraries.push(Library::Archive(archive));
        } else if !bytes.starts_with(b"\x7fELF") {
            let entries = script_entries(&String::from_utf8_lossy(&bytes));
            if entries.is_empty() {
                return Err(refusal(Flaw::UnknownKind));
            } else if depth == MAX_SCRIPT_DEPTH {
                return Err(refusal(Flaw::EndlessScripts));
            }
            entries.iter().try_for_each(|entry| self.entry(entry, path, search, depth + 1))?;
        } else if is_shared(&bytes) {
            // Without a slash, the loader would search for the name.
            let path = Path::new(".").join(path);
            // The user has named it as part of the program.
            let library = unsafe { SharedLibrary::open(&path) };
            let library = library.map_err(|error| refusal(error.into()))?;
            self.libraries.push(Library::Shared(library));
            self.calls
                .extend(outgoing_calls(library, &bytes).map_err(|error| refusal(error.into()))?);
        } else {
            self.objects.push(Object::read(name.to_string(), bytes)?);
        }
        Ok(())
    }

    /// Adds a file or library that `script` names.
    fn entry(
        &mut self,
        entry: &str,
        script: &Path,
        search: &Search,
        depth: usize,
    ) -> Result<(), LoadError> {
        if let Some(name) = entry.strip_prefix("-l") {
            return self.library(name, search, depth);
        }
        let nearby =
            [script.with_file_name(entry), entry.into()].into_iter().find(|it| it.exists());
        let path = nearby.or_else(|| search.find(&[entry.to_owned()]));
        self.file(&path.unwrap_or_else(|| entry.into()), search, depth)
    }
}

fn is_shared(bytes: &[u8]) -> bool {
    object::File::parse(bytes).is_ok_and(|file| file.kind() == object::ObjectKind::Dynamic)
}

/// A symbol with a version belongs to some other library, so those are left out.
fn outgoing_calls(library: SharedLibrary, bytes: &[u8]) -> object::Result<Vec<OutgoingCall>> {
    let file = ElfFile64::<LE>::parse(bytes)?;
    let symbols = file.elf_dynamic_symbol_table();
    let versions = file.elf_section_table().versions(LE, bytes)?;
    let mut calls = Vec::new();
    for (slot, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let RelocationTarget::Symbol(index) = relocation.target() else { continue };
        let symbol = symbols.symbol(index)?;
        let has_version = versions.as_ref().is_some_and(|versions| {
            versions.version(versions.version_index(LE, index).index()).is_ok_and(|it| it.is_some())
        });
        if symbol.is_undefined(LE) && !symbol.is_weak() && !has_version {
            let symbol = String::from_utf8_lossy(symbols.symbol_name(LE, symbol)?).into_owned();
            calls.push(OutgoingCall { library, symbol, slot });
        }
    }
    Ok(calls)
}

impl Search<'_> {
    /// The first of `files` in the first folder that has one.
    fn find(&self, files: &[String]) -> Option<PathBuf> {
        let multiarch = format!("{}-linux-gnu", std::env::consts::ARCH);
        let usual = ["/usr/local", "/usr", "/"].map(Path::new).into_iter().flat_map(|prefix| {
            [prefix.join("lib").join(&multiarch), prefix.join("lib64"), prefix.join("lib")]
        });
        let variable = std::env::var_os("LIBRARY_PATH");
        let from_environment = variable.iter().flat_map(std::env::split_paths);
        let folders = self.folders.iter().cloned().chain(from_environment).chain(usual);
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        paths.chain(files.iter().filter_map(|file| self.ask_compiler(file))).find(|it| it.is_file())
    }

    fn ask_compiler(&self, file: &str) -> Option<PathBuf> {
        let mut command = Command::new(self.compiler);
        let output = command.arg(format!("-print-file-name={file}")).stdin(Stdio::null()).output();
        // It repeats a name that it cannot find.
        let path = PathBuf::from(String::from_utf8_lossy(&output.ok()?.stdout).trim_end());
        path.is_absolute().then_some(path)
    }
}

impl Archive {
    fn read(path: &Path, bytes: Vec<u8>) -> Result<Self, Flaw> {
        let archive = ArchiveFile::parse(bytes.as_slice())?;
        let symbols = archive.symbols()?;
        if symbols.is_none() && archive.members().next().is_some() {
            return Err(Flaw::NoIndex);
        }
        let mut members = FxHashMap::default();
        for symbol in symbols.into_iter().flatten() {
            let symbol = symbol?;
            members.entry(String::from_utf8_lossy(symbol.name()).into()).or_insert(symbol.offset());
        }
        Ok(Self { path: path.to_owned(), bytes, members })
    }

    pub fn defines(&self, symbol: &str) -> bool {
        self.members.contains_key(symbol)
    }

    /// The member that defines `symbol`, which one must.
    pub fn member(&self, symbol: &str) -> Result<Object, LoadError> {
        let extract = || -> Result<_, Flaw> {
            let member = ArchiveFile::parse(self.bytes.as_slice())?.member(self.members[symbol])?;
            let name = String::from_utf8_lossy(member.name());
            let bytes = match member.is_thin() {
                true => std::fs::read(self.path.with_file_name(&*name))?,
                false => member.data(self.bytes.as_slice())?.to_vec(),
            };
            Ok((format!("{}({name})", self.path.display()), bytes))
        };
        let (name, bytes) = extract().map_err(|flaw| flaw.of(self.path.display()))?;
        Object::read(name, bytes)
    }
}

/// The files and `-l` options in a linker script's `INPUT` and `GROUP` commands, which are all that
/// a script in a library's place has to say.
fn script_entries(script: &str) -> Vec<String> {
    let mut entries = Vec::new();
    let mut depth = 0usize;
    let mut is_list = false;
    let mut rest = script;
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || it == ',');
        let length = match rest.chars().next() {
            None => return entries,
            Some('/') if rest.starts_with("/*") => {
                rest = rest[2..].split_once("*/").map_or("", |(_, after)| after);
                continue;
            }
            Some('(' | ')') => 1,
            Some('"') => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ => {
                rest.find(|it: char| it.is_whitespace() || "(),".contains(it)).unwrap_or(rest.len())
            }
        };
        let token;
        (token, rest) = rest.split_at(length);
        match token {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ if depth == 0 => is_list = matches!(token, "INPUT" | "GROUP"),
            _ if is_list && token != "AS_NEEDED" => {
                entries.push(token.trim_matches('"').to_owned())
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::script_entries;

    #[test]
    fn a_script_gives_its_inputs() {
        let script = "/* GROUP(no) */ OUTPUT_FORMAT(elf64-x86-64)\n\
                      GROUP ( /lib/a.so.6 AS_NEEDED(\"b c.so\", -ld) )INPUT(e.a)";
        assert_eq!(script_entries(script), ["/lib/a.so.6", "b c.so", "-ld", "e.a"]);
        assert!(script_entries("def f(x) \"é /*").is_empty());
    }
}
