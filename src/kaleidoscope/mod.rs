//! The Kaleidoscope front end.
