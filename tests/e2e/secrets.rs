//! Passwords and values from the environment never appear in messages or traces.

use crate::sandbox::{Outcome, Sandbox};

#[test]
fn a_value_from_the_environment_is_named_and_not_shown() {
    let token = format!("s3cr3t\"{}", "Zq".repeat(60));
    let sandbox = Sandbox::new().with("case.cmd", "test a { assert $env.TOKEN == x }");
    for args in [
        &["-c", "assert $env.TOKEN == 'x'"][..],
        &["-c", "let header = \"Bearer $env.TOKEN\"; $header * 2"],
        &["-c", "def f(t) { inv remove (upper $t) }; f $env.TOKEN"],
        &["-c", "try { number $env.TOKEN } catch e { echo $e }"],
        &["-c", "expect-error other { fail $env.TOKEN }"],
        &["--trace", "-c", "inv add $env.TOKEN; [{key: $env.TOKEN}] | count"],
        &["--keep-going", "-c", "open $env.TOKEN"],
        &["test", "case.cmd"],
    ] {
        let outcome = Outcome::from(sandbox.command(args).env("TOKEN", &token).output().unwrap());
        let printed = outcome.stdout + &outcome.stderr;
        let named = printed.lines().filter(|line| !line.contains(" | ") || line.starts_with('+'));
        assert!(named.collect::<String>().contains("$env.TOKEN"), "{printed}");
        assert!(!printed.to_lowercase().contains("s3cr3t"), "{printed}");
    }
    Outcome::from(
        sandbox.command(&["-c", "echo $env.TOKEN"]).env("TOKEN", &token).output().unwrap(),
    )
    .prints(&token);
}

#[test]
fn a_password_reaches_no_file_name_or_message() {
    let sandbox = Sandbox::new();
    for store in [
        "host=127.0.0.1 port=1 password=S3cret",
        "postgres:/u:S3cret@h",
        "Postgres://u:S3cret@h",
        "u:S3cret@h/db",
    ] {
        let outcome = sandbox.call(&["--store", store, "-c", "inv add rope; save"]).exits(1);
        assert!(!outcome.stderr.contains("S3cret") && sandbox.files().is_empty(), "{outcome:?}");
    }
    for store in ["host=127.0.0.1 port=1 password=S3cret", "postgres:/u:S3cret@h"] {
        let outcome = sandbox.run(&format!("store copy '{store}' a.toml")).exits(1);
        assert!(!outcome.stderr.contains("S3cret"), "{outcome:?}");
    }
}

#[test]
fn a_password_is_in_no_message() {
    let url = "postgres://bob:hunter2@127.0.0.1/lot?sslmode=bogus";
    let copy = format!("store copy \"{url}\" a.toml");
    for args in
        [&["--store", url, "-c", ""][..], &["--echo", "-c", &copy], &["--seed", url], &[url]]
    {
        let outcome = Sandbox::new().call(args);
        assert!(
            outcome.status != Some(0) && !format!("{outcome:?}").contains("hunter2"),
            "{outcome:?}"
        );
    }
}
