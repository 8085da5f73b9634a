//! Ctrl-C, SIGTERM and SIGHUP. Each asks the statement in progress to stop, so that the run ends in
//! order, with its output written and its unfinished statement taken back.

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

/// The number of the SIGTERM or SIGHUP that has come, or 0.
static ENDING: AtomicU8 = AtomicU8::new(0);

/// Gives the flag that the signals set. While `is_waiting`, there is nothing to wind down, so a signal
/// ends the program at once.
///
/// At a prompt, Ctrl-C only stops a statement, and the other two signals are left to end the program:
/// each line has been written, and unsaved work has its copy. Elsewhere a second Ctrl-C ends it too.
pub fn catch(is_waiting: &Arc<AtomicBool>, is_at_prompt: bool) -> Arc<AtomicBool> {
    let cancel = Arc::<AtomicBool>::default();
    // If a handler cannot be set, the signal ends the program, which the store is proof against.
    let _ = flag::register_conditional_default(SIGINT, is_waiting.clone());
    if !is_at_prompt {
        let _ = flag::register_conditional_default(SIGINT, cancel.clone());
        #[cfg(unix)]
        unix::catch_endings(is_waiting, &cancel);
    }
    let _ = flag::register(SIGINT, cancel.clone());
    cancel
}

/// The exit status of an interrupted run, which a shell would report had the signal killed it.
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

    /// Work that cannot stop, such as a read from a named pipe, is killed after this many seconds. A
    /// second signal does not do that, since `timeout` always sends two.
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
            // SAFETY: the handler only uses atomics, `alarm`, `_exit` and signal-hook's default action, all of
            // which are safe in a signal handler.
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
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills in the old.
        unsafe {
            let mut old: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut old) == 0
                && old.sa_sigaction == libc::SIG_IGN
        }
    }
}
