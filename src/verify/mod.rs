//! Checks the DWARF in an ELF file.
