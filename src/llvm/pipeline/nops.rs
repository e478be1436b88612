//! At `-Og`, takes needless anchors out of x86-64 assembly.
//!
//! An anchor holds a statement's place through the optimiser. After that, the instruction that
//! follows it can give the statement its address just as well: a `nop` changes nothing, so a
//! debugger that stops there sees the same moment.

use super::listing::{self, next_code};
use super::pinned::Mark;

/// How the instructions start that may take an anchor's place. A call needs its own row, a prefix
/// may have a line to itself, a breakpoint on `rep` fires in each round, and debuggers take a `pop`
/// or a `ret` to mean that the frame is gone.
const STAND_INS: [&str; 23] = [
    "add", "and", "bt", "cmp", "cvt", "dec", "imul", "inc", "j", "leal", "leaq", "mov", "mul",
    "neg", "or", "ro", "sa", "set", "sh", "sub", "test", "ucomi", "xor",
];

/// Puts each instruction that follows an anchor in its place, and so in its row and its scope.
pub fn replace(assembly: &[u8]) -> Vec<u8> {
    let mut lines = listing::lines(assembly);
    for index in 1..lines.len() {
        if matches!(Mark::on_line(lines[index]), Some(Mark::Anchor | Mark::AnchorWithinLine))
            && let Some(next) = next_code(&lines, index).filter(|&it| can_stand_in(lines[it]))
        {
            lines[index] = std::mem::take(&mut lines[next]);
            // It is no longer inline assembly.
            lines[index - 1] = b"";
            lines[index + 1] = b"";
        }
    }
    lines.concat()
}

/// A label is not indented. Other paths join there, which must not stop for this statement.
fn can_stand_in(line: &[u8]) -> bool {
    let Some(instruction) = line.strip_prefix(b"\t") else { return false };
    STAND_INS.iter().any(|start| instruction.starts_with(start.as_bytes()))
}

#[cfg(test)]
mod tests {
    const ANCHOR: &str = "\t#APP\n\tnop\t# anchor\n\t#NO_APP\n";

    fn replaced(text: &str) -> String {
        String::from_utf8(super::replace(text.as_bytes())).unwrap()
    }

    #[test]
    fn the_next_instruction_moves_into_the_anchor_s_row() {
        let call = "\t.loc\t0 2 7\n\tmovl\t$1, %edi\n\tcallq\tf\n";
        let expected = "\tmovl\t$1, %edi\n\t.loc\t0 2 7\n\tcallq\tf\n";
        assert_eq!(replaced(&format!("{ANCHOR}{call}")), expected);
    }

    #[test]
    fn each_statement_keeps_an_address_of_its_own() {
        let text = format!("{ANCHOR}{ANCHOR}\tincl\t%eax\n");
        assert_eq!(replaced(&text), format!("{ANCHOR}\tincl\t%eax\n"));
    }

    #[test]
    fn other_anchors_stay() {
        for after in [".LBB0_1:\n\tincl\t%eax\n", "\tcallq\tf\n", "\trep;movsq\n", "\tpopq\t%rbp\n"]
        {
            let text = format!("{ANCHOR}{after}");
            assert_eq!(replaced(&text), text);
        }
    }

    #[test]
    fn the_program_s_own_nop_stays() {
        let text = "\t#APP\n\tnop\n\t#NO_APP\n\tincl\t%eax\n";
        assert_eq!(replaced(text), text);
    }
}
