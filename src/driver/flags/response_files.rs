//! `@FILE`: more words for the command line.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use super::spelling::strip_prefix;
use super::{FlagError, Words};

/// Stops files that name one another without end.
const MAX_FILES: usize = 2000;

/// Replaces each `@FILE` before `--` with the words in that file.
pub fn expand_response_files(mut words: Words) -> Result<Words, FlagError> {
    let mut expanded = Words::new();
    let mut files_read = 0;
    while let Some(word) = words.pop_front_if(|word| word != "--") {
        // A source's name may start with `@` too.
        let path = strip_prefix(&word, "@").filter(|_| !Path::new(&word).exists());
        let Some(path) = path.map(Path::new) else {
            expanded.push_back(word);
            continue;
        };
        let failure = |why: String| FlagError::ResponseFile(path.to_owned(), why);
        files_read += 1;
        if files_read > MAX_FILES {
            return Err(failure(format!("more than {MAX_FILES} files of options are named")));
        }
        let text = crate::source::read(path).map_err(|error| failure(error.to_string()))?;
        if text.contains(&0) {
            return Err(failure("it is not text".to_owned()));
        }
        for word in split(&text).into_iter().rev() {
            words.push_front(word);
        }
    }
    expanded.extend(words);
    Ok(expanded)
}

/// Splits as gcc does. Unlike in a shell, `\` escapes in single quotes too, and `#` is ordinary.
pub(super) fn split(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).iter().copied();
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut quote = None;
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => word.get_or_insert_default().extend(bytes.next()),
            _ if quote == Some(byte) => quote = None,
            b'\'' | b'"' if quote.is_none() => {
                quote = Some(byte);
                word.get_or_insert_default();
            }
            _ if quote.is_none() && byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}
