//! Links in this process, with the Wild linker. It takes a quarter of the time of `cc` and GNU ld.
//!
//! `cc` still says which start-up files and libraries a program needs. And whatever Wild refuses or
//! warns of goes to `cc` after all, which has plugins, and whose complaints are the ones we read.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Error;
use super::system_compiler::SystemCompiler;

/// Shows where `cc` puts a program's own files.
const INPUTS: &str = "-lkaleidoc-inputs";

/// Below this many bytes of objects, starting threads takes longer than they save.
const SMALL_LINK: usize = 1 << 20;

/// One link, in the words that a linker takes.
pub struct Link<'a> {
    pub output: &'a OsString,
    /// The `-L` flags, which go before the system's.
    pub folders: Vec<OsString>,
    pub inputs: Vec<OsString>,
    pub uses_threads: bool,
    /// Of the objects that we made.
    pub size: usize,
    pub threads: NonZeroUsize,
}

/// Whether it has written the output, with nothing to say.
pub fn try_link(compiler: &SystemCompiler, link: Link) -> Result<bool, Error> {
    let mut question = vec!["-###".into(), INPUTS.into()];
    question.extend(link.uses_threads.then(|| "-pthread".into()));
    let (has_answered, transcript) = compiler.run(&question, Stdio::null())?;
    let arguments = has_answered.then(|| arguments(&transcript.stderr, link)).flatten();
    Ok(arguments.is_some_and(|arguments| run(&arguments).unwrap_or(false)))
}

/// `plan` is what `cc -###` printed. `None` if it has no link line, or if a path is not UTF-8.
fn arguments(plan: &str, link: Link) -> Option<Vec<String>> {
    let line = plan.lines().rfind(|line| line.starts_with(' ') && line.contains(INPUTS))?;
    let text = |words: Vec<OsString>| -> Option<Vec<_>> {
        words.into_iter().map(|word| word.into_string().ok()).collect()
    };
    let mut inputs = text(link.inputs)?;
    let mut arguments = vec!["wild".to_owned()];
    arguments.extend(text(link.folders)?);
    let mut words = shlex::split(line)?.into_iter().skip(1);
    while let Some(word) = words.next() {
        match word.as_str() {
            "-plugin" | "-o" => drop(words.next()),
            _ if word.starts_with("-plugin-opt") => {}
            INPUTS => arguments.append(&mut inputs),
            _ => arguments.push(word),
        }
    }
    let threads = if link.size < SMALL_LINK { NonZeroUsize::MIN } else { link.threads };
    arguments.extend([
        // A debugger can call a function that the program never does.
        "--no-gc-sections".to_owned(),
        format!("--threads={threads}"),
        "-o".to_owned(),
        link.output.to_str()?.to_owned(),
    ]);
    Some(arguments)
}

fn run(arguments: &[String]) -> libwild::error::Result<bool> {
    let has_warned = Arc::new(AtomicBool::new(false));
    let note = Arc::clone(&has_warned);
    let mut parsed = libwild::Args::new(|| arguments.iter())?;
    parsed.on_warning(Box::new(move |_| note.store(true, Ordering::Relaxed)));
    parsed.parse(|| arguments.iter())?;
    libwild::run(parsed)?;
    Ok(!has_warned.load(Ordering::Relaxed))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments_for(plan: &str) -> Option<String> {
        let link = Link {
            output: &"out".into(),
            folders: vec!["-Lmine".into()],
            inputs: vec!["a.o".into(), "-lm".into()],
            uses_threads: false,
            size: 0,
            threads: NonZeroUsize::MIN,
        };
        arguments(plan, link).map(|words| words.join(" "))
    }

    #[test]
    fn the_inputs_go_where_gcc_and_clang_put_them() {
        let expected =
            "wild -Lmine -pie crt1.o -L/lib a.o -lm -lc --no-gc-sections --threads=1 -o out";
        let gcc = "OPTIONS='-lkaleidoc-inputs'\n /bin/collect2 -plugin lto.so \"-plugin-opt=x\" -pie \
                   crt1.o -L/lib -lkaleidoc-inputs -lc\nOPTIONS='-lkaleidoc-inputs'\n";
        assert_eq!(arguments_for(gcc).as_deref(), Some(expected));
        let clang = r#" "/bin/ld" "-pie" "-o" "a.out" "crt1.o" "-L/lib" "-lkaleidoc-inputs" "-lc""#;
        assert_eq!(arguments_for(clang).as_deref(), Some(expected));
        assert_eq!(arguments_for("tcc: error: invalid option -- '-###'"), None);
    }
}
