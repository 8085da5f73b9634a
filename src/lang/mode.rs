//! Choices about how code is compiled and run.

#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    /// Turns every optimisation of the language off. A program must print the same and leave the same
    /// variables and state either way, which `lang/vm/tests` checks on random programs.
    pub is_plain: bool,
    /// Has each call reported to `Host::trace` before it runs.
    pub is_traced: bool,
}

impl Mode {
    /// Whether a call with constant arguments may run without any instructions.
    pub fn prepares_calls(self) -> bool {
        !self.is_plain && !self.is_traced
    }
}
