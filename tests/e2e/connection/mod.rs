//! The program connects to a PostgreSQL server as its URL and environment direct.

mod beside_psql;
mod pooler;
mod waits;

use crate::database::{Database, connect, setting};

#[test]
#[ignore = "needs a server"]
fn a_user_without_rights_is_told_what_to_ask_for() {
    let database = Database::new();
    let owner = connect(&database.name);
    let user = format!("user_of_{}", database.name);
    let password = setting("PGPASSWORD");
    owner.batch_execute(&format!("CREATE USER {user} PASSWORD '{password}'")).unwrap();
    let store = format!("{}?user={user}", database.store.as_ref().unwrap());
    let add = || database.call(&["--store", &store, "-c", "inv add rope"]);
    let advice = "GRANT USAGE, CREATE ON SCHEMA public TO your_user";
    owner.batch_execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC").unwrap();
    add().fails("permission denied for schema public").says(advice);
    owner.batch_execute("REVOKE USAGE ON SCHEMA public FROM PUBLIC").unwrap();
    add().fails(advice);
    owner.batch_execute(&advice.replace("your_user", &user)).unwrap();
    add().exits(0);
    owner.batch_execute(&format!("REASSIGN OWNED BY {user} TO oddlot")).unwrap();
    add().fails("GRANT that_user TO your_user");
    owner.batch_execute(&format!("GRANT oddlot TO {user}")).unwrap();
    add().exits(0);
}

#[test]
#[ignore = "needs a server"]
fn a_password_in_a_list_of_keywords_may_have_a_quote() {
    let database = Database::new();
    let (name, port) = (&database.name, setting("ODDLOT_TEST_PORT"));
    connect(name)
        .batch_execute(&format!("CREATE USER of_{name} SUPERUSER PASSWORD 'it''s'"))
        .unwrap();
    let store = format!("host=127.0.0.1 port={port} user=of_{name} password=it's dbname={name}");
    database.call(&["--store", &store, "-c", "inv add rope"]).exits(0);
    database.run("inv total").prints("1");
}

#[test]
#[ignore = "needs a server"]
fn unsaved_work_is_offered_only_to_the_schema_that_it_was_made_in() {
    let database = Database::new();
    let owner = connect(&database.name);
    owner.batch_execute("CREATE SCHEMA b").unwrap();
    let public = database.store.clone().unwrap();
    let other = format!("{public}?options=-csearch_path%3Db");
    for store in [&public, &other] {
        database.call(&["--store", store, "-c", "inv add rope"]).exits(0);
    }
    // The menu keeps a copy of work whose save has failed.
    owner.batch_execute("ALTER TABLE b.oddlot_cars ADD CONSTRAINT closed CHECK (false)").unwrap();
    database.pipe(&["--store", &other, "menu"], "a\n1998\nFord\nKa\nRed\nV1\n900\n").exits(1);
    owner.batch_execute("ALTER TABLE b.oddlot_cars DROP CONSTRAINT closed").unwrap();
    for (store, total) in [(&public, "0"), (&other, "900")] {
        database.pipe(&["--store", store, "menu"], "y\ns\nq\n");
        database.call(&["--store", store, "-c", "car total"]).prints(total);
    }
}
