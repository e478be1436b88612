//! Shows the part of a macro's expansion that made an instruction.

use unicode_width::UnicodeWidthStr;

use crate::annotate::catalog::{Catalog, Expansion};
use crate::annotate::excerpt::{self, printable};

/// How many bytes of the expansion are shown on each side of the token.
const CONTEXT: usize = 36;

/// The most macros of a chain that are named.
const MAX_CHAIN: usize = 6;

pub struct Window {
    pub text: String,
    /// To put under `text`. It marks the token, and says where that was spelt.
    pub underline: String,
}

pub fn window(catalog: &Catalog, Expansion { text, token }: Expansion) -> Window {
    let from = text.floor_char_boundary(token.range.start.saturating_sub(CONTEXT));
    let to = text.floor_char_boundary(token.range.start + 2 * CONTEXT);
    let end = token.range.end.min(to);
    let cut = |is_cut| if is_cut { "..." } else { "" };
    let before = cut(from > 0).to_owned() + &printable(&text[from..token.range.start]);
    let own = printable(&text[token.range.start..end]);
    let after = printable(&text[end..to]) + cut(to < text.len());
    let mut chain: Vec<_> = (token.spellings.iter().take(MAX_CHAIN))
        .map(|spelling| match &spelling.within {
            Some(name) => {
                format!("{name} ({})", excerpt::file_and_line(catalog.sources, spelling.span))
            }
            None => "an argument".to_owned(),
        })
        .collect();
    chain.extend((token.spellings.len() > MAX_CHAIN).then(|| "...".to_owned()));
    let marks = " ".repeat(before.width()) + &"^".repeat(own.width().max(1));
    Window {
        text: [before, own, after].concat(),
        underline: format!("{marks} from {}", chain.join(", from ")),
    }
}
