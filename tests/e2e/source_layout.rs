//! The source keeps its shape: layers import only downwards, no folder has a circle of imports, and
//! no two types share a name.

use crate::sandbox::own;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// The layers of `src`, from the top down, as `docs/architecture.md` lists them. Layers on the same
/// line are at the same level.
const LAYERS: &[&str] = &[
    "front",
    "commands",
    "ide",
    "session",
    "render",
    "store import",
    "state formats",
    "lang",
    "domain",
    "error text limits dice",
];

/// A path from the crate's root, such as `["lang", "value", "list"]`.
type Path = Vec<String>;

/// The code of each module, without its comments and its tests. Tests are left out because they may
/// import higher layers to run whole commands.
fn modules() -> BTreeMap<Path, String> {
    let (source, comment) = (own("src"), Regex::new("(?m)^ *//.*").unwrap());
    let mut modules = BTreeMap::new();
    for file in walkdir::WalkDir::new(&source).into_iter().map(|file| file.unwrap().into_path()) {
        let name = file.strip_prefix(&source).unwrap().with_extension("");
        let path: Path = name.iter().map(|it| it.to_str().unwrap().into()).collect();
        let is_left_out =
            |part: &String| ["tests", "simulation", "fuzz", "lib", "main"].contains(&&**part);
        if file.extension().is_some_and(|it| it == "rs") && !path.iter().any(is_left_out) {
            let code = fs::read_to_string(&file).unwrap();
            let code = comment.replace_all(code.split("mod tests {").next().unwrap(), "");
            modules.insert(path.into_iter().filter(|it| it != "mod").collect(), code.into());
        }
    }
    modules
}

/// Every path into this crate that a module names, in a `use` or in its code.
fn paths_in(module: &Path, code: &str, modules: &BTreeMap<Path, String>) -> Vec<Path> {
    static PATTERNS: std::sync::LazyLock<[Regex; 2]> = std::sync::LazyLock::new(|| {
        [r"\buse ([^;]*);|\b((?:crate|super)(?:::\w+)+)", r"([\w:]*)\{([^{}]*)\}"]
            .map(|pattern| Regex::new(pattern).unwrap())
    });
    let [spelt, braces] = &*PATTERNS;
    let mut paths = Vec::new();
    for found in spelt.captures_iter(code) {
        let mut tree = found.get(1).or(found.get(2)).unwrap().as_str().replace([' ', '\n'], "");
        while let Some(group) = braces.captures(&tree) {
            let leaves = group[2].split_terminator(',').map(|leaf| format!("{}{leaf}", &group[1]));
            tree = tree.replacen(&group[0], &leaves.collect::<Vec<_>>().join(","), 1);
        }
        for leaf in tree.split(',') {
            let first = leaf.split("::").next().unwrap();
            let child = [&module[..], &[first.into()]].concat();
            if !["crate", "super"].contains(&first) && !modules.contains_key(&child) {
                continue;
            }
            let mut path = module.clone();
            for part in leaf.split("::") {
                match part {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    "self" => {}
                    _ => path.push(part.into()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

/// Each module, with the modules that declare the items it imports. A re-export is followed to its
/// source.
fn imports() -> BTreeMap<Path, BTreeSet<Path>> {
    let modules = modules();
    let spelt: BTreeMap<_, _> =
        modules.iter().map(|(module, code)| (module, paths_in(module, code, &modules))).collect();
    let declarer = |mut path: Path| loop {
        let length = (1..=path.len()).rfind(|&length| modules.contains_key(&path[..length]))?;
        let module = path[..length].to_vec();
        let is_source = |it: &&Path| it.starts_with(&module) && it.last() == path.get(length);
        match spelt[&module].iter().find(is_source).filter(|source| source.len() > length + 1) {
            Some(source) => path = source.clone(),
            None => return Some(module),
        }
    };
    let declarers = |paths: &Vec<Path>| paths.iter().cloned().filter_map(declarer).collect();
    spelt.iter().map(|(&module, paths)| (module.clone(), declarers(paths))).collect()
}

#[test]
fn no_layer_imports_one_above_it() {
    let depth = |module: &Path| {
        let depth = LAYERS.iter().position(|line| line.split(' ').any(|it| it == module[0]));
        depth.unwrap_or_else(|| panic!("{} is in no layer", module[0]))
    };
    let imports = imports();
    assert!(imports.values().flatten().count() > 1000);
    for (module, imported) in &imports {
        for other in imported {
            assert!(depth(other) >= depth(module), "{module:?} imports {other:?}");
        }
    }
}

#[test]
fn the_parts_of_a_folder_import_each_other_in_no_circle() {
    let mut needs: BTreeMap<Path, BTreeSet<Path>> = BTreeMap::new();
    for (module, imported) in imports() {
        for other in imported {
            if let Some(fork) = module.iter().zip(&other).position(|(own, others)| own != others) {
                needs.entry(module[..=fork].into()).or_default().insert(other[..=fork].into());
            }
        }
    }
    // Repeatedly remove the parts that import no remaining part. Any part that is left leads to a
    // circle.
    loop {
        let remaining: BTreeSet<Path> = needs.keys().cloned().collect();
        needs.retain(|_, needed| !needed.is_disjoint(&remaining));
        if needs.len() == remaining.len() {
            break assert!(needs.is_empty(), "a circle is among {remaining:?}");
        }
    }
}

#[test]
fn no_two_types_share_a_name() {
    let declaration = Regex::new(r"(?m)^(?:pub\S* )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut homes = BTreeMap::new();
    // The library's public `Command`, `Error` and `Value` wrap the inner types of those names.
    for (module, code) in modules().iter().filter(|(module, _)| **module != ["front", "embed"]) {
        for name in declaration.captures_iter(code).map(|found| found[1].to_owned()) {
            let earlier = homes.insert(name.clone(), module.clone());
            assert_eq!(earlier, None, "{name} is also declared in {module:?}");
        }
    }
    assert!(homes.len() > 500);
}
