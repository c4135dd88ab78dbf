//! The ways in which a run ends badly, and their exit codes.

use crate::console;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use structurizer::Diagnostic;
use structurizer::write::Printable;
use structurizer::write::diagnostic::Reporter;

#[derive(Debug)]
pub enum Failure {
    /// The input was refused, in whole or in part, and the reason is printed.
    Refused,
    /// The input was read and found wanting, and what is wrong with it is printed.
    Differs,
    /// The checker could show neither likeness nor a difference, and the reason is printed.
    Undecided,
    /// The signal of this number cut the work short, and what there was of it is printed.
    Interrupted(u8),
    Usage(String),
    Io(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Failure {
    /// Prints a problem.
    pub fn refusal(problem: &Diagnostic, reporter: &Reporter) -> Self {
        console::show(&reporter.error(problem));
        Self::Refused
    }

    /// A writer's error, which holds a [`Diagnostic`] if its form cannot express the function.
    pub fn of_writing(error: io::Error, reporter: &Reporter) -> Self {
        error.downcast().map_or_else(Self::Io, |problem| Self::refusal(&problem, reporter))
    }

    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::Refused => return ExitCode::from(1),
            Self::Differs => return ExitCode::from(3),
            Self::Undecided => return ExitCode::from(4),
            Self::Interrupted(signal) => return ExitCode::from(128 + signal),
            // A reader such as `head` has all that it wants.
            Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Io(error) => (error.to_string(), 1),
            Self::Usage(message) => (message, 2),
        };
        console::say(&format!("error: {}", Printable(&message)));
        ExitCode::from(code)
    }
}

/// Turns a panic in the work on one file into its refusal, so that the other files go on.
pub fn contain_panic<T>(
    file: &str,
    work: impl FnOnce() -> Result<T, Failure>,
) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let help = "the fault is Structurizer's; please report it, with the lines above";
        let problem = Diagnostic::new("the work on this file broke down", help);
        Err(Failure::refusal(&problem, &Reporter::new(file, "")))
    })
}

#[test]
fn a_panic_is_a_refusal() {
    assert!(matches!(contain_panic::<()>("file", || panic!()), Err(Failure::Refused)));
}
