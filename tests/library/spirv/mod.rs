//! SPIR-V's rules of structured control flow.

mod rules;
