//! The pages of the manual: their links, and their blocks for the tests that run the examples.

use crate::sandbox::{Sandbox, own};
use std::{fs, path::PathBuf};

pub struct Page {
    pub path: PathBuf,
    text: String,
}

/// The README and every page in `docs`.
pub fn pages() -> impl Iterator<Item = Page> {
    let docs = fs::read_dir(own("docs")).unwrap().map(|file| file.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths
        .chain([own("README.md")])
        .map(|path| Page { text: fs::read_to_string(&path).unwrap(), path })
}

impl Page {
    /// Each fenced block, as the words after its opening fence and its lines.
    pub fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    }

    /// A new folder with the page's files. A block is a file if its fence names one, as
    /// `csv cars.csv` does.
    pub fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        for (kind, contents) in self.blocks() {
            if let Some((_, name)) = kind.split_once(' ').filter(|(_, name)| name.contains('.')) {
                sandbox.write(name, contents);
            }
        }
        sandbox
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = regex::Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    for path in pages().map(|page| page.path).chain([own("CHANGELOG.md")]) {
        for found in link.captures_iter(&fs::read_to_string(&path).unwrap()) {
            let target = match &found[1] {
                "" => path.clone(),
                name => path.with_file_name(name),
            };
            let has_heading = |wanted: regex::Match| {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted.as_str())
            };
            let is_there = target.exists() && found.get(2).is_none_or(has_heading);
            assert!(is_there, "{} has the broken link {}", path.display(), &found[0]);
        }
    }
}
