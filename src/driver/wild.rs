//! Links in this process, with the Wild linker. It takes a quarter of the time of `cc` and GNU ld.
//!
//! `cc` still says which start-up files and libraries a program needs. And whatever Wild refuses or
//! warns of goes to `cc` after all, which has plugins, and whose complaints are the ones we read.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use object::read::elf::{ElfFile64, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SymbolIndex, elf};

use super::Error;
use super::link_options::{LinkItem, LinkOptions};
use super::system_compiler::SystemCompiler;

/// Shows where `cc` puts a program's own files.
const INPUTS: &str = "-lkaleidoc-inputs";

/// The parts of the C library.
const C_LIBRARIES: [&str; 5] = ["c", "m", "dl", "pthread", "rt"];

/// Below this many bytes of objects, starting threads takes longer than they save.
const SMALL_LINK: usize = 1 << 20;

/// One link, in the words that a linker takes.
pub struct Link<'a> {
    pub output: &'a OsString,
    pub inputs: Vec<OsString>,
    pub uses_threads: bool,
    /// Of the objects that we made.
    pub size: usize,
    pub threads: NonZeroUsize,
}

/// Whether Wild's executable would be as good as the system linker's. A debugger could not step
/// through its stubs into a library of the user's.
pub fn can_link(options: &LinkOptions) -> bool {
    let is_suitable = |item: &LinkItem| match item {
        LinkItem::Source(_) | LinkItem::Assembly(_) => true,
        LinkItem::File(path) => path.extension().is_some_and(|it| it == "o" || it == "a"),
        LinkItem::Library(name) => C_LIBRARIES.contains(&name.as_str()),
        LinkItem::Word(_) => false,
    };
    options.items.iter().all(is_suitable)
        && options.library_folders.is_empty()
        && options.linker.is_none()
        && options.sysroot.is_none()
        && !options.is_verbose
}

/// The executable; `None` if the link is for the system's linker.
pub fn link(compiler: &SystemCompiler, link: Link) -> Result<Option<Vec<u8>>, Error> {
    let mut question = vec!["-###".into(), INPUTS.into()];
    question.extend(link.uses_threads.then(|| "-pthread".into()));
    let (has_answered, transcript) = compiler.run(&question, Stdio::null())?;
    let output = link.output;
    let arguments = has_answered.then(|| arguments(&transcript.stderr, link)).flatten();
    if !arguments.is_some_and(|arguments| run(&arguments).unwrap_or(false)) {
        return Ok(None);
    }
    let bytes = std::fs::read(output).map_err(|error| Error::Read(output.into(), error))?;
    Ok(fit_for_debuggers(bytes))
}

/// `None` if it cannot be made so.
fn fit_for_debuggers(mut executable: Vec<u8>) -> Option<Vec<u8>> {
    const STUB_SIZE: u64 = 16;
    let file = ElfFile64::<LittleEndian>::parse(&*executable).ok()?;
    // Wild 0.10 counts the offsets of thread-locals in DWARF from the wrong end of their block.
    if file.elf_program_headers().iter().any(|it| it.p_type(LittleEndian) == elf::PT_TLS) {
        return None;
    }
    // lldb finds the caller of a library function's stub only if the stub is a function too.
    // Otherwise `step` takes the frame for the caller's own, and runs to the end of that.
    let stubs = file.symbols().filter(|it| it.name_bytes().is_ok_and(|it| it.ends_with(b"$plt")));
    let stubs: Vec<_> = stubs.map(|stub| stub.index()).collect();
    let (start, size) = file.section_by_name(".symtab")?.file_range()?;
    let table = &mut executable[start as usize..][..size as usize];
    let symbols: &mut [elf::Sym64<LittleEndian>] =
        object::pod::slice_from_all_bytes_mut(table).ok()?;
    for SymbolIndex(index) in stubs {
        symbols[index].set_st_info(elf::STB_LOCAL, elf::STT_FUNC);
        symbols[index].st_size.set(LittleEndian, STUB_SIZE);
    }
    Some(executable)
}

/// `plan` is what `cc -###` printed. `None` if it has no link line, or if a path is not UTF-8.
fn arguments(plan: &str, link: Link) -> Option<Vec<String>> {
    let line = plan.lines().rfind(|line| line.starts_with(' ') && line.contains(INPUTS))?;
    let inputs = link.inputs.into_iter().map(|word| word.into_string().ok());
    let mut inputs = inputs.collect::<Option<Vec<_>>>()?;
    let mut arguments = vec!["wild".to_owned()];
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
        "--got-plt-syms".to_owned(),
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
            inputs: vec!["a.o".into(), "-lm".into()],
            uses_threads: false,
            size: 0,
            threads: NonZeroUsize::MIN,
        };
        arguments(plan, link).map(|words| words.join(" "))
    }

    #[test]
    fn the_inputs_go_where_gcc_and_clang_put_them() {
        let expected = "wild -pie crt1.o -L/lib a.o -lm -lc --no-gc-sections --got-plt-syms --threads=1 -o out";
        let gcc = "OPTIONS='-lkaleidoc-inputs'\n /bin/collect2 -plugin lto.so \"-plugin-opt=x\" -pie \
                   crt1.o -L/lib -lkaleidoc-inputs -lc\nOPTIONS='-lkaleidoc-inputs'\n";
        assert_eq!(arguments_for(gcc).as_deref(), Some(expected));
        let clang = r#" "/bin/ld" "-pie" "-o" "a.out" "crt1.o" "-L/lib" "-lkaleidoc-inputs" "-lc""#;
        assert_eq!(arguments_for(clang).as_deref(), Some(expected));
        assert_eq!(arguments_for("tcc: error: invalid option -- '-###'"), None);
    }
}
