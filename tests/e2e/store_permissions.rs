//! A new file store is private, and saves and copies keep its permissions.

use crate::file_store::saved;

#[test]
fn a_new_store_is_private_and_its_copies_are_like_it() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = saved();
    let modes = |names: &[&str]| -> Vec<u32> {
        names
            .iter()
            .map(|name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777)
            .collect()
    };
    assert_eq!(modes(&["oddlot.toml", "oddlot.toml.history"]), [0o600; 2]);
    std::fs::set_permissions(sandbox.path("oddlot.toml"), PermissionsExt::from_mode(0o640))
        .unwrap();
    sandbox.run("inv add a; save; store copy oddlot.toml b.toml").exits(0);
    let all = ["oddlot.toml", "oddlot.toml.history", "oddlot.toml.bak", "b.toml", "b.toml.history"];
    assert_eq!(modes(&all), [0o640; 5]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_keeps_the_access_list() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    const NAME: &str = "system.posix_acl_access";
    // This access list lets only the owner and user 12345 read and write.
    let entries = [
        (1u16, 6u16, u32::MAX),
        (2, 6, 12345),
        (4, 0, u32::MAX),
        (16, 6, u32::MAX),
        (32, 0, u32::MAX),
    ];
    let mut list = 2u32.to_le_bytes().to_vec();
    for (kind, rights, id) in entries {
        list.extend([&kind.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    let sandbox = saved();
    match setxattr(sandbox.path("oddlot.toml"), NAME, &list, XattrFlags::empty()) {
        Err(rustix::io::Errno::NOTSUP) => return eprintln!("this disk has no access lists"),
        outcome => outcome.unwrap(),
    }
    sandbox.run("inv add a; save; store copy oddlot.toml b.toml").exits(0);
    for name in ["oddlot.toml", "oddlot.toml.history", "oddlot.toml.bak", "b.toml"] {
        let mut found = vec![0; list.len()];
        getxattr(sandbox.path(name), NAME, &mut found[..]).unwrap();
        assert_eq!(found, list, "{name}");
    }
}
