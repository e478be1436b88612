//! `-v`, `-dumpmachine` and the other ways in which build systems ask about a compiler.

use std::process::Stdio;

use super::signals::without_interruption;
use super::{Outcome, terminal};
use crate::c::{self, SearchPath};
use crate::driver::invocation::{Invocation, Question};
use crate::driver::read_source;
use crate::driver::system_compiler::SystemCompiler;
use crate::ir::{Language, Target};

/// What `__GNUC__` and its kin say.
const GNU_C_VERSION: &str = "4.2.1";

pub(super) fn answer(question: &Question, invocation: &Invocation) -> super::Result {
    let target = invocation.recipe.target();
    match question {
        Question::Machine => terminal::print(&format!("{}\n", machine(target)))?,
        Question::GnuVersion => terminal::print(&format!("{GNU_C_VERSION}\n"))?,
        Question::ForLinker(flag) => {
            let ask = || {
                let compiler = SystemCompiler::new(&invocation.link, target)?;
                compiler.run(std::slice::from_ref(flag), Stdio::null())
            };
            let (has_succeeded, transcript) = without_interruption(ask)??;
            if !has_succeeded {
                let why = transcript.stderr.trim_end();
                return Err(format!("`{}` has no answer:\n{why}", flag.display()).into());
            }
            terminal::print_verbatim(&transcript.stdout)?;
        }
    }
    Ok(Outcome::Success)
}

/// What `-v` prints, in the words that build systems look for.
pub(super) fn describe(invocation: &Invocation) {
    let target = machine(invocation.recipe.target());
    let version = super::version();
    terminal::print_to_stderr(&format!(
        "kaleidoc version {version}\nTarget: {target}\nThread model: posix\n"
    ));
    if !invocation.recipe.inputs.iter().any(|input| input.language == Language::C) {
        return;
    }
    let SearchPath { quoted, angled } = c::search_path(&invocation.recipe.c, &read_source);
    for (form, folders) in [("\"...\"", quoted), ("<...>", angled)] {
        let lines: String = folders.iter().map(|it| format!(" {}\n", it.display())).collect();
        terminal::print_to_stderr(&format!("#include {form} search starts here:\n{lines}"));
    }
    terminal::print_to_stderr("End of search list.\n");
}

/// The triple without its vendor, which is also the name of Debian's folders for the target.
fn machine(target: Target) -> String {
    target.triple().replace("-unknown", "")
}
