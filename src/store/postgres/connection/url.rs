//! Splits a connection string into options, as psql does. An unescaped password can spill into any
//! other part of a URL, so an ambiguous URL is refused, and no message quotes it.
//!
//! `Config::from_str` cannot be used: it refuses the TLS options, and gives a host the port 5432
//! whatever `PGPORT` says. The `url` crate cannot be used either, as it refuses several hosts.

use super::keywords;
use crate::error::{Error, Result};
use nom::bytes::complete::take_while1;
use nom::character::complete::{anychar, char, multispace0, none_of};
use nom::combinator::{all_consuming, map_opt, not};
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser, branch::alt, multi::many0};
use percent_encoding::percent_decode_str;

/// Each option's name and value, in order. If a name is repeated, the later value wins.
pub fn split(url: &str) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let Some(rest) = ["postgres://", "postgresql://"].iter().find_map(|it| url.strip_prefix(it))
    else {
        return split_list(url);
    };
    let (login, rest) = split_login(rest)?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (servers, database) = place.split_once('/').unwrap_or((place, ""));
    if servers.contains('@') || (!password.is_empty() && database.contains('@')) {
        return Err(malformed("it has a second `@`; in a user, password or dbname, write %40"));
    }
    let (hosts, ports) = split_servers(servers)?;
    let mut found = Vec::new();
    for (name, value) in [
        ("user", user),
        ("password", password),
        ("host", &hosts),
        ("port", &ports),
        ("dbname", database),
    ] {
        if !value.is_empty() {
            found.push((name, decode(value)));
        }
    }
    let mut may_be_password = rest.contains('@') && url.matches(':').count() > 1;
    for option in query.split('&').filter(|option| !option.is_empty()) {
        let (key, value) = option.split_once('=').unwrap_or((option, ""));
        let key = percent_decode_str(key).decode_utf8_lossy();
        let (key, value) = match (&*key, value) {
            ("ssl", "true") => ("sslmode", "require"),
            other => other,
        };
        match keywords::known(key) {
            Some(name) if option.contains('=') => found.push((name, decode(value))),
            Some(name) => return Err(malformed(&format!("the option {name} has no `=`"))),
            None if may_be_password => return Err(malformed("it has an unknown option")),
            None => return Err(keywords::unknown(key)),
        }
        may_be_password |= key.ends_with("password");
    }
    Ok(found)
}

/// Splits a list of keywords, such as `host=db password='a b'`.
fn split_list(list: &str) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let escaped = |end| many0(alt((preceded(char('\\'), anychar), none_of(end))));
    let quoted = delimited(char('\''), escaped("'"), char('\''));
    // A quote is special only at the start of a value.
    let value = alt((quoted, preceded(not(char('\'')), escaped(" \t\r\n"))));
    let key = map_opt(take_while1(|c: char| c.is_ascii_lowercase() || c == '_'), keywords::known);
    let option = separated_pair(key, (multispace0, char('='), multispace0), value);
    let options: IResult<_, _> =
        all_consuming(many0(terminated(option, multispace0))).parse(list.trim_start());
    let (_, options) = options.map_err(|_| {
        Error::new(
            "the PostgreSQL connection string has an unknown option, or a stray word or quote",
        )
        .help("write host=HOST dbname=DATABASE, with quotes round a value that has spaces")
    })?;
    let mut found = Vec::new();
    for (key, value) in options {
        let value = String::from_iter(value);
        // In `user= password=secret`, psql takes the password for the user's name, and shows it.
        if !key.ends_with("password") && value.trim_start_matches("ssl").starts_with("password=") {
            return Err(Error::new(format!("PostgreSQL's {key} has no value"))
                .help(format!("give it one, write {key}='', or leave it out")));
        }
        found.push((key, value.into()));
    }
    Ok(found)
}

/// Splits at the `@` that ends `USER:PASSWORD`. The first part is empty if there is no login.
fn split_login(text: &str) -> Result<(&str, &str)> {
    let Some((login, rest)) = text.split_once('@') else { return Ok(("", text)) };
    let Some((server, path)) = login.split_once('/') else {
        let query = login.split_once('?').map_or("", |(_, query)| query);
        let key = query.rsplit('&').next().and_then(|option| option.split_once('='));
        return match key.and_then(|(key, _)| keywords::known(key)) {
            Some(name) => Err(malformed(&format!("in the option {name}, write `@` as %40"))),
            None if query.contains("password=") => Err(malformed("write `@` as %40")),
            None => Ok((login, rest)),
        };
    };
    if path.contains('?') || !server.contains(':') {
        return Ok(("", text));
    }
    // Either HOST:PORT/DATA@BASE, or USER:PASS/WORD@HOST, which psql would misread.
    let ends_in_port = server.rsplit(':').next().is_some_and(|end| end.parse::<u16>().is_ok());
    if ends_in_port && !rest.contains(['/', ':']) {
        return Err(malformed("in a dbname write `@` as %40, and in a password `/` as %2F"));
    }
    Ok((login, rest))
}

/// The hosts and the ports of `HOST:PORT,[IPV6]:PORT,…`, each as a list with commas.
fn split_servers(servers: &str) -> Result<(String, String)> {
    let mut hosts = Vec::new();
    let mut ports = Vec::new();
    for server in servers.split(',') {
        let (host, port) = match server.strip_prefix('[').map(|rest| rest.split_once(']')) {
            None => server.split_once(':').unwrap_or((server, "")),
            Some(Some((host, ""))) => (host, ""),
            Some(Some((host, port))) if port.starts_with(':') => (host, &port[1..]),
            Some(_) => return Err(malformed("an IPv6 host is written [ADDRESS]:PORT")),
        };
        hosts.push(host);
        ports.push(port);
    }
    Ok((hosts.join(","), ports.join(",")))
}

fn decode(text: &str) -> Vec<u8> {
    percent_decode_str(text).collect()
}

fn malformed(reason: &str) -> Error {
    Error::new(format!("the PostgreSQL URL is not well formed: {reason}")).help(
        "write postgres://USER@HOST:PORT/DATABASE?sslmode=MODE, and put the password in PGPASSWORD",
    )
}
