//! Finds the statements of a C-like body that are sure to have code when nothing is optimised.

use std::ops::Range;

use super::text::{after_parentheses, is_word_byte, words};

pub struct Statement {
    /// Where it lies in the code.
    pub extent: Range<usize>,
    /// Whether it is just a call, which might never return.
    pub is_call: bool,
}

/// The sure statements within `block`, up to the first thing that casts doubt on the rest: a
/// directive, a macro, a condition that may be constant, or a jump that is always taken.
pub fn sure_statements(
    code: &[u8],
    block: Range<usize>,
    is_variable: impl Fn(&[u8]) -> bool,
    may_be_macro: impl Fn(&[u8]) -> bool,
) -> Vec<Statement> {
    let code = &code[..block.end];
    let mut statements = Vec::new();
    let (mut at, mut is_conditional) = (block.start + 1, false);
    while let Some(&first) = code.get(at) {
        if first.is_ascii_whitespace() || b"{};".contains(&first) {
            at += 1;
            continue;
        }
        let rest = &code[at..];
        let word = &rest[..rest.iter().take_while(|&&byte| is_word_byte(byte)).count()];
        let after_word = rest[word.len()..].trim_ascii_start();
        let (length, is_sure) = match word {
            _ if first == b'#' || !word.is_empty() && may_be_macro(word) => break,
            b"else" | b"do" => (word.len(), false),
            b"case" => (
                rest.iter().position(|&byte| byte == b':').map_or(rest.len(), |end| end + 1),
                false,
            ),
            [_, ..] if after_word.starts_with(b":") && !after_word.starts_with(b"::") => {
                (rest.len() - after_word.len() + 1, false)
            }
            b"if" | b"while" | b"for" | b"switch" => {
                let Some(length) = after_parentheses(rest) else { break };
                let mentions = |test: &dyn Fn(&[u8]) -> bool| {
                    words(&rest[..length]).any(|(_, word)| test(word))
                };
                if !mentions(&is_variable)
                    || mentions(&|word| matches!(word, b"sizeof" | b"constexpr"))
                {
                    break;
                }
                is_conditional = true;
                (length, true)
            }
            _ => {
                let length = statement_length(rest);
                (length, has_effect(word, &rest[..length]))
            }
        };
        if rest[..length].contains(&b'#') {
            break;
        }
        if is_sure {
            let is_call = after_word.starts_with(b"(") && !is_conditional && word != b"return";
            statements.push(Statement { extent: at..at + length, is_call });
        }
        if matches!(word, b"return" | b"goto") && !is_conditional {
            break;
        }
        at += length.max(1);
    }
    statements
}

/// Up to the semicolon that is in no brackets.
fn statement_length(code: &[u8]) -> usize {
    let mut depth = 0_isize;
    let ends = |&byte: &u8| {
        depth +=
            isize::from(matches!(byte, b'(' | b'{')) - isize::from(matches!(byte, b')' | b'}'));
        depth < 0 || depth == 0 && byte == b';'
    };
    code.iter().position(ends).unwrap_or(code.len())
}

fn has_effect(first_word: &[u8], statement: &[u8]) -> bool {
    let is_static = words(statement).any(|(_, word)| {
        matches!(
            word,
            b"static"
                | b"extern"
                | b"typedef"
                | b"enum"
                | b"constexpr"
                | b"using"
                | b"sizeof"
                | b"_Static_assert"
                | b"static_assert"
        )
    });
    let assigns = statement.contains(&b'=') && !statement.starts_with(b"(void)")
        || statement.array_windows().any(|pair| pair == b"++" || pair == b"--");
    let calls = !first_word.is_empty()
        && statement[first_word.len()..].trim_ascii_start().starts_with(b"(");
    first_word == b"return" || !is_static && (assigns || calls)
}
