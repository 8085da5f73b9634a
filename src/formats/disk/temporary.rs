//! Temporary files for writers that hold no lock, and so cannot share one name.

use super::access::Access;
use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use tempfile::TempPath;

const PREFIX: &str = ".oddlot-";
const SUFFIX: &str = ".tmp";
const RANDOM_LETTERS: usize = 12;

/// No writer is still working on a file this old, even if its clock is wrong by some hours.
const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);

/// Makes a file with a random name in `folder`. The file is removed when its path is dropped.
pub fn create(folder: &Path, access: Option<&Access>) -> io::Result<(File, TempPath)> {
    remove_leftovers(folder);
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX).rand_bytes(RANDOM_LETTERS);
    Ok(builder.make_in(folder, |path| super::create(path, access))?.into_parts())
}

/// Removes the temporary files that killed writers have left. Each folder is listed only once in a
/// run, because a script may write thousands of files there.
fn remove_leftovers(folder: &Path) {
    static TIDIED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if TIDIED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.into()) {
        for file in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_leftover) {
            let _ = fs::remove_file(file.path());
        }
    }
}

fn is_leftover(file: &DirEntry) -> bool {
    let name = file.file_name();
    let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
    let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
    random.is_some_and(|it| it.len() == RANDOM_LETTERS) && age().is_some_and(|age| age > ABANDONED)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::SystemTime;

    #[test]
    fn writers_with_one_process_id_get_a_file_each() {
        let folder = tempfile::tempdir().unwrap();
        let files = [(); 2].map(|()| create(folder.path(), None).unwrap());
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
        drop(files);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn only_a_temporary_file_that_is_long_abandoned_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            (".oddlot-abcdefABCDEF.tmp", 2 * ABANDONED, false),
            (".oddlot-ABCDEF123456.tmp", Duration::ZERO, true),
            (".oddlot-notes.tmp", 2 * ABANDONED, true),
            ("lot.tmp", 2 * ABANDONED, true),
        ];
        for (name, age, _) in files {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_modified(SystemTime::now() - age).unwrap();
        }
        create(folder.path(), None).unwrap();
        for (name, _, stays) in files {
            assert_eq!(folder.path().join(name).exists(), stays, "{name}");
        }
    }
}
