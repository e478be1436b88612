//! Warns where the layout of `if`, `else`, `for` or `while` tells another story than the grammar.

use super::*;
use crate::c::lints::*;
use crate::support::width_with_tabs;

/// A statement that starts further into its line is not looked at, so a long line costs no more.
const LONGEST_INDENT: usize = 200;

/// A keyword, and the statement without braces that it controls.
struct Guarded<'t> {
    keyword: Token,
    body: Span,
    /// The token after the body.
    next: Token,
    text: &'t str,
}

/// Where something starts on its line, as an editor shows it.
#[derive(Clone, Copy)]
struct Position {
    line_start: usize,
    column: usize,
    /// The column of the line's first word.
    indent: usize,
}

impl Parser<'_> {
    /// Reads the statement that `keyword` controls.
    pub(super) fn guarded_body(&mut self, keyword: Token) -> Parsed<StatementId> {
        if self.at(TokenKind::OpenBrace) {
            return self.body();
        }
        let head_end = self.previous;
        let first = self.token;
        let body = self.body()?;
        if self.syntax_errors == 0 && keyword.span.expansion.is_none() {
            let warning = self.dangling_else(keyword, body).or_else(|| match first.kind {
                TokenKind::Semicolon => self.empty_body(keyword, head_end, first.span),
                _ => self.misleading_sequel(keyword, first.span),
            });
            warning.into_iter().for_each(|warning| self.preprocessor.report(warning));
        }
        Some(body)
    }

    fn dangling_else(&self, keyword: Token, body: StatementId) -> Option<Diagnostic> {
        let Statement { kind: StatementKind::If { arms, otherwise }, span } =
            &self.ast.statements[body]
        else {
            return None;
        };
        let has_else = otherwise.is_some() || arms.len() > 1;
        let is_doubtful = keyword.kind == TokenKind::If && has_else && !self.at(TokenKind::Else);
        (is_doubtful && span.expansion.is_none()).then(|| {
            let message = "the `else` that follows belongs to the inner `if`, not to this one";
            DANGLING_ELSE.at(keyword.span, message).help("put braces round the body")
        })
    }

    fn guarded(&self, keyword: Token, body: Span) -> Option<Guarded<'_>> {
        let next = self.token;
        let is_in_order = [keyword.span, body, next.span]
            .is_sorted_by(|first, second| first.file == second.file && first.start <= second.start);
        let text = self.preprocessor.sources.file(body.file).text();
        is_in_order.then_some(Guarded { keyword, body, next, text })
    }

    /// A `;` that a macro leaves, or that has a line or a comment to itself, is meant.
    fn empty_body(&self, keyword: Token, head_end: Span, semicolon: Span) -> Option<Diagnostic> {
        let guarded = self.guarded(keyword, semicolon)?;
        let gap = guarded.text.get(head_end.end as usize..semicolon.start as usize)?;
        if semicolon.expansion.is_some() || !gap.trim_matches([' ', '\t']).is_empty() {
            return None;
        }
        let message = format!("this `;` is the whole body of the `{}`", guarded.word());
        let help = "remove it, or write `{}` if the body is meant to be empty";
        let lint = match keyword.kind {
            TokenKind::If if self.at(TokenKind::Else) => return None,
            TokenKind::If | TokenKind::Else => &EMPTY_BODY,
            _ if guarded.is_followed_by_a_body()? => &MISLEADING_INDENTATION,
            _ => return None,
        };
        Some(lint.at(semicolon, message).help(help))
    }

    fn misleading_sequel(&mut self, keyword: Token, body: Span) -> Option<Diagnostic> {
        use TokenKind::*;
        if matches!(self.token.kind, CloseBrace | Else | Semicolon | End) || self.starts_label() {
            return None;
        }
        let body_end = self.previous;
        let guarded = self.guarded(keyword, body)?;
        let next = guarded.next.span;
        let word = guarded.word();
        if next.expansion.is_some() && next.start == body.start {
            let message = format!("the `{word}` controls only the first statement of this macro");
            let help = "put the macro's statements in `do { ... } while (0)`";
            return Some(MULTISTATEMENT_MACROS.at(body, message).help(help));
        }
        let gap = guarded.text.get(body_end.end as usize..next.start as usize)?;
        let lint = match gap.contains('\n') {
            // Directives may give the two statements to different configurations.
            true if gap.contains('#') || !guarded.is_aligned()? => return None,
            true => &MISLEADING_INDENTATION,
            false if guarded.shares_its_line()? => &MISLEADING_LINE,
            false => return None,
        };
        let message = format!("this is laid out as if the `{word}` controlled it, but it does not");
        let warning = lint.at(next, message).related(keyword.span, "it controls one statement");
        Some(warning.help("put braces round the body, or move this statement out"))
    }
}

impl Guarded<'_> {
    fn word(&self) -> &'static str {
        match self.keyword.kind {
            TokenKind::If => "if",
            TokenKind::Else => "else",
            TokenKind::For => "for",
            _ => "while",
        }
    }

    fn position(&self, span: Span) -> Option<Position> {
        let before = &self.text.as_bytes()[..span.start as usize];
        let floor = before.len().saturating_sub(LONGEST_INDENT);
        let line_break = memchr::memrchr(b'\n', &before[floor..]).map(|at| floor + at + 1);
        let line_start = line_break.or((floor == 0).then_some(0))?;
        let lead = &self.text[line_start..before.len()];
        let blank = &lead[..lead.len() - lead.trim_start().len()];
        Some(Position { line_start, column: width_with_tabs(lead), indent: width_with_tabs(blank) })
    }

    /// Whether the next statement stands under the body, and further in than the keyword's line.
    fn is_aligned(&self) -> Option<bool> {
        let next = self.position(self.next.span)?;
        let body = self.position(self.body)?;
        let is_under = next.column == next.indent && next.column == body.column;
        Some(is_under && next.column > self.position(self.keyword.span)?.indent)
    }

    /// Whether the next statement is on the body's line, and the keyword starts its own.
    fn shares_its_line(&self) -> Option<bool> {
        let keyword = self.position(self.keyword.span)?;
        let body = self.position(self.body)?;
        let is_shared = self.position(self.next.span)?.line_start == body.line_start;
        Some(
            is_shared && (keyword.line_start < body.line_start || keyword.column == keyword.indent),
        )
    }

    /// Whether what follows an empty body looks like the real one.
    fn is_followed_by_a_body(&self) -> Option<bool> {
        let keyword = self.position(self.keyword.span)?;
        let next = self.position(self.next.span)?;
        let is_block = self.next.kind == TokenKind::OpenBrace && next.column >= keyword.indent;
        let is_indented = next.column == next.indent && next.column > keyword.indent;
        let is_statement = !matches!(self.next.kind, TokenKind::CloseBrace | TokenKind::Else);
        Some(keyword.column == keyword.indent && is_statement && (is_block || is_indented))
    }
}
