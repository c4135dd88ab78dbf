//! The `structurize` program.

// Those macros panic if the stream is closed or full.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod arguments;
mod check;
mod compare;
mod console;
mod emit;
mod failure;
mod folders;
mod headers;
mod input;
mod judge;
mod lint;
mod page;
mod pictures;
mod remarks;
mod repair;
mod runner;
mod shrink;

use arguments::Arguments;
use clap::Parser;
use failure::Failure;
use std::process::ExitCode;

/// It asks for huge pages, which saves a big graph most of its page faults and misses in the TLB.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    run(Arguments::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    let Some(command) = arguments.command else { return emit::run(&arguments.emit) };
    match command {
        arguments::Command::Lint(options) => lint::run(&options),
        arguments::Command::Check(options) => check::run(&options),
        arguments::Command::Judge(options) => judge::run(&options),
        arguments::Command::Repair(options) => repair::run(&options),
        arguments::Command::Compare(options) => compare::run(&options),
        arguments::Command::Shrink(options) => shrink::run(*options),
        arguments::Command::View(options) => page::view::run(&options),
        arguments::Command::Site { folder } => page::site::run(&folder),
    }
}
