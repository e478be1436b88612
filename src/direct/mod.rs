//! The direct back end: unoptimised x86-64 code straight from our IR, with its DWARF.
//!
//! Each `function` of a unit is generated in one pass, through the assembler in `x64`. `elf` lays
//! the code and the data out in an object, and `dwarf` describes them.

mod dwarf;
mod elf;
mod function;
mod obstacles;
mod symbols;
mod x64;

pub use self::obstacles::{Obstacle, obstacle_in_function, obstacle_in_module};

use self::dwarf::Dwarf;
use self::elf::ObjectFile;
use crate::backend::partition::Unit;
use crate::backend::{Error, Job};
use crate::support::activity;

/// The ELF object of a unit that has no [`Obstacle`].
pub fn object(job: Job, unit: &Unit) -> Result<Vec<u8>, Error> {
    let mut file = ObjectFile::new(job, unit);
    let mut dwarf = Dwarf::new(job, unit);
    for &id in &unit.functions {
        let _activity = activity::begin("at the function", &job.module.functions[id].name);
        let code = function::generate(job, unit, id)?;
        let start = file.add_function(id, &code);
        dwarf.add_function(id, start, &code);
    }
    file.add_data();
    dwarf.finish(&mut file)?;
    file.finish()
}
