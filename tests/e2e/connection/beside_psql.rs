//! Each case is given to both psql and oddlot, and the server reports how each one connected. On
//! Windows only oddlot runs: the server's psql is a Unix program, which Wine cannot wait for.

use crate::database::{Database, Session, connect, setting};
use crate::sandbox::Outcome;
use Expected::{Fails, Plain, Tls, Unsupported};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy)]
enum Expected {
    /// Both psql and oddlot connect, as the same user and in the same way.
    Tls,
    Plain,
    /// Neither program connects, and oddlot gives this message.
    Fails(&'static str),
    /// Whatever psql does, oddlot refuses with this message.
    Unsupported(&'static str),
}

const HOW: &str = "SELECT concat_ws(' ', ssl, version, usename, client_addr, client_dn)
    FROM pg_stat_activity JOIN pg_stat_ssl USING (pid) WHERE datname = current_database()";

/// A bench gives one test sole use of the server's TLS settings.
struct Bench {
    database: Database,
    session: Session,
    _alone: MutexGuard<'static, ()>,
}

impl Bench {
    fn new() -> Self {
        static SETTINGS: Mutex<()> = Mutex::new(());
        let alone = SETTINGS.lock().unwrap_or_else(PoisonError::into_inner);
        let database = Database::new();
        database.run("inv add rope").exits(0);
        let bench = Self { session: connect(&database.name), database, _alone: alone };
        bench.serve("server");
        bench.configure(&[("ssl", "on")]);
        bench
    }

    fn configure(&self, settings: &[(&str, &str)]) {
        for (name, value) in settings {
            self.session.batch_execute(&format!("ALTER SYSTEM SET {name} = '{value}'")).unwrap();
        }
        self.session.batch_execute("SELECT pg_reload_conf()").unwrap();
        let (name, value) = settings[0];
        while connect("postgres").column(&format!("SHOW {name}")) != [value] {}
    }

    fn serve(&self, certificate: &str) {
        let [chain, key] =
            ["crt", "key"].map(|end| self.expand(&format!("$F/{certificate}.{end}")));
        self.configure(&[("ssl_cert_file", &chain), ("ssl_key_file", &key)]);
    }

    fn expand(&self, text: &str) -> String {
        text.replace("$URL", "oddlot@localhost:$PORT/$DB")
            .replace("$AT", "127.0.0.1:$PORT/$DB")
            .replace("$PORT", &setting("ODDLOT_TEST_PORT"))
            .replace("$DB", &self.database.name)
            .replace("$SECRET", &setting("PGPASSWORD"))
            .replace("$F", &setting("ODDLOT_TEST_CERTIFICATES"))
    }

    /// A case is any `VARIABLE=value` words, and then a URL without its scheme.
    fn command(&self, program: &str, case: &str) -> (Command, String) {
        let case = self.expand(case);
        let mut words: Vec<_> = case.split(' ').collect();
        let url = format!("postgres://{}", words.pop().unwrap());
        let mut command = self.database.wrapper(program);
        command.env("HOME", self.database.path("")).env("APPDATA", self.database.path(""));
        command.envs(words.iter().map(|word| word.split_once('=').unwrap()));
        (command, url)
    }

    fn psql(&self, case: &str) -> Result<String, String> {
        let (mut command, url) = self.command(&setting("ODDLOT_TEST_PSQL"), case);
        command.args(["-XAtw", "-c", &format!("{HOW} AND pid = pg_backend_pid()"), &url]);
        let outcome = Outcome::from(command.output().unwrap());
        if outcome.status == Some(0) {
            Ok(outcome.stdout.trim().into())
        } else {
            Err(outcome.stderr)
        }
    }

    fn oddlot(&self, case: &str) -> Result<String, String> {
        let (mut command, url) = self.command(env!("CARGO_BIN_EXE_oddlot"), case);
        command.args(["--store", &url]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // The program may have ended already.
        let _ = writeln!(child.stdin.as_ref().unwrap(), "inv count rope");
        let mut count = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut count).unwrap();
        let newest = format!("{HOW} AND application_name = 'oddlot' ORDER BY backend_start DESC");
        let mut how = self.session.column(&newest);
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        if count == "1\n" { Ok(how.remove(0)) } else { Err(outcome.exits(1).stderr) }
    }

    #[track_caller]
    fn check(&self, cases: &[(&str, Expected)]) {
        let mut wrong = Vec::new();
        for &(case, expected) in cases {
            let psql = cfg!(unix).then(|| self.psql(case));
            let oddlot = self.oddlot(case);
            let agrees =
                psql.as_ref().is_none_or(|psql| psql.as_ref().ok() == oddlot.as_ref().ok());
            let is_right = match (expected, agrees, &oddlot) {
                (Tls, true, Ok(how)) => how.starts_with("t "),
                (Plain, true, Ok(how)) => how.starts_with("f "),
                (Fails(part), true, Err(error)) | (Unsupported(part), _, Err(error)) => {
                    let secrets = ["hunter2", &setting("PGPASSWORD")];
                    error.contains(part) && !secrets.iter().any(|secret| error.contains(secret))
                }
                _ => false,
            };
            if !is_right {
                wrong.push(format!("{case}\n  psql: {psql:?}\n  oddlot: {oddlot:?}"));
            }
        }
        let certificate = self.session.column("SHOW ssl_cert_file");
        assert!(wrong.is_empty(), "with {certificate:?}:\n{}", wrong.join("\n"));
    }
}

#[test]
#[ignore = "needs a server"]
fn urls_and_variables() {
    Bench::new().check(&[
        ("$URL", Tls),
        ("$AT?user=me@srv", Tls),
        ("me%40srv@$AT", Tls),
        ("nobody@$AT?user=me@srv", Tls),
        ("PGUSER=me@srv @$AT", Tls),
        ("oddlot@127.0.0.1/$DB?port=$PORT", Tls),
        ("oddlot@127.0.0.1:1/other?port=$PORT&dbname=$DB", Tls),
        ("oddlot@127.0.0.2:$PORT/$DB?host=127.0.0.1", Tls),
        ("PGHOST=127.0.0.1 oddlot@:$PORT/$DB", Tls),
        ("PGPORT=$PORT oddlot@127.0.0.1:/$DB", Tls),
        ("PGHOST=127.0.0.1 PGPORT=$PORT PGUSER=oddlot PGDATABASE=$DB ", Tls),
        ("PGHOST=127.0.0.1,127.0.0.1 PGPORT=1,$PORT oddlot@/$DB", Tls),
        ("oddlot@[::1]:1,$AT", Tls),
        ("oddlot@/$DB?host=127.0.0.2,127.0.0.1&port=$PORT", Tls),
        ("oddlot@:$PORT/$DB?hostaddr=127.0.0.1", Tls),
        ("PGHOSTADDR=127.0.0.1 oddlot@127.0.0.2:$PORT/$DB", Tls),
        #[cfg(unix)]
        ("oddlot@:$PORT/$DB?host=$F&sslmode=verify-full", Plain),
        #[cfg(unix)]
        ("oddlot@/$DB?host=127.0.0.1,$F&port=1,$PORT&sslmode=require", Plain),
        ("$URL?port=1,2", Fails("port")),
        ("$URL?port=65536", Fails("port")),
        ("PGPORT=x oddlot@127.0.0.1/$DB", Fails("PGPORT")),
        ("$URL?hostaddr=127.0.0.1,127.0.0.1", Fails("hostaddr")),
        ("$URL?connect_timeout=0&keepalives=1&keepalives_count=3&tcp_user_timeout=9000&", Tls),
        ("$URL?connect_timeout=soon", Fails("connect_timeout")),
        ("PGCONNECT_TIMEOUT=soon $URL", Fails("PGCONNECT_TIMEOUT")),
        ("$URL?target_session_attrs=read-write", Tls),
        ("$URL?target_session_attrs=primary", Tls),
        ("PGTARGETSESSIONATTRS=standby $URL", Fails("target_session_attrs")),
        ("PGOPTIONS=--transaction_read_only=x $URL", Fails("transaction_read_only")),
        ("$URL?options=--default_transaction_read_only%3Don&target_session_attrs=read-only", Tls),
        ("$URL?gssencmode=disable&client_encoding=LATIN1&sslcompression=0", Tls),
        ("$URL?colour=red", Fails("colour")),
        ("$URL?sslmode", Fails("sslmode")),
        ("$URL?user=odd%00lot", Fails("user")),
        ("$URL?gssencmode=require", Fails("gssencmode")),
        ("PGGSSENCMODE=require $URL", Fails("PGGSSENCMODE")),
        ("PGSERVICE=lot $URL", Fails("PGSERVICE")),
        ("$URL?service=lot", Fails("service")),
        ("$URL?target_session_attrs=prefer-standby", Unsupported("target_session_attrs")),
        ("$URL?replication=database", Unsupported("replication")),
        ("$URL?sslcrldir=$F", Unsupported("sslcrldir")),
        ("PGREQUIREPEER=postgres $URL", Unsupported("PGREQUIREPEER")),
        ("PGREQUIREAUTH=scram-sha-256 $URL", Unsupported("PGREQUIREAUTH")),
    ]);
}

#[test]
#[ignore = "needs a server"]
fn passwords_and_channel_binding() {
    Bench::new().check(&[
        ("oddlot:@$AT", Tls),
        ("PGPASSWORD=hunter2 oddlot:$SECRET@$AT", Tls),
        ("PGPASSWORD=hunter2 $URL?password=$SECRET", Tls),
        ("PGPASSWORD=hunter2 $URL", Fails("password authentication failed")),
        ("oddlot:hunter2@$AT", Fails("password authentication failed")),
        ("$URL?password=", Fails("PGPASSWORD")),
        ("$URL?password=hunter2&hunter2=x", Fails("unknown option")),
        ("PGPASSFILE=absent $URL", Tls),
        ("PGPASSWORD= $URL?passfile=absent", Fails("passfile")),
        ("by_password@$AT", Tls),
        ("$URL?channel_binding=require", Tls),
        ("PGCHANNELBINDING=require $URL", Tls),
        ("PGCHANNELBINDING=require $URL?sslmode=disable", Fails("channel_binding")),
        ("PGCHANNELBINDING=require by_password@$AT", Fails("channel_binding")),
        ("PGCHANNELBINDING=require plain_only@$AT", Fails("channel_binding")),
        ("PGCHANNELBINDING=always $URL", Fails("PGCHANNELBINDING")),
    ]);
}

#[test]
#[ignore = "needs a server"]
fn tls_options() {
    let bench = Bench::new();
    bench.check(&[
        ("$URL?sslmode=disable", Plain),
        ("$URL?sslmode=allow", Plain),
        ("tls_only@$AT?sslmode=allow", Tls),
        ("tls_only@$AT?sslmode=disable", Fails("pg_hba.conf")),
        ("plain_only@$AT", Plain),
        ("plain_only@$AT?sslmode=require", Fails("pg_hba.conf")),
        ("plain_only@$AT?ssl=true", Fails("pg_hba.conf")),
        ("PGREQUIRESSL=1 plain_only@$AT", Fails("pg_hba.conf")),
        ("PGSSLMODE=disable $URL?sslmode=require", Tls),
        ("PGSSLMODE=require $URL?sslmode=", Fails("sslmode")),
        ("PGSSLMODE=always $URL", Fails("PGSSLMODE")),
        ("$URL?sslmode=require&sslrootcert=", Tls),
        ("$URL?sslmode=require&sslrootcert=absent", Tls),
        ("$URL?sslmode=verify-ca&sslrootcert=absent", Fails("sslrootcert")),
        ("$URL?sslmode=require&sslrootcert=$F/password", Fails("sslrootcert")),
        ("$URL?sslmode=require&sslrootcert=$F/other.crt", Fails("sslrootcert")),
        ("$URL?sslrootcert=$F/other.crt", Plain),
        ("PGSSLROOTCERT=$F/root.crt oddlot@$AT?sslmode=verify-ca", Tls),
        ("PGSSLROOTCERT=$F/root.crt oddlot@$AT?sslmode=verify-full", Fails("not for 127.0.0.1")),
        ("PGSSLROOTCERT=$F/root.crt $URL?sslmode=verify-full&hostaddr=127.0.0.1&sslsni=0", Tls),
        ("PGSSLROOTCERT=$F/root.crt $URL?sslmode=require&sslcrl=$F/revoked.crl", Fails("revoked")),
        ("$URL?sslrootcert=system&sslmode=verify-full", Fails("sslrootcert")),
        ("$URL?sslrootcert=system&sslmode=require", Unsupported("verify-full")),
        ("PGSSLMODE=disable $URL?sslrootcert=system", Unsupported("PGSSLMODE must be verify-full")),
        ("PGSSLROOTCERT=system $URL?sslmode=disable", Unsupported("verify-full")),
        ("$URL?sslnegotiation=direct", Fails("sslnegotiation")),
        ("$URL?sslnegotiation=direct&sslmode=disable", Fails("sslnegotiation")),
        ("$URL?ssl_min_protocol_version=TLSv9&sslmode=disable", Fails("ssl_min_protocol_version")),
        #[cfg(unix)]
        ("oddlot@:$PORT/$DB?host=$F&sslmode=always", Fails("sslmode")),
        (
            "PGSSLROOTCERT=$F/root.crt oddlot@:$PORT/$DB?hostaddr=127.0.0.1&sslmode=verify-full",
            Fails("host=NAME"),
        ),
        ("PGSSLMAXPROTOCOLVERSION=TLSv1.2 $URL", Tls),
        ("$URL?ssl_min_protocol_version=TLSv1.3", Tls),
        ("$URL?ssl_max_protocol_version=TLSv1.1", Fails("ssl_max_protocol_version")),
        ("by_certificate@$AT?sslmode=require", Fails("client certificate")),
    ]);
    // Older versions of psql do not know this value.
    bench.oddlot("SSL_CERT_FILE=$F/root.crt $URL?sslrootcert=system").unwrap();

    let folder = if cfg!(windows) { "postgresql" } else { ".postgresql" };
    // Whoever runs the tests must own a client's key.
    for (from, to) in [
        ("root.crt", &*format!("{folder}/root.crt")),
        ("client.crt", &*format!("{folder}/postgresql.crt")),
        ("client.key", &*format!("{folder}/postgresql.key")),
        ("locked.key", "locked.key"),
    ] {
        bench.database.write(to, "");
        std::fs::copy(bench.expand(&format!("$F/{from}")), bench.database.path(to)).unwrap();
    }
    bench.database.write("open.key", bench.database.read(&format!("{folder}/postgresql.key")));
    bench.check(&[
        ("PGSSLROOTCERT=$F/other.crt $URL?sslmode=verify-full&sslrootcert=", Tls),
        ("by_certificate@$AT", Tls),
        ("by_certificate@$AT?sslkey=locked.key&sslpassword=sesame", Tls),
        ("$URL?sslmode=require&sslkey=locked.key&sslpassword=hunter2", Fails("sslpassword")),
        #[cfg(unix)]
        ("$URL?sslmode=require&sslkey=open.key", Fails("chmod")),
        ("$URL?sslmode=require&sslkey=absent", Fails("sslkey")),
        ("$URL?sslmode=require&sslcert=$F/server.crt", Fails("sslcert")),
    ]);

    bench.configure(&[("ssl", "off")]);
    bench.check(&[("$URL", Plain), ("$URL?sslmode=require", Fails("sslmode"))]);
    bench.configure(&[("ssl", "on")]);
}

#[test]
#[ignore = "needs a server"]
fn kinds_of_certificate() {
    let bench = Bench::new();
    let misnamed = Fails("certificate is not for");
    let unsound = Fails("does not vouch");
    for (certificate, root, by_name, by_ip) in [
        ("version-1", "root", Tls, misnamed),
        ("chained", "root", Tls, misnamed),
        ("self-signed", "self-signed", Tls, misnamed),
        ("p-521", "root", Tls, misnamed),
        ("ed25519", "root", Tls, misnamed),
        ("pss-sha256", "rsa-root", Tls, misnamed),
        ("pss-sha384", "rsa-root", Tls, misnamed),
        ("pss-key", "pss-key", Tls, misnamed),
        ("by-ip", "root", Tls, Tls),
        ("ip-as-name", "root", misnamed, Tls),
        ("ip-as-dns", "root", misnamed, Tls),
        ("misnamed", "root", misnamed, misnamed),
        ("forged", "root", unsound, unsound),
        ("expired", "root", unsound, misnamed),
    ] {
        bench.serve(certificate);
        let verify = format!("sslmode=verify-full&sslrootcert=$F/{root}.crt");
        bench.check(&[
            ("$URL", Tls),
            ("$URL?sslmode=require&channel_binding=require", Tls),
            (&format!("$URL?{verify}"), by_name),
            (&format!("oddlot@$AT?{verify}"), by_ip),
        ]);
    }
}

#[test]
#[ignore = "needs a server"]
fn a_wildcard_stands_for_one_whole_label() {
    let bench = Bench::new();
    bench.serve("wildcard");
    let case = |host| {
        let verify = "sslmode=verify-full&sslrootcert=$F/root.crt";
        format!("oddlot@{host}:$PORT/$DB?hostaddr=127.0.0.1&{verify}")
    };
    bench.check(&[
        (&case("db.lot.test"), Tls),
        (&case("a.db.lot.test"), Fails("certificate is not for")),
        (&case("db1.other.test"), Fails("certificate is not for")),
    ]);
}
