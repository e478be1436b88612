//! What an address means, in terms that hold in another run and in another build.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use super::executable::Executable;
use crate::debugger::quote;
use crate::debugger::sample::Snapshot;

/// A loop often leaves its pointer just outside its array, so an object counts this far around.
const MARGIN: u64 = 32;
/// How much of a string literal is compared.
const TEXT_LENGTH: usize = 32;

/// A stop of one build.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub stop: &'a Snapshot,
    pub executable: &'a Executable,
}

pub enum Meaning<'a> {
    /// In the executable, with the text that ends just before it, and that which starts there.
    Image {
        near: Vec<Anchor<'a>>,
        before: &'a [u8],
        text: &'a [u8],
    },
    Stack {
        near: Vec<Anchor<'a>>,
    },
    /// So far into the heap or a mapped file, which do not depend on the build.
    Within {
        region: &'a str,
        offset: u64,
    },
    /// Within a function, as a label or a return address is. The offset depends on the build.
    Code,
    /// In memory that has no name, such as a large allocation or a thread's stack.
    Anonymous,
}

/// A variable or function, and how far from its start an address lies.
pub struct Anchor<'a> {
    name: &'a str,
    offset: i64,
    is_inside: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// As far as can be told.
    Same,
    /// In the same kind of memory, at another object or offset.
    Elsewhere,
    /// In another kind of memory.
    Unlike,
}

impl<'a> View<'a> {
    /// `None` if the process has nothing at `address`.
    pub fn meaning(self, address: u64) -> Option<Meaning<'a>> {
        let map = &self.stop.map;
        let in_file = address.wrapping_sub(map.bias);
        let image = &self.executable.addresses;
        if (image.start..=image.end).contains(&in_file) {
            return Some(self.in_image(in_file));
        }
        let region = map.regions.iter().find(|region| region.addresses.contains(&address))?;
        Some(match region.name.as_str() {
            "" => Meaning::Anonymous,
            "[stack]" => Meaning::Stack { near: self.variables_near(address) },
            name => {
                let first = map.regions.iter().find(|other| other.name == name)?;
                let region = name.rsplit('/').next()?;
                Meaning::Within { region, offset: address - first.addresses.start }
            }
        })
    }

    fn in_image(self, address: u64) -> Meaning<'a> {
        let symbols = &self.executable.symbols;
        let below = symbols[..symbols.partition_point(|it| it.addresses.start <= address)].last();
        let function = below.filter(|it| it.is_function).map(|it| &it.addresses);
        if function.is_some_and(|code| code.contains(&address) && address != code.start) {
            return Meaning::Code;
        }
        let after = symbols.partition_point(|it| it.addresses.start <= address + MARGIN);
        let anchors = symbols[..after].iter().rev();
        let near =
            anchors.map_while(|it| Anchor::new(source_name(&it.name), &it.addresses, address));
        let bytes = self.executable.bytes_at(address);
        let length = bytes.iter().take(TEXT_LENGTH).take_while(|&&byte| byte != 0).count();
        let before = self.text_ending_before(address);
        Meaning::Image { near: near.collect(), before, text: &bytes[..length] }
    }

    /// The end of the string whose zero lies just below `address`, or nothing.
    fn text_ending_before(self, address: u64) -> &'a [u8] {
        let bytes_below = |count: usize| {
            self.executable.bytes_at(address.checked_sub(count as u64)?).get(..count)
        };
        let Some([text @ .., 0]) = (1..=TEXT_LENGTH).rev().find_map(bytes_below) else {
            return &[];
        };
        text.rsplit(|&byte| byte == 0).next().unwrap_or_default()
    }

    fn variables_near(self, address: u64) -> Vec<Anchor<'a>> {
        let variables = self.stop.frames.iter().flat_map(|frame| frame.variables.iter().flatten());
        let anchors = variables.filter_map(|variable| {
            let start = variable.address?;
            Anchor::new(&variable.name, &(start..start.checked_add(variable.layout.size)?), address)
        });
        anchors.collect()
    }
}

/// Compilers add the function's name or a number to the symbol of a `static` variable.
fn source_name(symbol: &str) -> &str {
    let is_name = |part: &&str| part.starts_with(|first: char| !first.is_ascii_digit());
    symbol.rsplit('.').find(is_name).unwrap_or(symbol)
}

impl<'a> Anchor<'a> {
    fn new(name: &'a str, object: &Range<u64>, address: u64) -> Option<Self> {
        let around = object.start.saturating_sub(MARGIN)..object.end.saturating_add(MARGIN);
        let offset = address.wrapping_sub(object.start) as i64;
        around.contains(&address).then(|| Self {
            name,
            offset,
            is_inside: object.contains(&address),
        })
    }
}

fn holder<'a, 'b>(near: &'b [Anchor<'a>]) -> Option<&'b Anchor<'a>> {
    near.iter().find(|anchor| anchor.is_inside)
}

fn share_an_anchor(first: &[Anchor], second: &[Anchor]) -> bool {
    first.iter().any(|a| second.iter().any(|b| (a.name, a.offset) == (b.name, b.offset)))
}

fn is_text(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().all(|it| it.is_ascii_graphic() || it.is_ascii_whitespace())
}

/// The linker may put a literal at the end of a longer one.
fn end_alike(first: &[u8], second: &[u8]) -> bool {
    !first.is_empty() && !second.is_empty() && (first.ends_with(second) || second.ends_with(first))
}

impl Meaning<'_> {
    pub fn likeness(&self, other: &Meaning) -> Likeness {
        use Meaning::*;
        let is_same = match (self, other) {
            (Image { near, .. }, Image { near: others, .. }) if share_an_anchor(near, others) => {
                true
            }
            (Image { near, before, text }, Image { near: others, before: led, text: said }) => {
                match holder(near).zip(holder(others)) {
                    Some(_) => false,
                    // A literal has no name. A pointer that has passed its end has it behind.
                    None => text == said || end_alike(before, led) || !is_text(text),
                }
            }
            (Stack { near }, Stack { near: others }) => {
                share_an_anchor(near, others) || holder(near).zip(holder(others)).is_none()
            }
            (Within { region, offset }, Within { region: other, offset: distance })
                if region == other =>
            {
                offset == distance
            }
            (Code, Code) | (Anonymous, Anonymous) => true,
            _ => return Likeness::Unlike,
        };
        if is_same { Likeness::Same } else { Likeness::Elsewhere }
    }
}

impl Display for Meaning<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Image { near, .. } | Self::Stack { near } if let Some(anchor) = holder(near) => {
                match anchor.offset {
                    0 => write!(out, "&{}", anchor.name),
                    offset => write!(out, "&{} + {offset} bytes", anchor.name),
                }
            }
            Self::Image { text, .. } if is_text(text) => out.write_str(&quote(text)),
            Self::Image { .. } => out.write_str("an address in the executable"),
            Self::Stack { .. } => out.write_str("an address on the stack"),
            Self::Within { region, offset } => write!(out, "{region} + {offset:#x}"),
            Self::Code => out.write_str("an address within a function"),
            Self::Anonymous => out.write_str("an address in mapped memory"),
        }
    }
}
