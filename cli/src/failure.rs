//! The ways in which a run ends badly, and their exit codes.

use std::io;
use std::process::ExitCode;

pub enum Failure {
    /// The input was refused, in whole or in part, and the reason is printed.
    Refused,
    /// A log is at odds with our results, and the difference is printed.
    Differs,
    Usage(String),
    Io(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::Refused => return ExitCode::from(1),
            Self::Differs => return ExitCode::from(3),
            // A reader such as `head` has all that it wants.
            Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Io(error) => (error.to_string(), 1),
            Self::Usage(message) => (message, 2),
        };
        eprintln!("error: {message}");
        ExitCode::from(code)
    }
}
