//! The empty file that writers lock in order to take turns.

use crate::store::{PATIENCE, Receipt};
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Opens or creates the lock file. NFS can lock only a file that is open for writing, so the file
/// is made writable by everyone. On other disks a read-only handle locks just as well, so that is
/// the fallback.
pub fn open_lock(path: &Path) -> io::Result<File> {
    match File::create_new(path) {
        Ok(file) => {
            #[cfg(unix)]
            let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            Ok(file)
        }
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        Err(_) => File::options().write(true).open(path).or_else(|_| File::open(path)),
    }
}

pub fn wait_for(path: &Path, cancel: &AtomicBool) -> io::Result<File> {
    let file = open_lock(path)?;
    let deadline = Instant::now() + PATIENCE;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(_) if cancel.load(Ordering::Relaxed) => {
                return Err(io::ErrorKind::Interrupted.into());
            }
            // Sleep for a random time, so that no waiting writer is always beaten to the lock.
            Err(_) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_micros(500 + Receipt::new().0 % 4000));
            }
            Err(_) => {
                return Err(io::Error::other(format!(
                    "another program has held the lock {} for {} seconds",
                    path.display(),
                    PATIENCE.as_secs()
                )));
            }
        }
    }
}
