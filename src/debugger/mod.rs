//! Drives gdb and lldb.
