//! Describes the macros of a file, for `-g3`.

use super::CompileUnit;
use crate::ir::MacroEvent;

impl CompileUnit<'_, '_> {
    /// Each unit of a file gets the whole history, since a debugger looks only in the one it is in.
    pub fn macros(&mut self) {
        if !self.describes_variables() {
            return;
        }
        let mut open = Vec::new();
        for event in &self.job.module.macros {
            let parent = open.last().copied();
            match *event {
                MacroEvent::Define { line, ref name, ref replacement } => {
                    self.writer.macro_directive(parent, line, name, Some(replacement));
                }
                MacroEvent::Undefine { line, ref name } => {
                    self.writer.macro_directive(parent, line, name, None)
                }
                MacroEvent::EnterFile { line, file } => {
                    let file = self.file(file);
                    open.push(self.writer.macro_file(parent, line, file));
                }
                MacroEvent::LeaveFile => drop(open.pop()),
            }
        }
    }
}
