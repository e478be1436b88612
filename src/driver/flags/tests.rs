use super::*;
use crate::c::MacroOption;
use crate::driver::Recipe;
use crate::driver::recipe::SourceForm;
use crate::ir::{DebugLevel, OptLevel, Relocation};

const ALL: &[Topic] = &[Topic::Source, Topic::Link, Topic::Output];

fn reader_after(line: &str) -> Result<FlagReader, FlagError> {
    let mut words: Words = shlex::split(line).unwrap().into_iter().map(Into::into).collect();
    let mut reader = FlagReader::new(ALL, Stage::Link);
    while !words.is_empty() {
        reader.read_next(&mut words)?;
    }
    Ok(reader)
}

fn try_read(line: &str) -> Result<Invocation, FlagError> {
    reader_after(line)?.finish(|path| path == "binary")
}

#[track_caller]
fn read(line: &str) -> Invocation {
    try_read(line).unwrap()
}

/// All that a line sets, apart from how it was spelt.
#[track_caller]
fn meaning(line: &str) -> String {
    let mut invocation = read(line);
    invocation.flags.clear();
    invocation.recipe.recorded_flags.clear();
    format!("{invocation:#?}")
}

#[test]
fn lines_that_mean_the_same() {
    let pairs = [
        ("-Ia -DX=1 -oout -lz -Lb -xc", "-I a -D X=1 -o out -l z -L b -x c"),
        ("-O 2 -o=out -W error -f PIC -g=dwarf-4", "-O2 -o out -Werror -fPIC -gdwarf-4"),
        ("-cg -wO1 -co out", "-c -g -w -O -o out"),
        ("--MD --MF=rule --std c99", "-MD -MF rule -std=iso9899:1999"),
        ("-Wp,-DX,-UY,-MMD,rule", "-DX -UY -MMD -MF rule"),
        ("-ansi", "-std=c90 -fgnu89-inline"),
        ("-c -E -S", "-E"),
        ("-g3 -g", "-ggdb3"),
        ("-g3 -g1 -g", "-g"),
        ("-O3 -Os -O9", "-Ofast"),
        ("-fno-strict-overflow", "-fwrapv -fwrapv-pointer"),
        ("-mcpu=native", "-mtune=native"),
        ("-mcpu=neoverse-n1 --target aarch64", "--target aarch64 -march=neoverse-n1"),
        ("-shared", "-fPIC -shared"),
        ("-fno-signed-char", "-funsigned-char"),
        ("--target aarch64-linux-gnu", "-funsigned-char --target=aarch64-linux-gnu"),
        ("-I=/include --sysroot /root", "--sysroot=/root -I/root/include"),
        ("-flto=auto -pipe -fno-strict-aliasing --param x=1 -m64 -fno-tree-vrp", ""),
    ];
    for (one, other) in pairs {
        assert_eq!(meaning(one), meaning(other), "{one}");
    }
    assert_ne!(meaning("-std=c99"), meaning("-std=gnu99"));
    assert_ne!(meaning("-g3"), meaning("-g"));
}

#[test]
fn a_flag_is_refused_under_its_own_name() {
    let flags = [
        "-coverage",
        "-pg",
        "-fsanitize=thread",
        "-fopenmp",
        "-m32",
        "-mno-sse",
        "-ftrapv",
        "-fshort-wchar",
        "-fpack-struct=2",
        "-fno-such-thing",
        "-compatibility_version",
        "-unknown",
        "-mavx2",
        "-Wa,-adhln",
    ];
    for flag in flags {
        let error = try_read(&format!("{flag} --target riscv64 a.c")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("`{flag}` is not ")), "{error}");
    }
    let error = |line| try_read(line).unwrap_err().to_string();
    assert!(error("-pthreads").ends_with("did you mean `-pthread`?"));
    assert_eq!(error("a.c -I"), "`-I` must be followed by DIR");
    assert_eq!(error("a.cpp"), "a.cpp is C++, which kaleidoc does not compile");
    assert!(error("-std=c++17").starts_with("invalid value 'c++17' for `-std=`"));
}

#[test]
fn the_link_line_keeps_its_order() {
    use LinkItem::*;
    let line = "-la a.c -Wl,-Bstatic b.a a.h c.S -Xlinker -c d.ks binary -lb";
    let word = |text: &str| Word(text.into());
    let expected = [
        Library("a".into()),
        Source(0),
        word("-Wl,-Bstatic"),
        File("b.a".into()),
        Assembly(0),
        word("-Xlinker"),
        word("-c"),
        Source(1),
        File("binary".into()),
        Library("b".into()),
    ];
    assert_eq!(read(line).link.items, expected);
}

#[test]
fn a_file_s_language_comes_from_its_name_or_from_x() {
    let languages = |line| {
        let inputs = read(line).recipe.inputs.into_iter();
        inputs.map(|input| &input.language.name()[..1]).collect::<String>()
    };
    assert_eq!(languages("a.c b.i c.ks d.txt - e.dc"), "cckkkc");
    assert_eq!(languages("a.ks -x c b.ks c.o -x none d.ks"), "kck");
    assert_eq!(languages("a.txt -x c b.txt"), "cc");
    assert_eq!(languages("a.c b.c -x kaleidoscope"), "kk");
    assert_eq!(languages("-E - /dev/null"), "cc");
}

#[test]
fn folders_from_the_environment_come_last() {
    let mut reader = reader_after("-Ia -isystem b").unwrap();
    let variable = |name: &str| match name {
        "CPATH" => Some("c::d".into()),
        "C_INCLUDE_PATH" => Some("e".into()),
        _ => None,
    };
    reader.read_environment(variable).unwrap();
    let options = reader.finish(|_| false).unwrap().recipe.c;
    assert_eq!(options.include_folders, ["a", "c", ".", "d"].map(PathBuf::from));
    assert_eq!(options.system_folders, ["b", "e"].map(PathBuf::from));
}

#[test]
fn a_response_file_is_split_as_gcc_splits_it() {
    let words = response_files::split(b"\xef\xbb\xbf-DA='b c'\r\n\"d\\\"e\" '' f\\ g #h 'i\\'j'");
    assert_eq!(words, ["-DA=b c", "d\"e", "", "f g", "#h", "i'j"]);
}

#[test]
fn a_producer_gives_back_all_that_the_front_end_was_told() {
    let line = "-Os -g3 --target riscv64 -std=c99 -I 'my headers' -iquote q -isystem s -idirafter z \
                '-DTEXT=\"a $b\"' -UX -Wp,-DY -pthread -include i.h -imacros m.h --sysroot=/r \
                -nostdinc -undef -trigraphs -fsigned-char -fno-strict-overflow -fcommon -shared \
                -fshort-enums -fvisibility=hidden -ffreestanding -fstack-protector-all -w \
                -march=rv64gc -Wno-int-conversion -fpermissive -fno-inline './-odd 日本.i'";
    let recipe = read(line).recipe;
    let input = &recipe.inputs[0];
    let producer = recipe.producer(input.language, input.form, &[&input.path], Path::to_owned);
    let again = Recipe::from_producer(&producer).unwrap();
    assert_eq!(again.inputs[0].path, input.path);
    assert_eq!(format!("{:#?}", again.c), format!("{:#?}", recipe.c_options(input)));
    assert!(Recipe::from_producer("clang version 22.1.8").is_none());
}

#[test]
fn the_producers_of_release_0_1_are_read() {
    let producer = "kaleidoc 0.1.0 -O2 -g --target aarch64-unknown-linux-gnu --quiet-results \
                    -x kaleidoscope -- a.ks b.c";
    let recipe = Recipe::from_producer(producer).unwrap();
    assert_eq!((recipe.opt_level(), recipe.quiet_results), (OptLevel::O2, true));
    assert_eq!(recipe.inputs[1].language, Language::Kaleidoscope);
    let producer = "kaleidoc 0.1.0 -Og -gline-tables-only --target x86_64-unknown-linux-gnu \
                    -I 'my headers' -D 'A=1' -x c -- a.s";
    let recipe = Recipe::from_producer(producer).unwrap();
    assert_eq!(recipe.debug_level, DebugLevel::LineTables);
    assert_eq!(recipe.c.include_folders, [PathBuf::from("my headers")]);
    assert_eq!(recipe.c.macros, [MacroOption::Define("A=1".to_owned())]);
    assert_eq!(
        (recipe.inputs[0].language, recipe.inputs[0].form),
        (Language::C, SourceForm::Plain)
    );
}

#[test]
fn the_producer_of_release_0_2_is_read() {
    let producer = "kaleidoc 0.2.0 -Os -g3 --target x86_64-unknown-linux-gnu '-std=c99' -U X \
                    -isystem s -Wno-int-conversion -fPIC -fpreprocessed -x c -- a.i";
    let options = Recipe::from_producer(producer).unwrap().c;
    assert_eq!((options.dialect.standard, options.dialect.is_gnu), (Standard::C99, false));
    assert_eq!(options.code.relocation, Relocation::Library);
    assert_eq!(options.warning_flags, ["-Wno-int-conversion"]);
    assert!(options.code.favours_size && options.records_macros && options.is_preprocessed);
}
