//! The `structurize` program.

mod arguments;
mod compare;
mod emit;
mod failure;
mod folders;
mod input;
mod pictures;
mod shrink;
#[cfg(feature = "page")]
mod view;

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
        arguments::Command::Compare(options) => compare::run(&options),
        arguments::Command::Shrink(options) => shrink::run(*options),
        #[cfg(feature = "page")]
        arguments::Command::View { file, port } => {
            let input = file.map(|path| input::Input::load(&path)).transpose()?;
            let input = input.map(|input| view::Input { name: input.name, bytes: input.bytes });
            Ok(view::serve(input, port)?)
        }
        #[cfg(feature = "page")]
        arguments::Command::Site { folder } => Ok(view::write_site(&folder)?),
    }
}
