//! What objects need from the system's libraries.

use std::path::Path;

use object::{Object, ObjectSymbol};
use rustc_hash::FxHashSet;

use super::ffi::orc::SharedLibrary;

/// Whether this machine's C library is known to have all that `objects` use and do not define.
pub fn need_only_libc(objects: &[Vec<u8>]) -> bool {
    let Ok(libc) = SharedLibrary::open(Path::new("libc.so.6")) else { return false };
    let (mut used, mut defined) = (Vec::new(), FxHashSet::default());
    for bytes in objects {
        let Ok(file) = object::File::parse(bytes.as_slice()) else { return false };
        for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
            let name = symbol.name().unwrap_or_default();
            if symbol.is_undefined() {
                used.push(name);
            } else {
                defined.insert(name);
            }
        }
    }
    used.into_iter().all(|name| defined.contains(name) || libc.find(name).is_some())
}
