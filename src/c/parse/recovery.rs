//! Finds the place to go on from after a syntax error.

use super::*;

impl Parser<'_> {
    /// Skips past the end of the statement or declaration, or up to the `}` of the block it is in.
    pub(super) fn recover(&mut self) {
        use TokenKind::*;
        let mut unclosed = std::mem::take(&mut self.unclosed_braces);
        let mut depth = 0usize;
        loop {
            match self.token.kind {
                End => {
                    self.failed_at = Some(self.token.span);
                    return;
                }
                Semicolon if depth == 0 => return self.advance(),
                OpenBrace => depth += 1,
                CloseBrace if depth > 0 => {
                    depth -= 1;
                    let goes_on = matches!(self.peek().kind, Semicolon | Comma | CloseParen | Else);
                    if depth == 0 && unclosed == 0 && !goes_on {
                        return self.advance();
                    }
                }
                CloseBrace if unclosed > 0 => unclosed -= 1,
                CloseBrace => return,
                _ => {}
            }
            self.skip_token();
            if depth == 0 && unclosed == 0 && self.at_likely_statement() {
                return;
            }
        }
    }

    /// Whether `span` is further right than the present external declaration starts.
    pub(super) fn is_indented(&self, span: Span) -> bool {
        self.preprocessor.column(span) > self.preprocessor.column(self.external_start)
    }

    /// After an error among the braces, what is left of a body looks like external declarations,
    /// but for its indentation.
    pub(super) fn skip_remains(&mut self) {
        let starts_afresh = !self.token.starts_line && self.starts_specifiers(self.token);
        if starts_afresh || !self.is_indented(self.token.span) {
            return;
        }
        while !self.at(TokenKind::End)
            && (!self.token.starts_line || self.is_indented(self.token.span))
        {
            self.skip_token();
        }
        if self.eat(TokenKind::CloseBrace) {
            self.eat(TokenKind::Semicolon);
        }
    }

    /// Whether a line starts here with a keyword that hardly ever continues a statement.
    fn at_likely_statement(&self) -> bool {
        use TokenKind::*;
        self.token.starts_line
            && (matches!(
                self.token.kind,
                If | While | For | Do | Switch | Case | Return | Break | Continue | Goto
            ) || (self.starts_specifiers(self.token) && !self.at(Identifier)))
    }

    /// Skips past the `)` that closes a `(` already taken, unless a block gets in the way.
    pub(super) fn recover_to_closing_parenthesis(&mut self) -> Parsed<()> {
        let mut depth = 1usize;
        while depth > 0 {
            match self.token.kind {
                TokenKind::End | TokenKind::OpenBrace | TokenKind::CloseBrace => return None,
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
            self.skip_token();
        }
        Some(())
    }

    fn skip_token(&mut self) {
        if self.at(TokenKind::Identifier) {
            self.excused.push(self.token.name);
        }
        self.advance();
    }
}
