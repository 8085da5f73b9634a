//! Turns a URL and the environment into the servers to try, the login and the settings.

use super::options::ConnectionOptions;
use super::tls::{Tls, TlsMode};
use crate::error::{Error, Result};
use crate::store::PATIENCE;
use crate::text;
use std::net::IpAddr;
use std::num::NonZeroU16;
use std::time::Duration;
use tokio_postgres::Config;

/// The default for how long the server may be silent in the middle of a statement.
const SILENCE: Duration = Duration::from_secs(30);

pub struct ServerAddress {
    /// The parts of the URL that decide which store is reached. It never contains a password. Files
    /// of unsaved work are found by this name.
    pub name: String,
    pub hosts: Vec<ServerHost>,
    pub is_host_given: bool,
    /// Whether to try the hosts in random order.
    pub shuffles: bool,
    /// The SQL condition that the server must meet, from `target_session_attrs`. `None` for any
    /// server.
    pub wanted: Option<&'static str>,
    /// Every setting except the host and port.
    pub config: Config,
    /// `None` if no connection is to be encrypted.
    pub tls: Option<Tls>,
    /// The time limit for connecting and logging in at one address of one host.
    pub connect_timeout: Duration,
    pub answer_timeout: Duration,
}

pub struct ServerHost {
    /// A name, an IP address or the folder of a Unix socket.
    pub name: String,
    /// Whether the user gave `name`, which is otherwise `localhost`.
    is_named: bool,
    /// The address from `hostaddr`, which is used instead of looking up `name`.
    pub ip: Option<IpAddr>,
    pub port: u16,
}

impl ServerHost {
    pub fn is_folder(&self) -> bool {
        cfg!(unix) && self.ip.is_none() && self.name.starts_with('/')
    }
}

impl ServerAddress {
    pub fn parse(url: &str) -> Result<Self> {
        Self::new(&ConnectionOptions::read(url, |name| std::env::var_os(name))?)
    }

    fn new(options: &ConnectionOptions) -> Result<Self> {
        let hosts = hosts(options)?;
        let mut config = config(options)?;
        let kinds = [
            ("any", None),
            ("read-write", Some("current_setting('transaction_read_only') = 'off'")),
            ("read-only", Some("current_setting('transaction_read_only') = 'on'")),
            ("primary", Some("NOT pg_is_in_recovery()")),
            ("standby", Some("pg_is_in_recovery()")),
        ];
        let orders = [("disable", false), ("random", true)];
        let tls = Tls::new(options, !hosts.iter().all(ServerHost::is_folder))?;
        if tls.as_ref().is_some_and(|tls| tls.mode == TlsMode::VerifyFull)
            && hosts.iter().any(|host| host.ip.is_some() && !host.is_named)
        {
            return Err(Error::new("sslmode=verify-full needs a host's name as well as hostaddr")
                .help("add host=NAME, with the name that is on the server's certificate"));
        }
        tls.as_ref().map(|tls| config.ssl_negotiation(tls.negotiation));
        Ok(Self {
            name: store_name(&hosts[0], &config),
            is_host_given: options.bytes("host").or(options.bytes("hostaddr")).is_some(),
            shuffles: options.choice("load_balance_hosts", &orders)?.unwrap_or(false),
            wanted: options.choice("target_session_attrs", &kinds)?.flatten(),
            tls,
            // As in psql, a timeout of one second is raised to two.
            connect_timeout: time(options, "connect_timeout", |n| Duration::from_secs(n.max(2)))?
                .unwrap_or(PATIENCE),
            answer_timeout: time(options, "answer_timeout", Duration::from_secs)?
                .unwrap_or(SILENCE),
            hosts,
            config,
        })
    }
}

fn store_name(host: &ServerHost, config: &Config) -> String {
    let user = config.get_user().map(|user| format!("{user}@")).unwrap_or_default();
    let database = config.get_dbname().unwrap_or_default();
    let mut name = format!("postgres://{user}{}:{}/{database}", host.name, host.port);
    let address = host.ip.map(|ip| format!("hostaddr={ip}"));
    let options = config.get_options().map(|options| format!("options={}", shown(options)));
    for (mark, part) in ['?', '&'].into_iter().zip(address.into_iter().chain(options)) {
        name += &format!("{mark}{part}");
    }
    name
}

/// How the `options` parameter appears in the store's name. A plain search path is shown. Any other
/// setting may hold a secret, so it is replaced by a hash.
fn shown(options: &str) -> String {
    let setting = options.strip_prefix("-c").or_else(|| options.strip_prefix("--"));
    let schemas = setting.and_then(|setting| setting.trim_start().strip_prefix("search_path="));
    match schemas.filter(|it| it.chars().all(|c| c.is_alphanumeric() || "_,".contains(c))) {
        Some(schemas) => format!("-csearch_path%3D{schemas}"),
        None => format!("#{:016x}", text::stable_hash(options.bytes())),
    }
}

/// The hosts to try. The list is never empty.
fn hosts(options: &ConnectionOptions) -> Result<Vec<ServerHost>> {
    let names = options.list::<String>("host", "a name")?;
    let ips = options.list::<IpAddr>("hostaddr", "an IP address")?;
    let ports = options.list::<NonZeroU16>("port", "a number from 1 to 65535")?;
    let count = names.len().max(ips.len()).max(1);
    if !names.is_empty() && !ips.is_empty() && names.len() != ips.len() {
        return Err(options.wrong("hostaddr", "one address for each host"));
    }
    if ports.len() > 1 && ports.len() != count {
        return Err(options.wrong("port", "one number, or one for each host"));
    }
    let mut hosts = Vec::new();
    for index in 0..count {
        let port = ports.get(index).or(ports.first()).copied().flatten();
        let name = names.get(index).cloned().flatten();
        hosts.push(ServerHost {
            is_named: name.is_some(),
            name: name.unwrap_or_else(|| "localhost".into()),
            ip: ips.get(index).copied().flatten(),
            port: port.map_or(5432, NonZeroU16::get),
        });
    }
    Ok(hosts)
}

/// Builds the `Config` from the options that `tokio_postgres` can parse itself.
fn config(options: &ConnectionOptions) -> Result<Config> {
    // Turn keepalives on, since a pulled cable gives no error by itself.
    let mut list = String::from("keepalives_idle=10 keepalives_interval=5 application_name=oddlot");
    for (name, own) in [
        ("user", "user"),
        ("dbname", "dbname"),
        ("options", "options"),
        ("fallback_application_name", "application_name"),
        ("application_name", "application_name"),
        ("channel_binding", "channel_binding"),
        ("keepalives", "keepalives"),
        ("keepalives_idle", "keepalives_idle"),
        ("keepalives_interval", "keepalives_interval"),
        ("keepalives_count", "keepalives_retries"),
    ] {
        // As in psql, a count of 0 means the default, and no count can be set on Windows.
        let is_moot = |value: &&str| name == "keepalives_count" && (cfg!(windows) || *value == "0");
        if let Some(value) = options.text(name)?.filter(|value| !is_moot(value)) {
            list += &format!(" {own}='{}'", value.replace('\\', r"\\").replace('\'', r"\'"));
            list.parse::<Config>().map_err(|_| options.wrong(name, "a value that psql takes"))?;
        }
    }
    let mut config: Config = list.parse()?;
    options.bytes("password").map(|password| config.password(password));
    let patience = time(options, "tcp_user_timeout", Duration::from_millis)?;
    config.tcp_user_timeout(patience.unwrap_or(SILENCE));
    Ok(config)
}

/// Reads a time limit. Zero or less means no limit to psql, but gives `None` here, so that oddlot's
/// default applies.
fn time(
    options: &ConnectionOptions,
    name: &'static str,
    unit: fn(u64) -> Duration,
) -> Result<Option<Duration>> {
    let number = options.number::<i32>(name)?.filter(|number| *number > 0);
    Ok(number.map(|number| unit(number.unsigned_abs().into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(url: &str, variables: &str) -> Result<ServerAddress> {
        let environment = |name: &str| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|(key, _)| *key == name).map(|(_, value)| value.into())
        };
        ServerAddress::new(&ConnectionOptions::read(&format!("postgres://{url}"), environment)?)
    }

    /// Files of unsaved work are found by these names, so the names must never change.
    #[test]
    fn names_are_stable() {
        for (url, variables, name) in [
            ("", "", "localhost:5432/"),
            ("lot:secret@db/cars?sslmode=require", "", "lot@db:5432/cars"),
            ("lot:se/cret@db/cars", "", "lot@db:5432/cars"),
            ("lot:12/34@db/cars", "", "lot@db:5432/cars"),
            ("lot:se?c=ret@db/cars", "", "lot@db:5432/cars"),
            ("db", "PGPORT=6 PGUSER=me PGDATABASE=cars", "me@db:6/cars"),
            ("/cars", "PGHOST=db PGPORT=6", "db:6/cars"),
            ("[::1]/cars", "PGPORT=6", "::1:6/cars"),
            ("a:1,b:2/cars", "", "a:1/cars"),
            ("me%40srv@%2Frun%2Fpg/my%20cars", "", "me@srv@/run/pg:5432/my cars"),
            ("?host=/run/pg&port=6&user=me&dbname=cars", "", "me@/run/pg:6/cars"),
            ("lot@db/a?user=me&dbname=b&keepalives_count=3", "", "me@db:5432/b"),
            ("/cars?hostaddr=127.0.0.1", "", "localhost:5432/cars?hostaddr=127.0.0.1"),
            ("db/cars?options=&hostaddr=", "PGOPTIONS=-cx=y", "db:5432/cars"),
            ("db/cars?options=-csearch_path%3Db", "", "db:5432/cars?options=-csearch_path%3Db"),
            (
                "db/cars",
                "PGOPTIONS=--search_path=a,b PGHOSTADDR=::1",
                "db:5432/cars?hostaddr=::1&options=-csearch_path%3Da,b",
            ),
            ("db/cars?options=-crole%3Db", "", "db:5432/cars?options=#933ba6d1a3c8c113"),
        ] {
            assert_eq!(parse(url, variables).unwrap().name, format!("postgres://{name}"), "{url}");
        }
    }

    #[test]
    fn a_list_of_keywords_names_the_same_server() {
        let name =
            |list| ServerAddress::new(&ConnectionOptions::read(list, |_| None)?).map(|it| it.name);
        let list = r"host=db port = 6 password='a b\'' dbname='my cars' user=me sslmode=disable";
        assert_eq!(name(list).unwrap(), "postgres://me@db:6/my cars");
        for list in [
            "password=hunter2 hunter2",
            "password='hunter2",
            "password=a hunter2=b",
            "user= password=hunter2",
            "host= sslpassword=hunter2",
        ] {
            assert!(!name(list).unwrap_err().message.contains("hunter"), "{list}");
        }
    }

    #[test]
    fn a_quote_is_special_only_at_the_start_of_a_value() {
        for (list, password) in [
            ("password=it's host=db", "it's"),
            ("password=a'b'c'", "a'b'c'"),
            (r"password='it\'s'host=db", "it's"),
            (r" password=ends\ ", "ends "),
        ] {
            let options = ConnectionOptions::read(list, |_| None).unwrap();
            assert_eq!(options.text("password").unwrap(), Some(password), "{list}");
        }
    }

    #[test]
    fn an_empty_option_overrides_the_environment_and_an_empty_part_does_not() {
        let name = |url| parse(url, "PGHOST=db PGPORT=6 PGUSER=me").unwrap().name;
        assert_eq!(name("@:/cars"), "postgres://me@db:6/cars");
        assert_eq!(name("/cars?host=&port=&user="), "postgres://localhost:5432/cars");
    }

    #[test]
    fn no_part_of_an_unescaped_password_shows() {
        let marks = ["", "@", "/", "?", ":", "&", "=", ",", "[", "#", "%", " "];
        for first in marks {
            for second in marks {
                let password = format!("hunter{first}hunter{second}hunter");
                for url in [
                    format!("lot:{password}@db/cars"),
                    format!("lot:{password}@db:6"),
                    format!("lot@db/cars?password={password}"),
                    format!("db:6/cars?password={password}"),
                    format!("db?password={password}"),
                    format!(
                        "db?options=-csearch_path%3Db%20-cmy.token%3D{}",
                        password.replace('&', "%26")
                    ),
                ] {
                    let shown = match parse(&url, "PGSSLMODE=disable") {
                        Ok(address) => address.name,
                        Err(error) => error.message.clone(),
                    };
                    assert!(!shown.contains("hunter"), "{url}: {shown}");
                }
            }
        }
    }
}
