//! However a file is damaged, the verifier reports and ends.

use super::*;

/// Raise it with `KALEIDOC_MUTANTS` for a longer search.
const MUTANTS: usize = 150;

/// Changes a few bytes of the debug sections or of the ELF structure, or cuts the file short.
fn mutate(original: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let file = object::File::parse(original).unwrap();
    let is_read =
        |name: &str| ["debug", "eh_frame", "symtab"].iter().any(|part| name.contains(part));
    let sections =
        file.sections().filter(|section| is_read(section.name().unwrap()) && section.size() > 0);
    let mut regions: Vec<_> =
        sections.map(|section| section_range(original, section.name().unwrap())).collect();
    // The section headers come last.
    regions.push(original.len() - 64 * file.sections().count()..original.len());
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..5) {
        let region = random.choice(&regions).unwrap();
        let at = random.usize(region.clone());
        let end = (at + random.usize(1..9)).min(region.end);
        match random.u8(..4) {
            0 => bytes[at] ^= 1 << random.u8(..8),
            1 => bytes[at] = random.u8(..),
            2 => bytes[at..end].fill(0xff),
            _ => bytes[at..end].fill(0),
        }
    }
    if random.u8(..20) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
    }
    bytes
}

fn check(seed: u64, build: &str) {
    let sandbox = programs();
    run(&sandbox, &format!("{build} -o original"));
    let original = sandbox.read("original");
    let mut random = fastrand::Rng::with_seed(seed);
    let count = std::env::var("KALEIDOC_MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
    let mut names = String::new();
    for number in 0..count {
        sandbox.write(format!("m{number}"), mutate(&original, &mut random));
        names += &format!(" m{number}");
    }
    let verdict = Verdict::of(&sandbox, &format!("--stats {names}"));
    assert!(matches!(verdict.status, Some(1 | 2)));
    let suites = verdict.report["suites"].as_array().unwrap();
    let is_caught = |suite: &&Value| {
        suite["cases"]
            .as_array()
            .unwrap()
            .iter()
            .any(|case| case["status"] == "failed" || case["status"] == "error")
    };
    assert_eq!(suites.len(), count);
    assert!(suites.iter().filter(is_caught).count() > count / 2);
}

#[test]
fn an_executable_from_gcc() {
    check(1, "gcc -O2 -g sample.c");
}

#[test]
fn an_executable_from_clang() {
    check(2, "clang-22 -gdwarf-4 sample.c");
}

#[test]
fn an_object_for_risc_v() {
    check(3, "clang-22 --target=riscv64-linux-gnu -O2 -g -c portable.c");
}

#[cfg(feature = "llvm")]
#[test]
fn an_executable_from_kaleidoc() {
    check(4, "kaleidoc -g sample.ks");
}
