//! Runs the commands in the README and the manual, and holds their output against what is shown.
//!
//! In a `console` block each `$` line is a command, and `...` stands for any lines. In one that opens
//! with `console numbers-vary`, a number stands for any. A page's commands share a
//! folder that has `examples`, `debug-fixtures` and `tests/toy`.

use std::path::Path;

use crate::support::{KALEIDOC, Output, Sandbox, checkout, files_in, search_path};

/// A command, and the pattern of the output that is shown under it.
struct Example {
    command: String,
    output: String,
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    for block in page.split("```console").skip(1) {
        let (note, block) = block.split_once('\n').unwrap();
        for line in block.lines().take_while(|line| *line != "```") {
            assert!(!line.contains("[..]"), "a wildcard where readers expect output: {line}");
            if let Some(command) = line.strip_prefix("$ ") {
                examples.push(Example { command: command.to_owned(), output: String::new() });
                continue;
            }
            let example = examples.last_mut().expect("a block starts with a command");
            match note {
                _ if example.command.ends_with('\\') => example.command += &format!("\n{line}"),
                " numbers-vary" => example.output += &format!("{}\n", with_any_numbers(line)),
                "" => example.output += &format!("{line}\n"),
                _ => panic!("an unknown kind of block: {note}"),
            }
        }
    }
    examples
}

fn with_any_numbers(line: &str) -> String {
    let words =
        line.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() == b.is_ascii_alphanumeric());
    let is_number = |word: &[u8]| word[0].is_ascii_digit();
    words.map(|word| if is_number(word) { "[..]" } else { str::from_utf8(word).unwrap() }).collect()
}

/// Tabs and spaces at the ends of lines do not survive editors.
fn tidy(text: &str) -> String {
    text.trim_end()
        .lines()
        .map(|line| format!("{}\n", line.trim_end().replace('\t', " ")))
        .collect()
}

fn pages() -> Vec<std::path::PathBuf> {
    [checkout("README.md"), checkout("CONTRIBUTING.md")]
        .into_iter()
        .chain(files_in("docs", "md"))
        .collect()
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
        for Example { command, output } in examples(&std::fs::read_to_string(&page).unwrap()) {
            println!("{}: $ {command}", page.display());
            let mut shell = sandbox.command("bash");
            shell
                .args(["-c", &format!("exec 2>&1\n{command}")])
                .env("PATH", &path)
                .env("HOME", sandbox.path(""));
            snapbox::Assert::new()
                .normalize_paths(false)
                .eq(tidy(&Output::of(&mut shell).stdout), tidy(&output));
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
