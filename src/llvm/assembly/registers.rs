//! Each target's constraint letters and register names, in gcc's spelling and in LLVM's.

use super::constraints::Class::{self, *};
use crate::ir::Architecture::{self, *};

/// The names of each of x86's first eight registers. LLVM takes the first for any width.
const X86_INTEGERS: [&str; 8] = [
    "ax rax eax al ah",
    "bx rbx ebx bl bh",
    "cx rcx ecx cl ch",
    "dx rdx edx dl dh",
    "si rsi esi sil",
    "di rdi edi dil",
    "bp rbp ebp bpl",
    "sp rsp esp spl",
];

const RISCV_INTEGERS: &str = "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 \
    s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6";
const RISCV_FLOATS: &str = "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 \
    fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11";

/// The length of the constraint that `text` starts with, and what it allows.
pub fn constraint(architecture: Architecture, text: &str) -> Option<(usize, Vec<(Class, String)>)> {
    let letter = text.chars().next()?;
    let own = &letter.to_string();
    let meanings: &[(Class, &str)] = match (architecture, letter) {
        (_, 'r' | 'p') => &[(Integers, "r")],
        (_, 'm' | 'o' | 'V' | '<' | '>') => &[(Memory, "m")],
        (_, 'i' | 'n' | 's') => &[(Immediate, own)],
        (_, 'g' | 'X') => &[(Immediate, "i"), (Integers, "r"), (Memory, "m")],
        (X86_64, 'a') => &[(Integers, "{ax}")],
        (X86_64, 'b') => &[(Integers, "{bx}")],
        (X86_64, 'c') => &[(Integers, "{cx}")],
        (X86_64, 'd') => &[(Integers, "{dx}")],
        (X86_64, 'S') => &[(Integers, "{si}")],
        (X86_64, 'D') => &[(Integers, "{di}")],
        (X86_64, 'q' | 'Q' | 'R' | 'l') => &[(Integers, own)],
        (X86_64, 'x' | 'v') => &[(Floats, own)],
        (X86_64, 'Y') if text.starts_with("Yz") => {
            return Some((2, vec![(Floats, "{xmm0}".to_owned())]));
        }
        (X86_64, 'f') => &[(X87, own)],
        (X86_64, 't') => &[(X87, "{st}")],
        (X86_64, 'u') => &[(X87, "{st(1)}")],
        (X86_64, 'I'..='O' | 'e' | 'Z') => &[(Immediate, own)],
        (AArch64, 'w' | 'x' | 'y') => &[(Floats, own)],
        (AArch64, 'Q') => &[(Memory, own)],
        (AArch64, 'I'..='N' | 'S') => &[(Immediate, own)],
        (AArch64, 'Z') => &[(Immediate, "z")],
        (RiscV64, 'f') => &[(Floats, own)],
        (RiscV64, 'A') => &[(Memory, own)],
        (RiscV64, 'I'..='K' | 'S') => &[(Immediate, own)],
        _ => return None,
    };
    Some((1, meanings.iter().map(|&(class, code)| (class, code.to_owned())).collect()))
}

/// Whether `=@ccNAME` is a flag output.
pub fn is_condition(architecture: Architecture, name: &str) -> bool {
    let (name, known) = match architecture {
        X86_64 => (name.strip_prefix('n').unwrap_or(name), "a ae b be c e g ge l le o p s z"),
        AArch64 => (name, "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le"),
        RiscV64 => return false,
    };
    position(known, name).is_some()
}

/// The class of a register, and LLVM's one name for it.
pub fn find(architecture: Architecture, name: &str) -> Option<(Class, String)> {
    let name = name.trim_start_matches(['%', '#']);
    match architecture {
        X86_64 => find_x86(name),
        AArch64 => find_aarch64(name),
        RiscV64 => find_riscv(name),
    }
}

fn find_x86(name: &str) -> Option<(Class, String)> {
    if let Some(names) = X86_INTEGERS.iter().find(|names| position(names, name).is_some()) {
        return Some((Integers, names[..2].to_owned()));
    }
    if let Some(number @ 8..) = numbered(name.trim_end_matches(['d', 'w', 'b']), &["r"], 16) {
        return Some((Integers, format!("r{number}")));
    }
    if let Some(number) = numbered(name, &["xmm", "ymm", "zmm"], 32) {
        return Some((Floats, format!("xmm{number}")));
    }
    match name.strip_suffix(')').and_then(|name| numbered(name, &["st("], 8)) {
        Some(0) => return Some((X87, "st".to_owned())),
        Some(_) => return Some((X87, name.to_owned())),
        None if name == "st" => return Some((X87, name.to_owned())),
        None => {}
    }
    // These can be clobbered, but hold no operand.
    let is_known = numbered(name, &["mm", "k"], 8).is_some()
        || position("flags fpsr fpcr dirflag", name).is_some();
    is_known.then(|| (Memory, name.to_owned()))
}

fn find_aarch64(name: &str) -> Option<(Class, String)> {
    let integer = match numbered(name, &["x", "w", "r"], 31) {
        Some(29) => Some("fp".to_owned()),
        Some(30) => Some("lr".to_owned()),
        Some(number) => Some(format!("x{number}")),
        None => position("fp lr sp", name).map(|_| name.to_owned()),
    };
    let float = || {
        numbered(name, &["v", "q", "d", "s", "h", "b"], 32)
            .map(|number| (Floats, format!("v{number}")))
    };
    integer.map(|name| (Integers, name)).or_else(float)
}

fn find_riscv(name: &str) -> Option<(Class, String)> {
    let name = if name == "fp" { "s0" } else { name };
    let integer = numbered(name, &["x"], 32).or_else(|| position(RISCV_INTEGERS, name));
    let float = numbered(name, &["f"], 32).or_else(|| position(RISCV_FLOATS, name));
    integer
        .map(|number| (Integers, format!("x{number}")))
        .or(float.map(|number| (Floats, format!("f{number}"))))
}

/// The number after one of `prefixes`, if it is less than `count`.
fn numbered(name: &str, prefixes: &[&str], count: usize) -> Option<usize> {
    let digits = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix))?;
    digits.parse().ok().filter(|number: &usize| *number < count && number.to_string() == digits)
}

fn position(words: &str, word: &str) -> Option<usize> {
    words.split(' ').position(|it| it == word)
}
