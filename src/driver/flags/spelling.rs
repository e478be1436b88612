//! Finds the row of the table that a word belongs to.
//!
//! | pattern | matches |
//! |---|---|
//! | `-pipe` | just that |
//! | `-f[no-]common` | `-fcommon` and `-fno-common` |
//! | `-std=<NAME>` | `-std=c99` |
//! | `-Xlinker <WORD>` | `-Xlinker` and the next word |
//! | `-I[ ]<DIR>` | `-Iinclude`, or `-I` and the next word |
//!
//! Where several match, the longest name wins, so `-include` is not `-i` and `-Wl,` is not `-W`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::table::{Effect, Flag, GROUPS, Topic};
use super::{FlagError, Words};
use crate::diagnostic::closest;

const NEGATION: &str = "[no-]";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Placement {
    Joined,
    Next,
    Either,
}

#[derive(Clone, Copy)]
struct Operand {
    placement: Placement,
    /// What help calls it, such as `DIR`.
    name: &'static str,
}

/// One way to write a flag.
struct Spelling {
    name: String,
    operand: Option<Operand>,
    is_on: bool,
    flag: &'static Flag,
    topic: Topic,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let flags = GROUPS.iter().flat_map(|group| group.flags.iter().map(|flag| (flag, group.topic)));
    let spellings = flags.flat_map(|(flag, topic)| {
        flag.patterns.iter().flat_map(move |pattern| {
            let (name, operand) = split_pattern(pattern);
            let spelling = |name, is_on| Spelling { name, operand, is_on, flag, topic };
            let on = spelling(name.replace(NEGATION, ""), true);
            let off =
                name.contains(NEGATION).then(|| spelling(name.replace(NEGATION, "no-"), false));
            std::iter::once(on).chain(off)
        })
    });
    spellings.collect()
});

fn split_pattern(pattern: &'static str) -> (&'static str, Option<Operand>) {
    let Some((start, operand)) = pattern.split_once('<') else { return (pattern, None) };
    let (name, placement) = match (start.strip_suffix("[ ]"), start.strip_suffix(' ')) {
        (Some(name), _) => (name, Placement::Either),
        (_, Some(name)) => (name, Placement::Next),
        _ => (start, Placement::Joined),
    };
    (name, Some(Operand { placement, name: operand.trim_end_matches('>') }))
}

impl Flag {
    /// The spellings as a manual shows them, such as `-I DIR`.
    pub fn synopses(&self) -> impl Iterator<Item = String> {
        self.patterns.iter().map(|pattern| pattern.replace("[ ]", " ").replace(['<', '>'], ""))
    }

    /// What a shell may complete a word to.
    pub fn completions(&'static self) -> impl Iterator<Item = &'static str> {
        let own = SPELLINGS.iter().filter(move |spelling| std::ptr::eq(spelling.flag, self));
        let is_offered = !matches!(self.effect, Effect::Refuse | Effect::Ignore);
        own.filter(move |_| is_offered).map(|spelling| spelling.name.as_str())
    }
}

/// A flag as the command line gives it.
pub(super) struct Given {
    pub flag: &'static Flag,
    pub topic: Topic,
    /// Without the operand: `-I`, `-std=`, `-fno-common`.
    pub name: &'static str,
    /// Empty if the flag takes none.
    pub value: OsString,
    /// False for the `no-` form.
    pub is_on: bool,
    operand: Option<Operand>,
}

impl Given {
    /// The flag for another command line.
    pub fn words(&self) -> Vec<OsString> {
        match self.operand.map(|operand| operand.placement) {
            Some(Placement::Next | Placement::Either) => vec![self.name.into(), self.value.clone()],
            _ => vec![OsString::from_iter([self.name.as_ref(), self.value.as_os_str()])],
        }
    }

    /// The flag for a message.
    pub fn text(&self) -> String {
        self.words().join(OsStr::new(" ")).to_string_lossy().into_owned()
    }

    pub fn path(&self) -> PathBuf {
        self.value.clone().into()
    }

    /// The operand, if it names a file or a folder.
    pub fn path_operand(&self) -> Option<&Path> {
        self.operand.filter(|it| matches!(it.name, "DIR" | "FILE")).map(|_| self.value.as_ref())
    }

    pub fn string(&self) -> Result<&str, FlagError> {
        self.value.to_str().ok_or_else(|| self.bad_value("it is not UTF-8"))
    }

    /// The parts of an operand such as that of `-Wl,-z,now`.
    pub fn parts(&self) -> impl Iterator<Item = &OsStr> {
        self.value.as_bytes().split(|&byte| byte == b',').map(OsStr::from_bytes)
    }

    pub fn bad_value(&self, reason: impl Into<String>) -> FlagError {
        FlagError::BadValue {
            flag: self.name.to_owned(),
            value: self.value.to_string_lossy().into_owned(),
            reason: reason.into(),
        }
    }
}

/// Identifies `word`, and takes its operand from `rest` if it is there.
pub(super) fn recognise(word: OsString, rest: &mut Words) -> Result<Given, FlagError> {
    let word = respell(word, rest);
    let matches = SPELLINGS.iter().filter_map(|spelling| {
        let tail = strip_prefix(&word, &spelling.name)?;
        let may_join = spelling.operand.is_some_and(|it| it.placement != Placement::Next);
        (tail.is_empty() || may_join).then_some((spelling, tail))
    });
    let best =
        matches.max_by_key(|(spelling, _)| (spelling.name.len(), spelling.operand.is_none()));
    let Some((spelling, tail)) = best else { return Err(unknown(&word)) };
    let Spelling { name, operand, is_on, flag, topic } = spelling;
    let value = match operand {
        Some(operand) if tail.is_empty() && operand.placement != Placement::Joined => {
            let missing = FlagError::MissingOperand { flag: name.clone(), operand: operand.name };
            rest.pop_front().ok_or(missing)?
        }
        _ => tail.to_owned(),
    };
    Ok(Given { flag, topic: *topic, name, value, is_on: *is_on, operand: *operand })
}

fn unknown(word: &OsStr) -> FlagError {
    let flag = word.to_string_lossy().into_owned();
    let names = GROUPS.iter().flat_map(|group| group.flags).flat_map(Flag::completions);
    let closest = closest(&flag, names).filter(|name| strsim::osa_distance(name, &flag) <= 2);
    FlagError::Unknown { flag, closest }
}

/// Rewrites the forms that are usual outside `cc`: `-O 2`, `-o=prog`, and `-cg` for `-c -g`.
fn respell(word: OsString, rest: &mut Words) -> OsString {
    let joined = |parts: &[&[u8]]| OsStr::from_bytes(&parts.concat()).to_owned();
    let next = rest.front().map_or(&[][..], |next| next.as_bytes());
    match (word.as_bytes(), next) {
        (b"-O", b"0" | b"1" | b"2" | b"3" | b"g")
        | (b"-W", b"error" | b"no-error" | b"all" | b"extra" | b"pedantic")
        | (b"-f", _) => OsString::from_iter([word, rest.pop_front().unwrap_or_default()]),
        (b"-g=full", _) => "-g".into(),
        ([b'-', letter, b'=', value @ ..], _) if b"DOWfgjlox".contains(letter) => {
            joined(&[&[b'-', *letter], value])
        }
        ([b'-', letter @ (b'c' | b'S' | b'w'), others @ ..], _) if is_cluster(others) => {
            rest.push_front(joined(&[b"-", others]));
            joined(&[&[b'-', *letter]])
        }
        _ => word,
    }
}

/// Whether `letters` can only be more flags. Those of `-coverage` are not `-o verage`.
fn is_cluster(letters: &[u8]) -> bool {
    match letters {
        [b'c' | b'S' | b'w' | b'g' | b'o'] | [b'D' | b'I' | b'L' | b'O' | b'W' | b'j', ..] => true,
        [b'c' | b'S' | b'w', others @ ..] => is_cluster(others),
        _ => false,
    }
}

pub(super) fn strip_prefix<'a>(word: &'a OsStr, prefix: &str) -> Option<&'a OsStr> {
    word.as_bytes().strip_prefix(prefix.as_bytes()).map(OsStr::from_bytes)
}

#[cfg(test)]
#[test]
fn no_spelling_is_in_two_rows() {
    let mut seen = std::collections::BTreeSet::new();
    for spelling in SPELLINGS.iter() {
        assert!(seen.insert((&spelling.name, spelling.operand.is_some())), "{}", spelling.name);
    }
}
