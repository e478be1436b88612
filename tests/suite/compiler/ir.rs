//! Pins what the front ends lower to. `SNAPSHOTS=overwrite` rewrites the `.ir` files.

use snapbox::{Assert, Data};

use crate::support::{KALEIDOC, Output, Sandbox, files_in};

#[test]
fn each_sample_lowers_to_its_snapshot() {
    let folder = "tests/suite/compiler/lowering";
    for source in [files_in(folder, "c"), files_in(folder, "ks")].concat() {
        let mut command = Sandbox::new().command(KALEIDOC);
        command
            .current_dir(source.parent().unwrap())
            .args(["--target=x86_64-linux-gnu", "--emit=ir"]);
        let text = Output::of(command.arg(source.file_name().unwrap())).success().stdout;
        let expected = Data::read_from(&source.with_extension("ir"), None);
        Assert::new().action_env("SNAPSHOTS").eq(text, expected.raw());
    }
}
