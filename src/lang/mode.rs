//! Choices about how code is compiled and run.

#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    /// Turns off every optimisation of the language. A program must print the same output and leave
    /// the same variables and state either way, which `lang/vm/tests` checks on random programs.
    pub is_plain: bool,
    /// Reports each call to `Host::trace` before it runs.
    pub is_traced: bool,
}

impl Mode {
    /// Whether a call with constant arguments may run as a prepared call, without being compiled.
    pub fn prepares_calls(self) -> bool {
        !self.is_plain && !self.is_traced
    }
}
