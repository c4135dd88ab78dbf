//! The listener that a pass reports to.

/// Hears each decision as it is made. `()` hears nothing and compiles away, and a `Vec` keeps all.
pub trait Observer<Decision> {
    /// If this is false, a pass skips the work that serves only to report.
    const IS_LISTENING: bool = true;

    /// Takes the next decision.
    fn record(&mut self, decision: Decision);
}

impl<Decision> Observer<Decision> for () {
    const IS_LISTENING: bool = false;

    #[inline]
    fn record(&mut self, _: Decision) {}
}

impl<Decision> Observer<Decision> for Vec<Decision> {
    fn record(&mut self, decision: Decision) {
        self.push(decision);
    }
}
