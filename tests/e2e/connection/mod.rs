//! Reaching a PostgreSQL server.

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
