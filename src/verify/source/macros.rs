//! What the C preprocessor may have done to a unit's text.
//!
//! The compiler's options are unknown, so this does not preprocess. It gathers every `#define`
//! that the unit's files can reach, under any condition, to tell where the text can be taken at
//! its word. That happens only once something looks wrong.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::Library;
use super::text::{Text, words};
use crate::verify::dwarf::UnitView;

const KEYWORDS: &str = "auto break case char const continue default do double else enum extern \
    float for goto if inline int long register restrict return short signed sizeof static struct \
    switch typedef union unsigned void volatile while _Bool _Complex _Atomic _Thread_local bool \
    true false asm typeof __attribute__ __asm__ __typeof__ __extension__ __inline __restrict \
    include define undef ifdef ifndef endif pragma";

/// Headers that come with the compiler, wherever that is. Their macros declare only reserved names.
const COMPILER_HEADERS: &str = "float.h iso646.h limits.h stdalign.h stdarg.h stdatomic.h \
    stdbool.h stddef.h stdint.h stdnoreturn.h";

const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

type Word = Arc<[u8]>;

/// The directives of one file.
#[derive(Default)]
pub struct Directives {
    /// Each macro's name, and the code after that.
    definitions: Vec<(Word, Word)>,
    includes: Vec<String>,
    renumbers: bool,
}

/// The directives that the units of one source file can reach. kaleidoc makes many units of one.
#[derive(Default)]
struct Reach {
    definitions: FxHashMap<Word, Vec<Word>>,
    /// Whether a header could not be found, so that any unknown word may be a macro.
    is_incomplete: bool,
    /// Whether a `#line` may have moved text to lines where it is not.
    renumbers: bool,
}

/// The units of one source file, and what they reach once that is needed.
#[derive(Default)]
pub struct Fellows<'a> {
    units: Vec<UnitView<'a>>,
    reach: OnceLock<Reach>,
}

/// The directives of one unit.
pub struct Macros<'a> {
    reach: &'a Reach,
    /// What the unit's own entries are called. Those names survived preprocessing.
    names: FxHashSet<&'a [u8]>,
}

impl<'a> Fellows<'a> {
    /// Each unit's fellows are at the index that the second list gives for it.
    pub fn group(units: &[UnitView<'a>]) -> (Vec<Self>, Vec<usize>) {
        let mut groups: Vec<Self> = Vec::new();
        let mut by_source = FxHashMap::default();
        let place = |&view: &UnitView<'a>| {
            let unit = view.unit;
            let key = (&unit.lines.primary_path, &unit.folder, unit.producer.language);
            let index = *by_source.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(index + 1), Self::default);
            groups[index].units.push(view);
            index
        };
        let indices = units.iter().map(place).collect();
        (groups, indices)
    }
}

impl Reach {
    fn of(units: &[UnitView], library: &Library) -> Self {
        let unit = units[0];
        let language = unit.producer.language;
        let mut this = Self::default();
        let listed = units.iter().flat_map(|unit| unit.unit.lines.files.iter().flatten());
        let listed =
            listed.map(|file| file.path.as_path()).chain(unit.lines.primary_path.as_deref());
        let listed: Vec<&Path> = FxHashSet::from_iter(listed).into_iter().collect();
        let folders = search_path(&listed, &unit.folder);
        let mut pending: Vec<_> =
            listed.iter().filter_map(|path| library.open(path, language)).collect();
        let primary = unit.lines.primary_path.as_ref();
        if primary.and_then(|path| library.open(path, language)).is_none() {
            (this.is_incomplete, this.renumbers) = (true, true);
        }
        let mut seen = FxHashSet::default();
        let mut sought = FxHashSet::default();
        while let Some(text) = pending.pop() {
            let path = text.file.path();
            // Headers that include each other through `..` have endless names.
            if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
                continue;
            }
            let directives = text.directives.get_or_init(|| Directives::of(&text));
            this.renumbers |= directives.renumbers;
            for (name, body) in &directives.definitions {
                this.definitions.entry(name.clone()).or_default().push(body.clone());
            }
            for name in &directives.includes {
                let beside = library.open(&path.with_file_name("").join(name), language);
                if beside.is_none() && sought.insert(name.clone()) {
                    let before = pending.len();
                    pending.extend(
                        folders
                            .iter()
                            .filter_map(|folder| library.open(&folder.join(name), language)),
                    );
                    // System headers also include those of other systems, under conditions.
                    let is_needed =
                        !is_system(path) && !COMPILER_HEADERS.split(' ').any(|own| own == name);
                    this.is_incomplete |= is_needed && pending.len() == before;
                }
                pending.extend(beside);
            }
        }
        this
    }
}

impl<'a> Macros<'a> {
    pub fn of(unit: UnitView<'a>, fellows: &'a Fellows<'a>, library: &Library) -> Self {
        let reach = fellows.reach.get_or_init(|| Reach::of(&fellows.units, library));
        Self { reach, names: unit.dies().filter_map(|die| die.own_name).collect() }
    }

    pub fn renumbers(&self) -> bool {
        self.reach.renumbers
    }

    pub fn defines(&self, word: &[u8]) -> bool {
        self.reach.definitions.contains_key(word)
    }

    /// Whether `word` may be a macro whose definition was not found, such as one from `-D`.
    pub fn is_unknown(&self, word: &[u8]) -> bool {
        let is_keyword = || KEYWORDS.split(' ').any(|keyword| keyword.as_bytes() == word);
        (self.reach.is_incomplete || looks_like_macro(word))
            && !self.defines(word)
            && !self.is_name(word)
            && !is_keyword()
    }

    /// Whether an entry is called `word`. Any macro of that name was then not in force.
    pub fn is_name(&self, word: &[u8]) -> bool {
        self.names.contains(word)
    }

    pub fn may_define(&self, word: &[u8]) -> bool {
        self.defines(word) || self.is_unknown(word)
    }

    /// Whether `holds` is true of any definition that expanding `code` can use.
    pub fn any_expansion(&self, code: &[u8], holds: impl Fn(&[u8]) -> bool) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![code];
        while let Some(code) = pending.pop() {
            for (_, word) in words(code).filter(|&(_, word)| seen.insert(word)) {
                for body in self.reach.definitions.get(word).into_iter().flatten() {
                    if holds(body) {
                        return true;
                    }
                    pending.push(body);
                }
            }
        }
        false
    }

    pub fn is_incomplete(&self) -> bool {
        self.reach.is_incomplete
    }
}

pub fn looks_like_macro(word: &[u8]) -> bool {
    word.starts_with(b"__") || word.len() > 1 && !word.iter().any(u8::is_ascii_lowercase)
}

pub fn is_system(path: &Path) -> bool {
    ["/usr/include", "/usr/lib", "/usr/lib64", "/usr/local/include"]
        .iter()
        .any(|folder| path.starts_with(folder))
}

/// Likely `-I` folders: wherever a listed file lies, and the usual places.
fn search_path(listed: &[&Path], compiler_folder: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<_> =
        listed.iter().filter_map(|path| Some(path.parent()?.to_owned())).collect();
    folders.extend([compiler_folder.to_owned(), compiler_folder.join("include")]);
    folders.extend(SYSTEM_FOLDERS.map(PathBuf::from));
    folders.push(format!("/usr/include/{}-linux-gnu", std::env::consts::ARCH).into());
    folders.sort();
    folders.dedup();
    folders
}

impl Directives {
    fn of(text: &Text) -> Self {
        let mut this = Self::default();
        for line in 1..=text.line_count {
            let Some(directive) = text.line(line).trim_ascii_start().strip_prefix(b"#") else {
                continue;
            };
            this.renumbers |= directive.trim_ascii_start().first().is_some_and(u8::is_ascii_digit);
            let mut parts = words(directive);
            match (parts.next().map(|(_, word)| word), parts.next()) {
                (Some(b"line"), _) => this.renumbers = true,
                (Some(b"define"), Some((at, name))) => {
                    let start = text.start_of(line) + text.line(line).len() - directive.len();
                    let body = text.rest_of_directive(start + at + name.len());
                    this.definitions.push((name.into(), body.into()));
                }
                (Some(b"include" | b"include_next"), _) => {
                    let name = text.file.line_text(line).split(['"', '<', '>']).nth(1);
                    this.includes.extend(name.map(str::to_owned));
                }
                _ => {}
            }
        }
        this
    }
}
