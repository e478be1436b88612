//! Finds the separate debug file of a stripped binary, in the places where gdb looks.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Elf, read_regular};

const SYSTEM_FOLDER: &str = "/usr/lib/debug";

/// Why a binary without DWARF has no debug file either.
#[derive(Debug, thiserror::Error)]
pub enum NoDebugFile {
    #[error("compile with -g, and do not strip it")]
    Unnamed,
    #[error("it holds split DWARF, which is checked through the binary that names it")]
    Split,
    #[error("its debug file {} was not found", .0.display())]
    Missing(PathBuf),
    #[error("its debug file {} is from another build", .0.display())]
    Stale(PathBuf),
    #[error("its debug file {} has none either", .0.display())]
    Empty(PathBuf),
}

/// The debug file of `binary`, which lies at `path`.
pub fn find(path: &Path, binary: &Elf) -> Result<Elf, NoDebugFile> {
    if let Some(debug_file) = by_build_id(binary) {
        return Ok(debug_file);
    }
    let Some((name, checksum)) = &binary.debug_link else {
        return Err(if binary.section(".debug_info.dwo").is_empty() {
            NoDebugFile::Unnamed
        } else {
            NoDebugFile::Split
        });
    };
    let name = Path::new(OsStr::from_bytes(name));
    let mut problem = NoDebugFile::Missing(name.into());
    for place in folders(path).map(|folder| folder.join(name)) {
        let Ok(bytes) = read_regular(&place) else { continue };
        match Elf::parse(&bytes) {
            _ if crc32fast::hash(&bytes) != *checksum => problem = NoDebugFile::Stale(name.into()),
            Ok(debug_file) if debug_file.has_dwarf() => {
                return Ok(Elf { separate_path: Some(place), ..debug_file });
            }
            _ => problem = NoDebugFile::Empty(name.into()),
        }
    }
    Err(problem)
}

fn by_build_id(binary: &Elf) -> Option<Elf> {
    let path = path_by_build_id(binary.build_id.as_ref()?)?;
    let debug_file = Elf::parse(&read_regular(&path).ok()?).ok().filter(Elf::has_dwarf)?;
    Some(Elf { separate_path: Some(path), ..debug_file })
}

pub fn path_by_build_id(id: &[u8]) -> Option<PathBuf> {
    let (first, rest) = id.split_first()?;
    let rest: String = rest.iter().map(|byte| format!("{byte:02x}")).collect();
    Some(format!("{SYSTEM_FOLDER}/.build-id/{first:02x}/{rest}.debug").into())
}

fn folders(binary: &Path) -> [PathBuf; 3] {
    let binary = binary.canonicalize().unwrap_or_else(|_| binary.to_owned());
    let own = binary.parent().unwrap_or(Path::new(""));
    let mirrored = Path::new(SYSTEM_FOLDER).join(own.strip_prefix("/").unwrap_or(own));
    [own.to_owned(), own.join(".debug"), mirrored]
}
