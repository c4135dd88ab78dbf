//! Runs a command so that nothing which it starts outlives it, and hears the user's Ctrl-C.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use wait_timeout::ChildExt;

/// How often a wait looks for a signal.
const POLL: Duration = Duration::from_millis(50);

/// From its start on, a signal to stop no longer ends the program, which must look here.
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    pub fn listen() -> io::Result<Self> {
        let latest = Arc::default();
        for signal in [
            SIGINT,
            SIGTERM,
            #[cfg(unix)]
            signal_hook::consts::SIGHUP,
        ] {
            signal_hook::flag::register_usize(signal, Arc::clone(&latest), signal as usize)?;
        }
        Ok(Self(latest))
    }

    /// The number of the signal, if one has come.
    pub fn signal(&self) -> Option<u8> {
        Some(self.0.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0)
    }

    /// Fails once a signal has come.
    pub fn check(&self) -> io::Result<()> {
        self.signal().map_or(Ok(()), |_| Err(io::ErrorKind::Interrupted.into()))
    }
}

/// A child and all that it starts. They are killed when this is dropped.
pub struct Group(Child);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(Self)
    }

    /// Gives no status if it is given up first.
    pub fn wait(
        mut self,
        gives_up: impl Fn() -> bool,
        interrupt: &Interrupt,
    ) -> io::Result<Option<ExitStatus>> {
        loop {
            let status = self.0.wait_timeout(POLL)?;
            interrupt.check()?;
            if status.is_some() || gives_up() {
                return Ok(status);
            }
        }
    }
}

impl Drop for Group {
    /// Any of these fails if the processes have ended already.
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            kill_process_group(Pid::from_child(&self.0), Signal::KILL).ok();
        }
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
