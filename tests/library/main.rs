//! The library, tested through its public interface.

mod picture;
mod read;
