//! Call frame information decodes, and covers every function.

use gimli::{CfaRule, CieOrFde, UnwindSection, X86_64};
use object::Architecture;
use rustc_hash::FxHashSet;

use crate::verify::addresses::{self, Range};
use crate::verify::dwarf::{Language, UnitView, display_name};
use crate::verify::elf::{Elf, Reader};
use crate::verify::findings::{Findings, Site};
use crate::verify::rules::Rule;

/// What `.eh_frame` and `.debug_frame` say together.
#[derive(Default)]
pub struct Frames {
    covered: Vec<Range>,
    /// The functions that start with a push which their entry does not describe.
    missed_pushes: FxHashSet<u64>,
    /// Whether entries may exist that could not be read.
    is_partial: bool,
}

/// `.eh_frame` is in `binary`, and `.debug_frame` and the symbols in `debug_file`.
pub fn read(binary: &Elf, debug_file: &Elf) -> (Frames, Findings) {
    let mut frames = Frames::default();
    let mut findings = Findings::default();
    let is_aarch64 = binary.architecture == Architecture::Aarch64;
    let vendor = if is_aarch64 { gimli::Vendor::AArch64 } else { gimli::Vendor::Default };

    let mut eh_frame = gimli::EhFrame::from(binary.section(".eh_frame"));
    eh_frame.set_address_size(binary.address_size);
    eh_frame.set_vendor(vendor);
    let mut debug_frame = gimli::DebugFrame::from(debug_file.section(".debug_frame"));
    debug_frame.set_address_size(binary.address_size);
    debug_frame.set_vendor(vendor);

    let outcomes = [
        (".eh_frame", frames.read_section(&eh_frame, binary, &mut findings)),
        (".debug_frame", frames.read_section(&debug_frame, debug_file, &mut findings)),
    ];
    for (name, outcome) in outcomes {
        if let Err(error) = outcome {
            findings.error(
                Rule::UnwindTable,
                Site::default(),
                format!("{name} is malformed: {error}"),
            );
            findings.skip([Rule::UnwindCoverage], "the unwind table is malformed", "");
            frames.is_partial = true;
        }
    }
    if binary.lacks_unwind_contents {
        let reason = ".eh_frame is in the executable, not in its debug file";
        findings.skip([Rule::UnwindTable, Rule::UnwindCoverage], reason, "");
        frames.is_partial = true;
    }
    addresses::normalize(&mut frames.covered);
    (frames, findings)
}

impl Frames {
    fn read_section<'a, S: UnwindSection<Reader<'a>>>(
        &mut self,
        section: &S,
        elf: &Elf,
        findings: &mut Findings,
    ) -> gimli::Result<()> {
        let mut context = gimli::UnwindContext::new();
        let mut entries = section.entries(&elf.unwind_bases);
        while let Some(entry) = entries.next()? {
            let CieOrFde::Fde(partial) = entry else { continue };
            let entry = partial.parse(S::cie_from_offset)?;
            let range = Range { begin: entry.initial_address(), end: entry.end_address() };
            if range.begin >= range.end || elf.is_tombstone(range.begin, &elf.code) {
                continue;
            }
            self.covered.push(range);
            let symbol = elf.symbols_at(range.begin).first();
            let after_push = symbol.and_then(|symbol| symbol.after_push);
            let mut run = || {
                let mut table = entry.rows(section, &elf.unwind_bases, &mut context)?;
                let at_entry = CfaRule::RegisterAndOffset { register: X86_64::RSP, offset: 8 };
                while let Some(row) = table.next_row()? {
                    if after_push.is_some_and(|address| row.contains(address))
                        && *row.cfa() == at_entry
                    {
                        self.missed_pushes.insert(range.begin);
                    }
                }
                Ok(())
            };
            let name = || symbol.map(|symbol| display_name(symbol.name.as_bytes()));
            match run() {
                Ok(()) => {}
                // Limits of the reader, or a vendor's instruction: no fault of the table.
                Err(
                    gimli::Error::TooManyRegisterRules
                    | gimli::Error::StackFull
                    | gimli::Error::UnknownCallFrameInstruction(gimli::DwCfa(0x1c..=0x3f)),
                ) => {
                    let subject = name().unwrap_or_default();
                    findings.skip(
                        [Rule::UnwindTable],
                        "an unwind entry is beyond this reader",
                        &subject,
                    );
                }
                Err(error) => {
                    let message = format!(
                        "the unwind entry for {} is malformed: {error}",
                        addresses::display(range)
                    );
                    findings.error(
                        Rule::UnwindTable,
                        Site { function: name(), ..Site::default() },
                        message,
                    );
                }
            }
        }
        Ok(())
    }

    pub fn check(&self, unit: UnitView, findings: &mut Findings) {
        // Other targets may unwind by tables of their own, or not at all.
        use Architecture::*;
        let relies_on_frames =
            matches!(unit.program.elf.architecture, X86_64 | I386 | Aarch64 | Riscv32 | Riscv64);
        let is_certain = unit.producer.language != Language::Assembly
            && (relies_on_frames || !self.covered.is_empty());
        for function in unit.functions() {
            let code = function.code();
            if self.missed_pushes.contains(&code[0].begin) {
                let message = "the unwind entry ignores the `push %rbp` that starts the function";
                findings.report(Rule::UnwindTable, is_certain, function.site(), message.to_owned());
            }
            if let Some(address) =
                addresses::first_outside(&self.covered, code).filter(|_| !self.is_partial)
            {
                let message =
                    format!("neither .eh_frame nor .debug_frame covers its code at {address:#x}");
                findings.report(Rule::UnwindCoverage, is_certain, function.site(), message);
            }
        }
    }
}
