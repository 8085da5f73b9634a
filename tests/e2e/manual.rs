//! Reading the pages of the manual, for the tests that run their examples.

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
