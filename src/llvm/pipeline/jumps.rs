//! At `-Og`, takes needless jumps out of x86-64 assembly.
//!
//! LLVM ends each branch with two jumps, and leaves it to the passes that move blocks to drop the
//! one that only goes to the next. `-Og` runs neither of them.

use super::listing::{self, END_OF_INLINE_ASSEMBLY, START_OF_INLINE_ASSEMBLY};

/// Conditions, each beside its opposite.
const OPPOSITES: [[&str; 2]; 8] = [
    ["je", "jne"],
    ["jl", "jge"],
    ["jg", "jle"],
    ["ja", "jbe"],
    ["jb", "jae"],
    ["js", "jns"],
    ["jp", "jnp"],
    ["jo", "jno"],
];

const BLOCK_LABEL: &str = ".LBB";

struct Jump<'a> {
    mnemonic: &'a str,
    target: &'a str,
}

impl<'a> Jump<'a> {
    /// `line` as a jump to one of LLVM's own blocks.
    fn parse(line: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(line.strip_prefix(b"\t").filter(|it| it.starts_with(b"j"))?);
        let mut words = text.ok()?.split_ascii_whitespace();
        let mnemonic = words.next()?;
        let target = words.next().filter(|target| target.starts_with(BLOCK_LABEL))?;
        Some(Self { mnemonic, target })
    }

    fn opposite(&self) -> Option<&'static str> {
        let pair = OPPOSITES.iter().find(|pair| pair.contains(&self.mnemonic))?;
        pair.iter().copied().find(|&other| other != self.mnemonic)
    }

    fn lands_on(&self, line: &[u8]) -> bool {
        line.strip_prefix(self.target.as_bytes()).is_some_and(|rest| rest.starts_with(b":"))
    }
}

pub fn straighten(assembly: &[u8]) -> Vec<u8> {
    let lines = listing::lines(assembly);
    let next_code = |after| listing::next_code(&lines, after);
    let mut output = Vec::with_capacity(assembly.len());
    let mut dropped = None;
    let mut is_inline_assembly = false;
    for (index, &line) in lines.iter().enumerate() {
        match line.trim_ascii() {
            START_OF_INLINE_ASSEMBLY => is_inline_assembly = true,
            END_OF_INLINE_ASSEMBLY => is_inline_assembly = false,
            _ => {}
        }
        let first = Jump::parse(line).filter(|_| !is_inline_assembly);
        let goes_nowhere = |jump: &Jump| {
            jump.mnemonic == "jmp" && next_code(index).is_some_and(|it| jump.lands_on(lines[it]))
        };
        let shortened = || {
            let branch = first.as_ref()?;
            let opposite = branch.opposite()?;
            let second = next_code(index)?;
            let jump = Jump::parse(lines[second]).filter(|it| it.mnemonic == "jmp")?;
            let label = lines[next_code(second)?];
            if jump.lands_on(label) {
                return Some((second, line.to_vec()));
            }
            let reversed = format!("\t{opposite}\t{}\n", jump.target);
            branch.lands_on(label).then(|| (second, reversed.into_bytes()))
        };
        if let Some((second, branch)) = shortened() {
            dropped = Some(second);
            output.extend(branch);
        } else if dropped != Some(index) && !first.as_ref().is_some_and(goes_nowhere) {
            output.extend(line);
        }
    }
    output
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(before: &str, after: &str) {
        assert_eq!(super::straighten(before.as_bytes()), after.as_bytes());
    }

    #[test]
    fn a_jump_to_the_next_block_goes() {
        check("\tje\t.LBB0_2\n\tjmp\t.LBB0_1\n.LBB0_1:\n", "\tje\t.LBB0_2\n.LBB0_1:\n");
        check("\tjmp\t.LBB0_1\n.LBB0_1:\n", ".LBB0_1:\n");
    }

    #[test]
    fn a_branch_over_a_jump_is_reversed() {
        check(
            "\tjl\t.LBB0_1\n\tjmp\t.LBB0_2\n.Ltmp1:\n.LBB0_1:\n",
            "\tjge\t.LBB0_2\n.Ltmp1:\n.LBB0_1:\n",
        );
    }

    #[test]
    fn other_jumps_stay() {
        for text in [
            "\tje\t.LBB0_2\n\tjmp\t.LBB0_1\n.LBB0_10:\n",
            "\tje\t.LBB0_2\n.LBB0_1:\n\tjmp\t.LBB0_3\n.LBB0_2:\n",
            "\t#APP\n\tje\t.LBB0_2\n\tjmp\t.LBB0_1\n\t#NO_APP\n.LBB0_1:\n",
        ] {
            check(text, text);
        }
    }
}
