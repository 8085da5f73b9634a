//! Reaching a PostgreSQL server.

use crate::database::{Database, setting, url};
use crate::sandbox::Outcome;

#[test]
#[ignore = "needs a server"]
fn certificates_and_passwords_are_checked_as_psql_does() {
    let (database, root) = (Database::new(), setting("ODDLOT_TEST_CERTIFICATES"));
    let open = |host, options: String| {
        let store =
            format!("{}?{options}", url(host, &setting("ODDLOT_TEST_PORT"), &database.name));
        database.call(&["--store", &store, "-c", "inv total"])
    };
    open("localhost", format!("sslmode=verify-full&sslrootcert={root}/root.crt")).prints("0");
    open("127.0.0.1", format!("sslmode=verify-full&sslrootcert={root}/root.crt"))
        .fails("certificate");
    open("127.0.0.1", format!("sslmode=verify-ca&sslrootcert={root}/root.crt")).prints("0");
    open("localhost", format!("sslmode=verify-ca&sslrootcert={root}/other.crt"))
        .fails("certificate");
    open("localhost", format!("sslmode=require&sslrootcert={root}/other.crt")).fails("certificate");
    open("localhost", format!("sslmode=verify-full&sslrootcert={root}/absent.crt"))
        .fails("root certificate");
    open("localhost", format!("sslmode=require&sslrootcert={root}/absent.crt")).prints("0");
    let refused =
        Outcome::from(database.command(&["-c", ""]).env("PGPASSWORD", "hunter2").output().unwrap());
    assert!(!refused.fails("password authentication failed").stderr.contains("hunter2"));
}
