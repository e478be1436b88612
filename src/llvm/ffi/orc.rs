//! ORC's LLJIT.
