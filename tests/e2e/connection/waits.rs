//! The program copes with a server that is slow or has stopped.

use crate::database::{Database, setting, url};
use crate::sandbox::{Outcome, Sandbox};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::{thread, time::Duration};

fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    (listener, port)
}

fn start(sandbox: &Sandbox, store: &str, script: &str) -> Child {
    let mut command = sandbox.command(&["--store", store, "-c", script]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

#[cfg(unix)]
fn press_ctrl_c(child: Child) -> Outcome {
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    finish(child)
}

#[test]
fn a_server_that_accepts_and_never_answers_is_given_up() {
    let sandbox = Sandbox::new();
    // The first server stalls before TLS, the second in the middle of TLS, and the third at the
    // login.
    let stalled = [("prefer", ""), ("prefer", "S"), ("disable", "")].map(|(mode, answer)| {
        let (listener, port) = listen();
        let store = format!("{}?connect_timeout=2&sslmode={mode}", url("127.0.0.1", &port, "lot"));
        let child = start(&sandbox, &store, "inv total");
        let (mut client, _) = listener.accept().unwrap();
        client.write_all(answer.as_bytes()).unwrap();
        (child, client)
    });
    for (child, _client) in stalled {
        finish(child).fails("no answer for 2 seconds").says("connect_timeout");
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_the_wait_for_a_handshake() {
    let sandbox = Sandbox::new();
    let (listener, port) = listen();
    let silent = url("127.0.0.1", &port, "lot") + "?connect_timeout=600";
    for (store, script) in
        [(&*silent, "inv total"), ("a.toml", &*format!("store copy '{silent}' b.toml"))]
    {
        let child = start(&sandbox, store, script);
        let _client = listener.accept().unwrap();
        press_ctrl_c(child).exits(130);
    }
}

#[test]
#[ignore = "needs a server"]
fn a_silent_host_is_passed_over_for_the_next() {
    let database = Database::new();
    let (_listener, port) = listen();
    let hosts = format!("127.0.0.1:{port},127.0.0.1");
    let store = url(&hosts, &setting("ODDLOT_TEST_PORT"), &database.name) + "?connect_timeout=2";
    database.call(&["--store", &store, "-c", "inv total"]).prints("0");
}

/// Returns the URL of a proxy to `database`, and a channel that signals when the proxy slows down.
/// In an answer that contains `cue`, each of the first 30 bytes is delayed by `pause`.
fn troubled(database: &Database, cue: &'static str, pause: Duration) -> (String, Receiver<()>) {
    let (listener, port) = listen();
    let (sender, receiver) = channel();
    thread::spawn(move || {
        for client in listener.incoming() {
            let mut client = client.unwrap();
            let place = format!("127.0.0.1:{}", setting("ODDLOT_TEST_PORT"));
            let mut server = TcpStream::connect(place).unwrap();
            let mut requests = client.try_clone().unwrap();
            let mut onward = server.try_clone().unwrap();
            thread::spawn(move || {
                let _ = std::io::copy(&mut requests, &mut onward);
                onward.shutdown(std::net::Shutdown::Both)
            });
            let sender = sender.clone();
            thread::spawn(move || {
                let mut bytes = [0; 8192];
                while let Ok(length @ 1..) = server.read(&mut bytes) {
                    let mut answer = &bytes[..length];
                    if String::from_utf8_lossy(answer).contains(cue) {
                        let _ = sender.send(());
                        for byte in answer.split_off(..length.min(30)).unwrap() {
                            thread::sleep(pause);
                            client.write_all(&[*byte])?;
                        }
                    }
                    client.write_all(answer)?;
                }
                std::io::Result::Ok(())
            });
        }
    });
    (url("127.0.0.1", &port, &database.name) + "?sslmode=disable", receiver)
}

const FOREVER: Duration = Duration::from_secs(3600);

fn with_a_car() -> Database {
    let database = Database::new();
    database.run("car add 1998 Ford Fiesta Red 8YY 900").exits(0);
    database
}

#[test]
#[ignore = "needs a server"]
fn a_server_that_stops_in_mid_query_is_given_up_but_a_slow_one_is_not() {
    let database = with_a_car();
    let [stopped, slow] = [FOREVER, Duration::from_millis(100)].map(|pause| {
        let (store, trouble) = troubled(&database, "Fiesta", pause);
        let child = start(&database, &(store + "&answer_timeout=2"), "car total");
        trouble.recv().unwrap();
        child
    });
    finish(stopped).fails("no answer for 2 seconds").says("ODDLOT_ANSWER_TIMEOUT");
    finish(slow).prints("900");
}

#[test]
#[cfg(unix)]
#[ignore = "needs a server"]
fn ctrl_c_ends_the_wait_for_an_answer_however_it_drags() {
    let database = with_a_car();
    for pause in [FOREVER, Duration::from_secs(1)] {
        let (store, trouble) = troubled(&database, "Fiesta", pause);
        let child = start(&database, &store, "car total");
        trouble.recv().unwrap();
        assert!(!press_ctrl_c(child).exits(130).stderr.contains("no answer"));
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs a server"]
fn ctrl_c_ends_the_wait_for_the_lock_and_nothing_is_stored() {
    let database = with_a_car();
    let writer = crate::database::connect(&database.name);
    writer.batch_execute("BEGIN; SELECT FROM oddlot_store FOR UPDATE").unwrap();
    let child = start(&database, database.store.as_ref().unwrap(), "inv add coin");
    let waiting = "SELECT pid FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))";
    while writer.column(waiting).is_empty() {
        thread::sleep(Duration::from_millis(20));
    }
    press_ctrl_c(child).exits(130);
    writer.batch_execute("ROLLBACK").unwrap();
    database.run("inv count coin").prints("0");
}
