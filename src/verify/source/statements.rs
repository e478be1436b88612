//! Finds the statements of a C-like body that are sure to have code when nothing is optimised.

use std::ops::Range;

use super::text::{after_parentheses, is_word_byte, words};

pub struct Statement {
    /// Where it lies in the code.
    pub extent: Range<usize>,
    /// Whether it is just a call, which might never return.
    pub is_call: bool,
    /// Whether it is the use of a macro, which may have no code, or may leave the function.
    pub is_macro: bool,
}

/// The sure statements within `block`, up to the first thing that casts doubt on the rest: a
/// directive, an odd macro, a condition that may be constant, or a jump that is always taken.
pub fn sure_statements(
    code: &[u8],
    block: Range<usize>,
    is_variable: impl Fn(&[u8]) -> bool,
    may_be_macro: impl Fn(&[u8]) -> bool,
) -> Vec<Statement> {
    let code = &code[..block.end];
    let mut statements = Vec::new();
    let mut at = block.start + 1;
    let mut is_conditional = false;
    while let Some(&first) = code.get(at) {
        if first.is_ascii_whitespace() || b"{};".contains(&first) {
            at += 1;
            continue;
        }
        let rest = &code[at..];
        let word = &rest[..rest.iter().take_while(|&&byte| is_word_byte(byte)).count()];
        let after_word = rest[word.len()..].trim_ascii_start();
        let is_macro = !word.is_empty() && may_be_macro(word);
        let (length, is_sure) = match word {
            _ if first == b'#' => break,
            _ if is_macro => {
                let is_statement = |&end: &usize| {
                    after_word.starts_with(b"(") && rest[end..].trim_ascii_start().starts_with(b";")
                };
                let Some(length) = after_parentheses(rest).filter(is_statement) else { break };
                (length, true)
            }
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
                // `if (DEBUG && x)` has no code if `DEBUG` is 0.
                let operand = rest[word.len()..length]
                    .trim_ascii_start()
                    .get(1..)
                    .unwrap_or_default()
                    .trim_ascii_start();
                let starts_with_variable =
                    words(operand).next().is_some_and(|(at, word)| at == 0 && is_variable(word));
                let short_circuits =
                    operand.array_windows().any(|pair| pair == b"&&" || pair == b"||");
                if !mentions(&is_variable)
                    || short_circuits && !starts_with_variable && word != b"for"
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
            statements.push(Statement { extent: at..at + length, is_call, is_macro });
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
