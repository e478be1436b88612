//! Pins each text form. `SNAPSHOTS=overwrite` rewrites the files.

use snapbox::{Assert, Data};

use super::{emit, samples};
use crate::support::checkout;

#[track_caller]
fn check(snapshot: &str, words: &str) {
    let sandbox = samples();
    let folder = sandbox.path("").canonicalize().unwrap();
    let map = format!("-ffile-prefix-map={}=/src", folder.display());
    let text = emit(&sandbox, &format!("--target x86_64-linux-gnu {words}"), &[&map]);
    let expected =
        Data::read_from(&checkout("tests/suite/annotate/snapshots").join(snapshot), None);
    Assert::new().action_env("SNAPSHOTS").eq(text, expected.raw());
}

#[test]
fn ir() {
    check("powers-O0.ll", "--emit annotated-ir -g --function squares powers.ks");
    check("powers-O2.ll", "--emit annotated-ir -O2 --hide-metadata powers.ks");
    check("shadow-Og.ll", "--emit annotated-ir -Og --function total shadow.ks");
    check("tour-O1.ll", "--emit annotated-ir -O1 -g --hide-metadata --function classify tour.c");
}

#[test]
fn assembly() {
    check("powers-O0.s", "--emit annotated-asm --hide-metadata --function squares powers.ks");
    check("powers-Og.s", "--emit annotated-asm -Og -g --function squares powers.ks");
    check("tour-O1.s", "--emit annotated-asm -O1 --hide-metadata tour.c");
}

#[test]
fn assembly_for_other_targets() {
    let words = "--emit annotated-asm --hide-metadata --function squares powers.ks";
    check("powers-aarch64-O0.s", &format!("{words} --target aarch64-linux-gnu"));
    check("powers-riscv64-O1.s", &format!("{words} -O1 --target riscv64-linux-gnu"));
}

#[test]
fn graphs() {
    check("tour-O0.cfg", "--emit cfg tour.c");
    check("tour-O1.dot", "--emit cfg-dot -O1 tour.c");
}

#[test]
fn changes() {
    check("powers-O1.diff", "--print-changes -O1 --function main powers.ks");
}
