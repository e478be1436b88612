//! Tests of c.
