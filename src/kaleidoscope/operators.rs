//! The operators that the parser knows. Each declaration changes the table for what follows it.

use rustc_hash::{FxHashMap, FxHashSet};

/// The longest operator, in characters.
pub const MAX_LENGTH: usize = 16;

/// Of a declared operator that names none.
pub const DEFAULT_PRECEDENCE: u8 = 30;

/// The words that start an expression unless the program gives them a meaning of its own.
pub const SOFT_KEYWORDS: [&str; 2] = ["while", "try"];

/// What an operator does when the program has not defined it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Assign,
    Sequence,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Not,
}

const BINARY: [(&str, u8, Builtin); 15] = [
    (":", 1, Builtin::Sequence),
    ("=", 2, Builtin::Assign),
    ("|", 5, Builtin::Or),
    ("&", 6, Builtin::And),
    ("==", 9, Builtin::Equal),
    ("!=", 9, Builtin::NotEqual),
    ("<", 10, Builtin::Less),
    (">", 10, Builtin::Greater),
    ("<=", 10, Builtin::LessOrEqual),
    (">=", 10, Builtin::GreaterOrEqual),
    ("+", 20, Builtin::Add),
    ("-", 20, Builtin::Subtract),
    ("*", 40, Builtin::Multiply),
    ("/", 40, Builtin::Divide),
    ("%", 40, Builtin::Remainder),
];

impl Builtin {
    /// Whether it keeps its meaning when the program defines it.
    pub fn is_fixed(self) -> bool {
        use Builtin::*;
        matches!(self, Assign | Less | Add | Subtract | Multiply)
    }
}

/// The default meaning of a binary operator.
pub fn builtin_binary(spelling: &str) -> Option<Builtin> {
    BINARY.iter().find(|entry| entry.0 == spelling).map(|entry| entry.2)
}

/// The default meaning of a unary operator.
pub fn builtin_unary(spelling: &str) -> Option<Builtin> {
    match spelling {
        "-" => Some(Builtin::Negate),
        "!" => Some(Builtin::Not),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BinaryOperator {
    pub precedence: u8,
    /// `None` once the program has given it a meaning of its own.
    pub builtin: Option<Builtin>,
}

#[derive(Clone, Debug)]
pub struct Operators {
    /// Operators of one character, by that character: the parser asks after every operand.
    short_binary: [Option<BinaryOperator>; 128],
    long_binary: FxHashMap<Box<str>, BinaryOperator>,
    unary: FxHashSet<Box<str>>,
    /// The [`SOFT_KEYWORDS`] that name a function, a struct or a global.
    taken_words: Vec<&'static str>,
    /// How to take each change back, oldest first.
    history: Vec<Undo>,
}

#[derive(Clone, Debug)]
enum Undo {
    Binary(Box<str>, Option<BinaryOperator>),
    Unary(Box<str>),
    Word,
}

/// A state of the table to go back to.
#[derive(Clone, Copy)]
pub struct Checkpoint(usize);

impl Default for Operators {
    fn default() -> Self {
        let unary = ["-".into(), "!".into()].into_iter().collect();
        let mut this = Self {
            short_binary: [None; 128],
            long_binary: FxHashMap::default(),
            unary,
            taken_words: Vec::new(),
            history: Vec::new(),
        };
        for (spelling, precedence, builtin) in BINARY {
            this.set_binary(spelling, Some(BinaryOperator { precedence, builtin: Some(builtin) }));
        }
        this
    }
}

impl Operators {
    /// Gives what was there before.
    fn set_binary(
        &mut self,
        spelling: &str,
        operator: Option<BinaryOperator>,
    ) -> Option<BinaryOperator> {
        match (spelling.as_bytes(), operator) {
            (&[only], _) => std::mem::replace(&mut self.short_binary[usize::from(only)], operator),
            (_, Some(operator)) => self.long_binary.insert(spelling.into(), operator),
            (_, None) => self.long_binary.remove(spelling),
        }
    }

    pub fn declare_binary(&mut self, spelling: &str, precedence: u8) {
        let builtin = builtin_binary(spelling).filter(|builtin| builtin.is_fixed());
        let before = self.set_binary(spelling, Some(BinaryOperator { precedence, builtin }));
        self.history.push(Undo::Binary(spelling.into(), before));
    }

    pub fn declare_unary(&mut self, spelling: &str) {
        if !self.unary.insert(spelling.into()) {
            return;
        }
        self.history.push(Undo::Unary(spelling.into()));
        // With a unary `=`, the tutorial reads `a<=b` as `a < (=b)`.
        if spelling == "=" {
            let defaults = self.long_binary.extract_if(|_, operator| operator.builtin.is_some());
            self.history.extend(defaults.map(|(spelling, it)| Undo::Binary(spelling, Some(it))));
        }
    }

    /// Notes that the program has named something `name`.
    pub fn declare_name(&mut self, name: &str) {
        let word = SOFT_KEYWORDS.into_iter().find(|&word| word == name && !self.is_taken(word));
        if let Some(word) = word {
            self.taken_words.push(word);
            self.history.push(Undo::Word);
        }
    }

    pub fn is_taken(&self, word: &str) -> bool {
        self.taken_words.contains(&word)
    }

    /// Whether `text` starts with an operator of either kind.
    pub fn starts(&self, text: &str) -> bool {
        self.binary_at(text).is_some() || self.unary_at(text).is_some()
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.history.len())
    }

    /// Takes back every declaration since `checkpoint`.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        for undo in self.history.split_off(checkpoint.0).into_iter().rev() {
            match undo {
                Undo::Binary(spelling, before) => _ = self.set_binary(&spelling, before),
                Undo::Unary(spelling) => _ = self.unary.remove(&spelling),
                Undo::Word => _ = self.taken_words.pop(),
            }
        }
    }

    pub fn binary(&self, spelling: &str) -> Option<BinaryOperator> {
        match *spelling.as_bytes() {
            [only] => *self.short_binary.get(usize::from(only))?,
            _ => self.long_binary.get(spelling).copied(),
        }
    }

    /// The longest binary operator that `text` starts with, and its length.
    #[inline]
    pub fn binary_at(&self, text: &str) -> Option<(usize, BinaryOperator)> {
        match *text.as_bytes() {
            [first, second, ..] if !joins(&second) => {
                Some((1, (*self.short_binary.get(usize::from(first))?)?))
            }
            _ => prefixes(text).find_map(|spelling| Some((spelling.len(), self.binary(spelling)?))),
        }
    }

    /// The length of the longest unary operator that `text` starts with.
    pub fn unary_at(&self, text: &str) -> Option<usize> {
        prefixes(text).find(|&spelling| self.unary.contains(spelling)).map(str::len)
    }
}

/// The punctuation at the start of `text` that could be one operator, up to one character more
/// than [`MAX_LENGTH`]. A comma or semicolon can be an operator, but only alone.
pub fn spelling_at(text: &str) -> &str {
    match text.as_bytes().first() {
        Some(b',' | b';') => &text[..1],
        _ => &text[..text.bytes().take(MAX_LENGTH + 1).take_while(joins).count()],
    }
}

/// Whether `byte` can be part of an operator of several characters.
fn joins(byte: &u8) -> bool {
    byte.is_ascii_punctuation() && !matches!(byte, b'(' | b')' | b',' | b';' | b'#' | b'.' | b'_')
}

fn prefixes(text: &str) -> impl Iterator<Item = &str> {
    let longest = spelling_at(text);
    (1..=longest.len()).rev().map(|length| &longest[..length])
}
