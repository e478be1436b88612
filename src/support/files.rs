//! Writing files without harming what is there.

use std::fs::{Metadata, OpenOptions, Permissions};
use std::io::{Error, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// Replaces the file at `path` in one step, so that nobody ever sees half of it.
///
/// A symbolic link is followed. A device, a pipe or an open stream such as `/dev/stdout` is written
/// to in place. A new file gets `mode` less the umask, and so does every executable; any other
/// file keeps its permissions.
pub fn write_atomically(path: &Path, contents: &[u8], mode: u32) -> std::io::Result<()> {
    let existing = path.metadata().ok();
    let is_stream =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|it| path.starts_with(it));
    if is_stream || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return OpenOptions::new().append(true).open(path)?.write_all(contents);
    }
    let follow =
        |link: &std::path::PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    let links = std::iter::successors(Some(path.to_owned()), follow);
    let path = links.take(MAX_LINKS).last().unwrap_or_default();
    // `tempfile` would put its random name in the error; the caller names the real file.
    let without_name = |error: Error| match error.kind() {
        ErrorKind::NotFound => Error::new(ErrorKind::NotFound, "its folder does not exist"),
        kind => kind.into(),
    };
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(path.parent().unwrap_or(Path::new(".")))
        .map_err(without_name)?;
    if let Some(existing) = existing.filter(|_| mode & 0o111 == 0) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(contents)?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// What is the same for every route to an existing file.
pub fn file_identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().filter(Metadata::is_file).map(|file| (file.dev(), file.ino()))
}

/// Whether `path` is an existing file that one of `others` also names, by whatever route.
pub fn is_one_of<'a>(path: &Path, mut others: impl Iterator<Item = &'a Path>) -> bool {
    file_identity(path).is_some_and(|file| others.any(|other| file_identity(other) == Some(file)))
}
