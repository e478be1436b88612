//! Keeps what each use of a macro became, for the views that show source beside code.

use super::Preprocessor;
use crate::c::token::Token;
use crate::ir::{Module, Origin};
use crate::source::expansions::{ExpandedToken, Expansions, Spelling};
use crate::source::{FileId, Span};

#[derive(Default)]
pub struct Recorder {
    expansions: Expansions,
    /// Where the use starts that the last text belongs to.
    latest_use: Option<(FileId, u32)>,
}

impl Preprocessor<'_> {
    /// `token` goes to the parser.
    #[cold]
    pub(super) fn record_token(&mut self, token: Token) {
        let Some(id) = token.span.expansion else { return };
        let Recorder { expansions, latest_use } = &mut self.recorder;
        let this_use = Some((token.span.file, token.span.start));
        if std::mem::replace(latest_use, this_use) != this_use {
            expansions.texts.push(String::new());
        }
        let index = expansions.texts.len() - 1;
        let text = &mut expansions.texts[index];
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        let start = text.len();
        text.push_str(token.spelling(&self.names));
        let range = start..text.len();
        let expanded = ExpandedToken { text: index, range, spellings: Vec::new() };
        expansions.tokens.entry(id).or_insert(expanded);
    }

    /// The expansions that made the code of `module`, if they were asked for.
    pub fn expansions(&mut self, module: &Module) -> Expansions {
        let Expansions { texts, tokens: mut recorded } =
            std::mem::take(&mut self.recorder.expansions);
        let mut expansions = Expansions { texts, ..Expansions::default() };
        if recorded.is_empty() {
            return expansions;
        }
        for block in module.definitions().flat_map(|(_, _, body)| body.blocks.values()) {
            for index in 0..=block.operations.len() {
                if let Origin::Source { span, .. } = block.origin(index)
                    && let Some(id) = span.expansion
                    && let Some(token) = recorded.remove(&id)
                {
                    let spellings = self.way_out_of_macros(span);
                    expansions.tokens.insert(id, ExpandedToken { spellings, ..token });
                }
            }
        }
        expansions
    }

    fn way_out_of_macros(&self, span: Span) -> Vec<Spelling> {
        let name = |id| self.names[self.macros[id].name].to_owned();
        let steps = self.trace.steps(span, &self.macros);
        steps.map(|step| Spelling { span: step.span, within: step.within.map(name) }).collect()
    }
}
