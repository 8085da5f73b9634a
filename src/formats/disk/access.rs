//! Records who may read and write a file, so that a replacement can be given the same access.

use std::fs::{File, Permissions};
use std::io;
use std::path::Path;

/// A file's permissions, owner and access control list.
///
/// On Windows a new file gets its folder's access list instead. `ReplaceFile` would keep the old
/// list, but it is not atomic.
#[derive(Clone)]
pub struct Access {
    /// `None` for a file that is private to the user who creates it.
    permissions: Option<Permissions>,
    #[cfg(unix)]
    owner: Option<(u32, u32)>,
    /// The access control list, as Linux encodes it.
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

    /// The same access, except that the owner may write even if the original file is read-only.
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

    /// Creates a file that nobody else can open until `give_to` gives it this access.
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
        // Only root may change a file's owner, but any member of the group may set the group.
        let keeps_user = fchown(file, Some(user), None).is_ok();
        let mut mode = permissions.mode();
        if fchown(file, None, Some(group)).is_err() && self.list.is_none() {
            // The file now belongs to a different group. Give that group no more rights than
            // everyone else has.
            mode &= !0o070 | (mode & 0o007) << 3;
        }
        // Set the list before the mode. Until the list is right, the mode's group bits would open
        // the file to its whole group, or to everyone in a list inherited from its folder.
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
    /// The kinds of entry. A list has four bytes of version and then its entries. Each entry has a
    /// kind, rights and an id.
    const OWNER: u8 = 1;
    const USER: u8 = 2;

    pub fn of(path: &Path) -> Option<Vec<u8>> {
        // No extended attribute can be longer than this.
        let mut list = vec![0; 1 << 16];
        let length = getxattr(path, NAME, &mut list[..]).ok()?;
        Some(list[..length].into())
    }

    /// Sets or removes the file's access control list. A `former_owner` is added to the list, so
    /// that this user is not locked out.
    pub fn set(file: &File, list: Option<&[u8]>, former_owner: Option<u32>) -> io::Result<()> {
        let Some((version, entries)) = list.and_then(|list| list.split_at_checked(4)) else {
            // The file may have inherited a list from its folder.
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
