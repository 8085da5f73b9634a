//! Who may read and write a file, so that the one which replaces it can be given the same.

use std::fs::{File, Permissions};
use std::io;
use std::path::Path;

/// On Windows a new file has its folder's access list: `ReplaceFile` would keep the old one, but is
/// not atomic.
#[derive(Clone)]
pub struct Access {
    /// None for a file that is private to whoever makes it.
    permissions: Option<Permissions>,
    #[cfg(unix)]
    owner: Option<(u32, u32)>,
    /// As Linux encodes it.
    list: Option<Vec<u8>>,
}

impl Access {
    pub fn private() -> Self {
        Self {
            permissions: None,
            #[cfg(unix)]
            owner: None,
            list: None,
        }
    }

    pub fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let file = path.metadata().ok()?;
        Some(Self {
            permissions: Some(file.permissions()),
            #[cfg(unix)]
            owner: Some((file.uid(), file.gid())),
            list: list::of(path),
        })
    }

    /// The same access, except that the owner may write even if the model is read-only.
    pub fn writable(self) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::PermissionsExt;
        Self {
            #[cfg(unix)]
            permissions: self.permissions.map(|it| Permissions::from_mode(it.mode() | 0o200)),
            ..self
        }
    }

    pub fn grants_as(&self, other: &Self) -> bool {
        #[cfg(unix)]
        if self.owner.map(|(_, group)| group) != other.owner.map(|(_, group)| group) {
            return false;
        }
        self.permissions == other.permissions && self.list == other.list
    }

    /// Makes a file that nobody else can open before it has this access.
    pub fn create(&self, path: &Path) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create_new(true).open(path)
    }

    #[cfg(unix)]
    pub fn give_to(&self, file: &File) -> io::Result<()> {
        use std::os::unix::fs::{PermissionsExt, fchown};
        let (Some(permissions), Some((user, group))) = (&self.permissions, self.owner) else {
            return Ok(());
        };
        // Only root may give a file away, but a member may keep its group.
        let keeps_user = fchown(file, Some(user), None).is_ok();
        let mut mode = permissions.mode();
        if fchown(file, None, Some(group)).is_err() && self.list.is_none() {
            // Another group gets no more than everyone does.
            mode &= !0o070 | (mode & 0o007) << 3;
        }
        // The list goes first. Until it is right, the group's bits of the mode would open the file
        // to its whole group, or to everyone in a list that it got from its folder.
        list::set(file, self.list.as_deref(), (!keeps_user).then_some(user))?;
        if file.metadata()?.permissions().mode() != mode {
            file.set_permissions(Permissions::from_mode(mode))?;
        }
        Ok(())
    }

    #[cfg(not(unix))]
    pub fn give_to(&self, _: &File) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(target_os = "linux")]
mod list {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    use std::{fs::File, io, path::Path};

    const NAME: &str = "system.posix_acl_access";
    /// The kinds of entry. Each entry is its kind, its rights and an id, after four bytes of version.
    const OWNER: u8 = 1;
    const USER: u8 = 2;

    pub fn of(path: &Path) -> Option<Vec<u8>> {
        // No attribute can be longer.
        let mut list = vec![0; 1 << 16];
        let length = getxattr(path, NAME, &mut list[..]).ok()?;
        Some(list[..length].into())
    }

    /// A former owner is named in the list, so as not to be locked out.
    pub fn set(file: &File, list: Option<&[u8]>, former_owner: Option<u32>) -> io::Result<()> {
        let Some((version, entries)) = list.and_then(|list| list.split_at_checked(4)) else {
            // It may have been given one by its folder.
            let _ = fremovexattr(file, NAME);
            return Ok(());
        };
        let mut entries = entries.as_chunks::<8>().0.to_vec();
        if let Some(user) = former_owner.map(u32::to_le_bytes)
            && let Some(&[OWNER, _, rights, ..]) = entries.first()
        {
            entries.retain(|entry| entry[0] != USER || entry[4..] != user);
            entries.push([USER, 0, rights, 0, user[0], user[1], user[2], user[3]]);
            entries.sort_by_key(|&[kind, _, _, _, id @ ..]| (kind, u32::from_le_bytes(id)));
        }
        Ok(fsetxattr(file, NAME, &[version, entries.as_flattened()].concat(), XattrFlags::empty())?)
    }
}

#[cfg(not(target_os = "linux"))]
mod list {
    pub fn of(_: &std::path::Path) -> Option<Vec<u8>> {
        None
    }

    #[cfg(unix)]
    pub fn set(_: &std::fs::File, _: Option<&[u8]>, _: Option<u32>) -> std::io::Result<()> {
        Ok(())
    }
}
