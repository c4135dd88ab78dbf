//! The library, tested through its public interface.

mod aggregates;
mod code;
mod debug;
mod graphs;
mod layers;
mod pairs;
mod picture;
mod read;
mod spirv;
mod structure;
mod teach;
mod values;
