//! `kaleidoc verify`.

mod report_options;

pub(super) use report_options::ReportOptions;

#[derive(clap::Args)]
pub struct Arguments {}

pub(super) fn run(_: Arguments) -> super::Result {
    Err("not implemented yet".into())
}
