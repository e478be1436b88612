//! Source beside IR and assembly.
