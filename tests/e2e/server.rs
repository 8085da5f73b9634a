//! A store on a PostgreSQL server keeps every change that it has acknowledged.

use crate::database::{Database, RUNNING, connect, setting, url};
use crate::file_store::records;
use crate::sandbox::own;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{thread, time::Duration};

crate::shared_stores::shared_tests!(Database::new(), ignore = "needs a server");

#[test]
#[ignore = "needs a server"]
fn format_1_is_read_as_it_is_and_migrated_by_the_first_save() {
    let database = Database::new();
    connect(&database.name)
        .batch_execute(&std::fs::read_to_string(own("tests/data/format-1/postgres.sql")).unwrap())
        .unwrap();
    crate::file_store::assert_format_1(&database);
    let session = connect(&database.name);
    let version = || session.column("SELECT version FROM oddlot_store");
    assert_eq!(version(), ["1"]);
    // A migration is part of its save, and needs no row that replication could not send.
    session.batch_execute("CREATE PUBLICATION everything FOR ALL TABLES").unwrap();
    session.batch_execute("ALTER TABLE oddlot_items ADD CHECK (name <> 'x')").unwrap();
    database.run("inv add x").fails("refused");
    assert_eq!(version(), ["1"]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| database.run("inv add y; inv remove y").exits(0));
        }
    });
    assert_eq!(version(), ["4"]);
    crate::file_store::assert_format_1(&database);
    database
        .run("game plant a1; car move 007 South; car remove 007; car history | count")
        .prints("2");
    session.batch_execute("UPDATE oddlot_store SET version = 5").unwrap();
    database.run("inv add rope").fails("newer");
}

#[test]
#[ignore = "needs a server"]
fn a_store_is_copied_there_and_back_and_can_be_queried() {
    let database = Database::new();
    let fixture = std::fs::read_to_string(own("tests/data/format-1/oddlot.toml")).unwrap();
    let url = database.store.as_ref().unwrap();
    database.write("a.toml", &fixture);
    database.run(&format!("store copy a.toml {url}; store copy {url} b.toml")).exits(0);
    assert_eq!(crate::file_store::records_of_format_1(&database.read("b.toml")), records(&fixture));
    database.run(&format!("store copy a.toml {url}")).fails("--replace");
    let total =
        connect(&database.name).column("SELECT sum(price) FROM oddlot_cars WHERE sold_on IS NULL");
    database.run("car total").prints(&total[0]);
}

/// Starts a proxy to the server that cuts its first connection at the first save. The cut comes
/// after the server gets the commit if `server_hears`, and before it otherwise. The proxy accepts
/// later connections only if `comes_back`.
fn cut_at_commit(server_hears: bool, comes_back: bool) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    thread::spawn(move || {
        for (number, client) in
            listener.incoming().take(if comes_back { usize::MAX } else { 1 }).enumerate()
        {
            let mut client = client.unwrap();
            let mut server =
                TcpStream::connect(format!("127.0.0.1:{}", setting("ODDLOT_TEST_PORT"))).unwrap();
            let mut answers = server.try_clone().unwrap();
            let mut back = client.try_clone().unwrap();
            thread::spawn(move || std::io::copy(&mut answers, &mut back));
            thread::spawn(move || {
                let mut bytes = [0; 8192];
                let mut is_saving = false;
                while let Ok(length @ 1..) = client.read(&mut bytes) {
                    let text = String::from_utf8_lossy(&bytes[..length]);
                    is_saving |= text.contains("INSERT INTO oddlot_saves");
                    if number == 0 && is_saving && text.contains("COMMIT") {
                        client.shutdown(Shutdown::Both).unwrap();
                        server.write_all(&bytes[..if server_hears { length } else { 0 }]).unwrap();
                        break;
                    }
                    server.write_all(&bytes[..length]).unwrap();
                }
                server.shutdown(Shutdown::Write)
            });
        }
    });
    port
}

#[test]
#[ignore = "needs a server"]
fn a_commit_whose_answer_was_lost_is_neither_repeated_nor_forgotten() {
    for server_hears in [true, false] {
        let database = Database::new();
        let store = url("127.0.0.1", &cut_at_commit(server_hears, true), &database.name)
            + "?sslmode=disable";
        let mut talk = database.talk(&["--store", &store]);
        match server_hears {
            true => talk.expect("inv add coin", ""),
            false => talk.expect_error("inv add coin", &["lost the connection", "still in memory"]),
        }
        talk.expect("inv count coin", "1");
        database.run("inv count coin").prints("1");
    }
}

#[test]
#[ignore = "needs a server"]
fn a_script_says_that_its_change_was_not_stored() {
    let database = Database::new();
    let store = url("127.0.0.1", &cut_at_commit(false, true), &database.name) + "?sslmode=disable";
    let outcome = database.call(&["--store", &store, "-c", "inv add coin"]).fails("not stored");
    assert!(!outcome.stderr.contains("in memory"), "{}", outcome.stderr);
    database.run("inv count coin").prints("0");
}

#[test]
#[ignore = "needs a server"]
fn a_script_that_cannot_know_prints_the_command_that_finds_out() {
    thread::scope(|scope| {
        for server_hears in [true, false] {
            scope.spawn(move || {
                let database = Database::new();
                let port = cut_at_commit(server_hears, false);
                let store = url("127.0.0.1", &port, &database.name) + "?sslmode=disable";
                let script = ["--store", &store, "-c", "inv add coin"];
                let said = database.call(&script).exits(3).says("unknown").stderr;
                let question = said.split('\'').find(|it| it.starts_with("store holds")).unwrap();
                let answers = if server_hears { "true\n1" } else { "false\n0" };
                database.run(&format!("{question}; inv count coin")).prints(answers);
            });
        }
    });
}

#[test]
#[ignore = "needs a server"]
fn every_acknowledged_change_survives_a_restart_once() {
    let mut database = Database::new();
    database.running = None;
    let _alone = RUNNING.write();
    let sandbox = &database.sandbox;
    let is_over = AtomicBool::new(false);
    let (acknowledged, refused) = thread::scope(|scope| {
        let mut talk = sandbox.talk(&[]);
        talk.expect("inv total", "0");
        let is_over = &is_over;
        let writer = scope.spawn(move || {
            let mut acknowledged = Vec::new();
            let mut refused = 0;
            for number in (0..).take_while(|_| !is_over.load(SeqCst)) {
                match talk.say(&format!("inv add item{number}")).as_str() {
                    "" => acknowledged.push(format!("item{number}")),
                    _ => refused += 1,
                }
            }
            talk.expect("save", "");
            (acknowledged, refused)
        });
        for mode in ["fast", "immediate", "immediate"] {
            thread::sleep(Duration::from_millis(300));
            let restart = format!("{} restart -m {mode}", setting("ODDLOT_TEST_PG_CTL"));
            assert!(
                std::process::Command::new("sh")
                    .args(["-c", &restart])
                    .output()
                    .unwrap()
                    .status
                    .success()
            );
        }
        thread::sleep(Duration::from_millis(300));
        is_over.store(true, SeqCst);
        writer.join().unwrap()
    });
    assert!(refused > 0 && !acknowledged.is_empty());
    let stored =
        sandbox.run("assert (inv show | max count) == 1; inv show | get item").exits(0).stdout;
    let stored: std::collections::HashSet<_> = stored.lines().collect();
    assert!(acknowledged.iter().all(|item| stored.contains(item.as_str())));
}

#[test]
#[ignore = "needs a server"]
fn reading_makes_no_tables_and_those_of_a_save_can_be_replicated() {
    let database = Database::new();
    let session = connect(&database.name);
    session.batch_execute("CREATE PUBLICATION everything FOR ALL TABLES").unwrap();
    database.run("car total; car history | count").prints("0\n0");
    database.run("store copy $env.ODDLOT_STORE a.toml").fails("there is no store");
    assert!(session.column("SELECT 1 FROM pg_tables WHERE tablename LIKE 'oddlot%'").is_empty());
    database
        .run("inv add a 2; inv remove a; game new; game plant a1; inv clear; inv total")
        .prints("0");
}

#[test]
#[ignore = "needs a server"]
fn a_role_does_not_get_a_second_store_unawares() {
    let database = Database::new();
    let role = format!("{}_role", database.name);
    let password = setting("PGPASSWORD");
    let session = connect(&database.name);
    let make = format!(
        "CREATE ROLE {role} LOGIN PASSWORD '{password}'; CREATE SCHEMA AUTHORIZATION {role}"
    );
    session.batch_execute(&make).unwrap();
    let own = database.store.as_ref().unwrap().replace("//oddlot@", &format!("//{role}@"));
    database.call(&["--store", &own, "-c", "inv add rope"]).exits(0);
    database.run("inv add rope").fails(&format!("store in the schema `{role}`"));
    let path = format!("ALTER ROLE oddlot IN DATABASE {} SET search_path = {role}", database.name);
    session.batch_execute(&path).unwrap();
    database.run("inv add rope; inv total").prints("2");
}

#[test]
#[ignore = "needs a server"]
fn a_migration_by_the_owner_leaves_other_roles_their_rights() {
    let database = Database::new();
    let role = format!("{}_role", database.name);
    let password = setting("PGPASSWORD");
    let tables = std::fs::read_to_string(own("tests/data/format-1/postgres.sql")).unwrap();
    let make = format!(
        "{tables}; CREATE ROLE {role} LOGIN PASSWORD '{password}'; GRANT ALL ON ALL TABLES IN SCHEMA public TO {role}"
    );
    connect(&database.name).batch_execute(&make).unwrap();
    let store = database.store.as_ref().unwrap().replace("//oddlot@", &format!("//{role}@"));
    let sell = || {
        database.call(&["--store", &store, "-c", "car sell 007 1; inv clear; car history | count"])
    };
    sell().fails("the role that owns them");
    database.run("save").exits(0);
    sell().prints("2");
}

#[test]
#[ignore = "needs a server"]
fn a_name_that_the_database_cannot_hold_does_not_block_later_saves() {
    let database = Database::new();
    let name = &database.name;
    connect("postgres").batch_execute(&format!("DROP DATABASE {name}")).unwrap();
    let make = format!("CREATE DATABASE {name} ENCODING 'LATIN1' TEMPLATE template0");
    connect("postgres").batch_execute(&make).unwrap();
    let mut talk = database.talk(&[]);
    talk.expect_error("inv add 魔法", &["taken back", "魔", "UTF8"]);
    talk.expect("inv add épée; inv total", "1");
    database.run("inv show | get item").prints("épée");
}

#[test]
#[ignore = "needs a server"]
fn later_formats_open_whole_and_take_a_save() {
    use crate::file_store::{assert_format_2, assert_format_3, assert_format_4};
    let formats = [(2, assert_format_2 as fn(&_)), (3, assert_format_3), (4, assert_format_4)];
    for (version, assert_format) in formats {
        let database = Database::new();
        let tables = own(&format!("tests/data/format-{version}/postgres.sql"));
        connect(&database.name).batch_execute(&std::fs::read_to_string(tables).unwrap()).unwrap();
        database.run("(car history | count) >= 35").prints("true");
        database.run("save; store check").exits(0);
        assert_format(&database);
        let buy = "car buy V8 1 --year 2000 --make A --model B; (car show V8).stock > '1002'";
        database.run(&format!("save; {buy}")).prints("true");
        database
            .run("car unsell 1001; inv clear; data set a 1; game plant a1; store check")
            .exits(0);
    }
}

const KA: &str = "car add 1998 Ford Ka Red 8YY 900";

#[test]
#[ignore = "needs a server"]
fn a_change_leaves_what_users_have_tied_to_a_row_and_needs_no_sequence() {
    let database = Database::new();
    database.run(&format!("{KA}; inv add rope")).exits(0);
    let session = connect(&database.name);
    let own = "ALTER TABLE oddlot_cars ADD note text; UPDATE oddlot_cars SET note = 'mine';
        CREATE TABLE photos (car text REFERENCES oddlot_cars ON DELETE CASCADE);
        INSERT INTO photos SELECT id FROM oddlot_cars";
    session.batch_execute(own).unwrap();
    database.run("car set 8YY --price 850; inv add rope; inv add gem; inv remove gem").exits(0);
    assert_eq!(session.column("SELECT note FROM oddlot_cars JOIN photos ON id = car"), ["mine"]);
    assert!(session.column("SELECT 1 FROM pg_sequences").is_empty());
    session.batch_execute("UPDATE oddlot_cars SET vin = '9ZZ'").unwrap();
    database.run("store check").fails("not set by oddlot");
}

#[test]
#[ignore = "needs a server"]
fn the_next_stock_number_is_found_without_reading_the_lot() {
    let database = Database::new();
    database.run(&format!("{KA} --stock N9; car add 1998 A B C 9ZZ 1 --stock N10")).exits(0);
    let spoil = "UPDATE oddlot_cars SET mileage = 'unreadable' WHERE stock = 'N9'";
    connect(&database.name).batch_execute(spoil).unwrap();
    database.run("car buy V1 1 --year 2000 --make A --model B; (car show V1).stock").prints("N11");
    database.run("car total").fails("unreadable");
}

#[test]
#[ignore = "needs a server"]
fn a_running_program_notices_a_restored_dump() {
    let database = Database::new();
    database.run(KA).exits(0);
    let session = connect(&database.name);
    let tables = ["store", "saves", "cars", "history"];
    let each =
        |sql: &str| session.batch_execute(&tables.map(|it| sql.replace('@', it)).concat()).unwrap();
    each("CREATE TABLE dump_@ AS TABLE oddlot_@;");
    let mut talk = database.talk(&[]);
    talk.expect("car set 8YY --price 1", "");
    each("DELETE FROM oddlot_@; INSERT INTO oddlot_@ TABLE dump_@;");
    database.run("car sell 8YY 700").exits(0);
    talk.expect_error("car sell 8YY 800", &["gone back"]);
    database.run("car sold | get price").prints("700");
}

#[test]
#[ignore = "needs a server"]
fn a_list_of_keywords_names_a_server() {
    let database = Database::new();
    let [port, password] = ["ODDLOT_TEST_PORT", "PGPASSWORD"].map(setting);
    let list = format!(
        "host=127.0.0.1 port={port} user=oddlot password='{password}' dbname={}",
        database.name
    );
    database.call(&["--store", &list, "-c", "inv add rope"]).exits(0);
    database.run("inv total").prints("1");
    assert!(database.files().is_empty());
}
