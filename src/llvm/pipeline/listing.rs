//! What the changes to `-Og`'s x86-64 assembly need to know of its lines.

pub const START_OF_INLINE_ASSEMBLY: &[u8] = b"#APP";
pub const END_OF_INLINE_ASSEMBLY: &[u8] = b"#NO_APP";

pub fn lines(assembly: &[u8]) -> Vec<&[u8]> {
    assembly.split_inclusive(|&byte| byte == b'\n').collect()
}

/// The first line past `after` that is no remark.
pub fn next_code(lines: &[&[u8]], after: usize) -> Option<usize> {
    (after + 1..lines.len()).find(|&index| !is_remark(lines[index]))
}

/// Whether `line` is one that `-g` or comments may add, which must not change the code.
fn is_remark(line: &[u8]) -> bool {
    let text = line.trim_ascii();
    let starts = [&b"#"[..], b".loc\t", b".file\t", b".Ltmp"];
    text != START_OF_INLINE_ASSEMBLY && starts.iter().any(|start| text.starts_with(start))
}
