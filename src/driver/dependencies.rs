//! `-MD`: Makefile rules that say which headers an object depends on.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::Program;
use super::output::{Product, default_name};

/// A Makefile rule for each C input, in a file beside what it was compiled to.
pub fn dependency_files(
    program: &Program,
    output: Option<&Path>,
    file: Option<&Path>,
) -> Vec<Product> {
    let output = output.filter(|&path| path != "-");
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
