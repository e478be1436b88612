//! What debuggers call the length of a Kaleidoscope array, which has no name in the source.

const PREFIX: &str = "__len";

/// `__len_grid`, then `__len2_grid`.
pub fn name(array: &str, dimension: usize) -> String {
    let number = if dimension == 0 { String::new() } else { (dimension + 1).to_string() };
    format!("{PREFIX}{number}_{array}")
}

/// Whether [`name`] could have made it.
pub fn is_name(name: &[u8]) -> bool {
    let rest = name.strip_prefix(PREFIX.as_bytes()).unwrap_or_default();
    rest.iter().find(|it| !it.is_ascii_digit()) == Some(&b'_')
}
