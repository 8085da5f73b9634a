//! Handles Ctrl-C, SIGTERM and SIGHUP. Each signal asks the statement in progress to stop. The run
//! then ends cleanly, with its output written and its unfinished statement undone.

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

/// The signal number of the SIGTERM or SIGHUP that has arrived, or 0 if neither has.
static ENDING: AtomicU8 = AtomicU8::new(0);

/// Installs the handlers, and returns the cancel flag that they set. While `is_waiting` is set, no
/// work is in progress, so a signal ends the program at once.
///
/// At a prompt, Ctrl-C only stops the current statement. SIGTERM and SIGHUP are left to kill the
/// program there, because all output has been written and unsaved work has a recovery copy. Without
/// a prompt, a second Ctrl-C kills the program.
pub fn catch(is_waiting: &Arc<AtomicBool>, is_at_prompt: bool) -> Arc<AtomicBool> {
    let cancel = Arc::<AtomicBool>::default();
    // Errors are ignored. Without a handler the signal kills the program, and the store is safe
    // against that.
    let _ = flag::register_conditional_default(SIGINT, is_waiting.clone());
    if !is_at_prompt {
        let _ = flag::register_conditional_default(SIGINT, cancel.clone());
        #[cfg(unix)]
        unix::catch_endings(is_waiting, &cancel);
    }
    let _ = flag::register(SIGINT, cancel.clone());
    cancel
}

/// The exit status of an interrupted run. It is the status that a shell would report if the signal
/// had killed the program.
pub fn status() -> u8 {
    128 + match ENDING.load(Ordering::Relaxed) {
        0 => SIGINT as u8,
        signal => signal,
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use super::ENDING;
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGTERM};
    use signal_hook::low_level;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    /// The seconds after which work that cannot stop, such as a read from a named pipe, is killed.
    /// A second signal does not kill the work sooner, because `timeout` always sends two signals.
    const GRACE: u32 = 3;

    pub fn catch_endings(is_waiting: &Arc<AtomicBool>, cancel: &Arc<AtomicBool>) {
        let end = |signal| low_level::exit(128 + signal);
        for signal in [SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)) {
            let (is_waiting, cancel) = (is_waiting.clone(), cancel.clone());
            let wind_down = move || {
                if is_waiting.load(Ordering::Relaxed) {
                    end(signal)
                } else if ENDING.swap(signal as u8, Ordering::Relaxed) == 0 {
                    cancel.store(true, Ordering::Relaxed);
                    // SAFETY: `alarm` takes no pointer.
                    unsafe { libc::alarm(GRACE) };
                }
            };
            // SAFETY: the handler only uses atomics, `alarm`, `_exit` and signal-hook's default
            // action, all of which are safe in a signal handler.
            let _ = unsafe { low_level::register(signal, wind_down) };
        }
        let give_up = move || match ENDING.load(Ordering::Relaxed) {
            0 => drop(low_level::emulate_default_handler(SIGALRM)),
            signal => end(signal.into()),
        };
        // SAFETY: as above.
        let _ = unsafe { low_level::register(SIGALRM, give_up) };
    }

    /// Whether the parent has asked for the signal to be ignored, as `nohup` does.
    fn is_ignored(signal: libc::c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`. With a null new action, the call only writes
        // the current action to `old`.
        unsafe {
            let mut old: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut old) == 0
                && old.sa_sigaction == libc::SIG_IGN
        }
    }
}
