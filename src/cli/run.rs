//! `kaleidoc run`.

#[derive(clap::Args)]
pub struct Arguments {}

pub(super) fn run(_: Arguments) -> super::Result {
    Err("not implemented yet".into())
}
