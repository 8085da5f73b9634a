//! Writes test results as JUnit XML, which CI servers read.

use super::{Suite, TestOutcome};
use crate::error::Result;
use crate::formats::disk;
use crate::text;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::{ElementWriter, Writer};
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

type Xml = Writer<Vec<u8>>;

pub fn save(suites: &[Suite], path: &Path) -> Result<()> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let outcomes = suites.iter().flat_map(|suite| &suite.outcomes);
    counting(xml.create_element("testsuites"), "oddlot", outcomes).write_inner_content(|xml| {
        for suite in suites {
            write_suite(suite, xml)?;
        }
        Ok(())
    })?;
    let mut bytes = xml.into_inner();
    bytes.push(b'\n');
    std::fs::create_dir_all(disk::folder_of(path))
        .map_err(|error| disk::cannot("write", path, &error))?;
    disk::replace(path, &bytes)
}

fn write_suite(Suite { file, outcomes }: &Suite, xml: &mut Xml) -> io::Result<()> {
    let file = one_line(file);
    // Dots are replaced, because Jenkins takes only the part after the last dot as the class name.
    let class = file.strip_suffix(".cmd").unwrap_or(&file).replace('.', "_");
    counting(xml.create_element("testsuite"), &file, outcomes.iter()).write_inner_content(
        |xml| {
            // Repeated names, such as a loop produces, are numbered, because GitLab merges cases
            // that share a name.
            let mut used = HashSet::new();
            let mut counts = HashMap::new();
            for outcome in outcomes {
                let given = one_line(outcome.case.as_deref().unwrap_or(&file));
                let mut name = given.clone();
                while !used.insert(name.clone()) {
                    let count = counts.entry(given.clone()).or_insert(1);
                    *count += 1;
                    name = format!("{given} ({count})");
                }
                write_case(&class, &name, outcome, xml)?;
            }
            Ok(())
        },
    )?;
    Ok(())
}

fn write_case(class: &str, name: &str, outcome: &TestOutcome, xml: &mut Xml) -> io::Result<()> {
    let case = xml.create_element("testcase").with_attributes([
        ("name", name),
        ("classname", class),
        ("time", &format!("{:.3}", outcome.seconds)),
    ]);
    let Some(failure) = outcome.failure() else { return case.write_empty().map(drop) };
    let message = one_line(failure.message.lines().next().unwrap_or_default());
    let details = allowed(&text::visible_lines(&failure.details));
    case.write_inner_content(|xml| {
        let element = xml.create_element("failure").with_attribute(("message", message.as_str()));
        element.write_text_content(BytesText::new(&details)).map(drop)
    })?;
    Ok(())
}

fn counting<'x, 'o>(
    element: ElementWriter<'x, Vec<u8>>,
    name: &str,
    outcomes: impl Iterator<Item = &'o TestOutcome> + Clone,
) -> ElementWriter<'x, Vec<u8>> {
    let seconds: f64 = outcomes.clone().map(|outcome| outcome.seconds).sum();
    element.with_attributes([
        ("name", name),
        ("tests", &outcomes.clone().count().to_string()),
        ("failures", &outcomes.filter_map(TestOutcome::failure).count().to_string()),
        ("errors", "0"),
        ("time", &format!("{seconds:.3}")),
    ])
}

fn one_line(words: &str) -> String {
    allowed(&text::visible(words))
}

/// Replaces U+FFFE and U+FFFF. Apart from control characters, they are the only characters that XML
/// cannot hold.
fn allowed(words: &str) -> String {
    words.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
