//! The flags of linking. Most go as they stand to the C compiler that links.

use super::Effect::{Action, Link};
use super::{Flag, FlagError, FlagReader, Given, flag, push, set};
use crate::driver::link_options::LinkItem;

pub const LINK: &[Flag] = &[
    flag(
        &["-l[ ]<LIB>"],
        "Use the library LIB; libm is always there",
        Action(|reader, given| {
            push(&mut reader.invocation.link.items, LinkItem::Library(given.string()?.to_owned()))
        }),
    ),
    flag(
        &["-L[ ]<DIR>"],
        "Look here for libraries",
        Action(|reader, given| push(&mut reader.invocation.link.library_folders, given.path())),
    ),
    flag(
        &["--linker <PROGRAM>", "--linker=<PROGRAM>"],
        "The C compiler that links and assembles; cc by default",
        Action(|reader, given| set(&mut reader.invocation.link.linker, Some(given.path()))),
    ),
    flag(
        &["-shared", "--shared"],
        "Make a shared library; it implies -fPIC",
        Action(|reader, given| {
            reader.invocation.link.is_shared = true;
            pass_on(reader, given)
        }),
    ),
    flag(
        &["-r"],
        "Join the inputs into one object",
        Action(|reader, given| {
            reader.invocation.link.is_partial = true;
            pass_on(reader, given)
        }),
    ),
    flag(
        &["-nostdlib", "-nodefaultlibs", "-nolibc"],
        "Leave out the standard libraries",
        Action(|reader, given| {
            reader.invocation.link.omits_libc = true;
            pass_on(reader, given)
        }),
    ),
    flag(&["-nostartfiles"], "Leave out the code that calls main", Link),
    flag(
        &["-static", "--static", "-static-pie", "-pie", "-no-pie"],
        "Choose the kind of executable",
        Link,
    ),
    flag(&["-rdynamic", "-export-dynamic"], "Let libraries see the program's symbols", Link),
    flag(&["-s"], "Strip the symbols", Link),
    flag(&["-Wl,<FLAGS>", "-Xlinker <FLAG>"], "Flags for the linker itself", Link),
    flag(&["-fuse-ld=<NAME>"], "Link with bfd, gold, lld or mold", Link),
    flag(
        &[
            "-B[ ]<DIR>",
            "-T[ ]<SCRIPT>",
            "-e <SYMBOL>",
            "-u <SYMBOL>",
            "-z[ ]<KEYWORD>",
            "-static-libgcc",
            "-shared-libgcc",
            "-symbolic",
        ],
        "As for cc",
        Link,
    ),
];

fn pass_on(reader: &mut FlagReader, given: &Given) -> Result<(), FlagError> {
    push(&mut reader.invocation.link.items, LinkItem::Word(given.name.into()))
}
