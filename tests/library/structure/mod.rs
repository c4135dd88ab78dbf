//! The passes, the checker and the steps.

mod analyses;
mod checker;
mod lean;
mod reference;
mod repairs;
mod steps;
mod vkd3d;
