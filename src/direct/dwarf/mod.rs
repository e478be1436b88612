//! Writes a unit's DWARF and its unwind table, with gimli. `backend::describe` decides what is said.

mod entries;
mod function;
mod lines;
mod macros;
mod sections;
mod unwind;

use gimli::write::Sections;

use self::entries::{Entries, Global};
use self::sections::{Addresses, Section};
use self::unwind::UnwindTable;
use super::elf::{ObjectFile, Place, Referent};
use super::function::Code;
use crate::backend::describe::Describer;
use crate::backend::partition::Unit;
use crate::backend::{Error, Job};
use crate::ir::{DebugLevel, FunctionId, GlobalId, Language, Symbol};
use crate::source::FileId;

type CompileUnit<'a> = Describer<'a, Entries>;

impl From<gimli::write::Error> for Error {
    fn from(error: gimli::write::Error) -> Self {
        Error::internal(error)
    }
}

pub struct Dwarf<'a> {
    job: Job<'a>,
    unit: &'a Unit,
    /// One for each of the module's files that has something here.
    compile_units: Vec<(FileId, CompileUnit<'a>)>,
    unwind: UnwindTable,
    addresses: Addresses,
}

impl<'a> Dwarf<'a> {
    pub fn new(job: Job<'a>, unit: &'a Unit) -> Self {
        let addresses = Addresses::default();
        Self { job, unit, compile_units: Vec::new(), unwind: UnwindTable::new(), addresses }
    }

    pub fn add_function(&mut self, id: FunctionId, start: Place, code: &Code) {
        let start = self.addresses.of_place(start);
        self.unwind.add(start, code);
        let module = self.job.module;
        let statics = self.unit.static_locals(id).iter();
        let statics: Vec<_> = statics.map(|&global| (global, self.global(global))).collect();
        if let Some(unit) = self.compile_unit(module.input_of(&module.functions[id])) {
            lines::add_sequence(unit, start, code);
            function::describe(unit, id, start, code, &statics);
        }
    }

    fn global(&mut self, id: GlobalId) -> Global {
        let start = self.addresses.of(Referent::Symbol(Symbol::Global(id)));
        Global { start, is_thread_local: self.job.module.globals[id].is_thread_local }
    }

    /// The description of `file`, begun on first use; `None` without `-g`.
    fn compile_unit(&mut self, file: FileId) -> Option<&mut CompileUnit<'a>> {
        if self.job.options.debug.level == DebugLevel::None {
            return None;
        }
        let list = &mut self.compile_units;
        let index = list.iter().rposition(|(known, _)| *known == file).unwrap_or_else(|| {
            list.push((file, Describer::new(self.job, file, Entries::new(self.job, file))));
            list.len() - 1
        });
        Some(&mut list[index].1)
    }

    /// It comes after the unit's data has been added to `file`.
    pub fn finish(mut self, file: &mut ObjectFile) -> Result<(), Error> {
        self.describe_globals(file);
        let mut sections = Sections::new(Section::default());
        let mut macros = Section::default();
        let main_file = self.job.module.files[0];
        for (id, mut unit) in self.compile_units {
            if id == main_file {
                macros::write(&mut unit, &mut macros, sections.debug_line.offset())?;
            }
            unit.writer.write(&mut sections)?;
        }
        self.unwind.write(&mut sections.eh_frame)?;
        let mut written = vec![(macros::section_id(self.job), &macros)];
        sections.for_each(|id, section| -> Result<(), Error> {
            written.push((id, section));
            Ok(())
        })?;
        sections::add_to(file, &written, &self.addresses);
        Ok(())
    }

    fn describe_globals(&mut self, file: &ObjectFile) {
        let module = self.job.module;
        let unit = self.unit;
        let is_variable = |&id: &GlobalId| module.globals[id].variable.is_some();
        let mut variables: Vec<_> = file.globals_in_use().filter(is_variable).collect();
        variables.sort_unstable();
        variables.dedup();
        let table = file.prompt_table.map(|table| self.addresses.of_place(table));
        let defines_variables = unit.globals.iter().any(is_variable);
        let variables = variables.into_iter().map(|id| (id, self.global(id))).collect();
        if (module.language == Language::C || defines_variables || table.is_some())
            && let Some(described) = self.compile_unit(module.files[0])
        {
            if let Some(start) = table {
                described.prompt_functions(Global { start, is_thread_local: false });
            }
            described.globals(unit, variables);
        }
    }
}
