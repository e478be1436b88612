//! Runs the commands in the README and the manual, and holds their output against what is shown.
//!
//! In a `console` block each `$` line is a command. `...` stands for any lines and `[..]` for any
//! text in a line. A page's commands share a folder that has `examples`, `debug-fixtures` and
//! `tests/toy`.

use std::path::Path;

use crate::support::{KALEIDOC, Output, Sandbox, checkout, files_in, search_path};

/// Each command of a page, with the output shown under it.
fn transcript(page: &str) -> Vec<(String, String)> {
    let mut commands: Vec<(String, String)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match (line.strip_prefix("$ "), commands.last_mut()) {
                (Some(command), _) => commands.push((command.to_owned(), String::new())),
                (None, Some((command, _))) if command.ends_with('\\') => {
                    *command += &format!("\n{line}")
                }
                (None, Some((_, output))) => *output += &format!("{line}\n"),
                (None, None) => panic!("output before any command: {line}"),
            }
        }
    }
    commands
}

/// Tabs and spaces at the ends of lines do not survive editors.
fn tidy(text: &str) -> String {
    text.trim_end()
        .lines()
        .map(|line| format!("{}\n", line.trim_end().replace('\t', " ")))
        .collect()
}

fn pages() -> Vec<std::path::PathBuf> {
    [checkout("README.md")].into_iter().chain(files_in("docs", "md")).collect()
}

#[test]
fn commands_print_what_the_docs_show() {
    let path =
        format!("{}:{}", Path::new(KALEIDOC).parent().unwrap().display(), search_path().display());
    let mut count = 0;
    for page in pages() {
        let sandbox = Sandbox::new();
        let mut copy = sandbox.command("cp");
        copy.args(["-r", "--parents", "examples", "debug-fixtures", "tests/toy"]);
        Output::of(copy.arg(sandbox.path("")).current_dir(checkout(""))).success();
        for (command, shown) in transcript(&std::fs::read_to_string(&page).unwrap()) {
            println!("{}: $ {command}", page.display());
            let mut shell = sandbox.command("bash");
            shell
                .args(["-c", &format!("exec 2>&1\n{command}")])
                .env("PATH", &path)
                .env("HOME", sandbox.path(""));
            snapbox::Assert::new()
                .normalize_paths(false)
                .eq(tidy(&Output::of(&mut shell).stdout), tidy(&shown));
            count += 1;
        }
    }
    assert!(count > 20, "only {count} commands were found");
}

#[test]
fn links_lead_to_files() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String =
            text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        for target in prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(
                target.starts_with("https://")
                    || page.with_file_name(target).exists()
                    || target.is_empty(),
                "{page:?} links to {target}"
            );
        }
    }
}
