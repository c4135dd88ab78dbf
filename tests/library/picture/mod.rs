//! Layouts and drawings.
