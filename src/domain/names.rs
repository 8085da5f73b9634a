//! A set of names, indexed for look-up in any letter case and for finding typos.

use crate::text;
use ecow::EcoString;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

/// Longer names are never taken for typos.
const LONGEST: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// The number of uses of each name, keyed by `(folded name, spelling)`.
    uses: BTreeMap<(EcoString, EcoString), usize>,
    /// Maps the hash of each of a name's `variants` to the folded name. It is built by the first
    /// search for a typo, and may still hold names that are no longer in use.
    near: OnceCell<HashMap<u64, SmallVec<[EcoString; 1]>>>,
}

/// Hashes of the name, and of the name with each letter left out in turn. Two names that are one
/// letter apart share a variant.
fn variants(name: &str) -> impl Iterator<Item = u64> {
    let hash = |text: &str| foldhash::fast::FixedState::default().hash_one(text);
    let letters = name.char_indices().take_while(|_| name.len() <= LONGEST);
    let mut shorter = String::new();
    let shortened = letters.map(move |(at, letter)| {
        shorter.clear();
        shorter.extend([&name[..at], &name[at + letter.len_utf8()..]]);
        hash(&shorter)
    });
    shortened.chain([hash(name)])
}

/// Whether `typed` is one edit away from `known`. Names that differ only in a final number or
/// letter are not typos: `Lot 2` is not `Lot 1`, and `Lot B` is not `Lot A`.
fn is_typo(typed: &str, known: &str) -> bool {
    stem(typed) != stem(known)
        && typed.chars().count().min(known.chars().count()) >= 3
        && strsim::osa_distance(typed, known) == 1
}

/// A name without the number or the single letter at its end.
fn stem(name: &str) -> &str {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match name.rsplit_once(' ') {
        Some((stem, last)) if last.len() <= 1 => stem,
        _ => name,
    }
}

impl Names {
    pub fn add(&mut self, name: &str) {
        let folded = text::fold(name);
        let uses = self.uses.entry((folded.clone(), name.into())).or_default();
        *uses += 1;
        if let Some(near) = self.near.get_mut().filter(|_| *uses == 1) {
            note_variants(near, &folded);
        }
    }

    pub fn remove(&mut self, name: &str) {
        let key = (text::fold(name), name.into());
        match self.uses.get_mut(&key) {
            Some(uses) if *uses > 1 => *uses -= 1,
            _ => drop(self.uses.remove(&key)),
        }
    }

    /// Each spelling of each name.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.uses.keys().map(|(_, spelling)| spelling.as_str())
    }

    /// The known spelling of `name`, which may be given in any letter case.
    pub fn spelling(&self, name: &str) -> Option<&str> {
        let folded = text::fold(name);
        let ((own, spelling), _) = self.uses.range((folded.clone(), EcoString::new())..).next()?;
        (*own == folded).then_some(spelling)
    }

    /// A known name that `name` may be a typo for.
    pub fn near_miss(&self, name: &str) -> Option<&str> {
        let near = self.near.get_or_init(|| {
            let mut near = HashMap::default();
            self.uses.keys().for_each(|(folded, _)| note_variants(&mut near, folded));
            near
        });
        let typed = text::fold(name);
        let candidates = variants(&typed).filter_map(|variant| near.get(&variant)).flatten();
        candidates.filter(|it| is_typo(&typed, it)).filter_map(|it| self.spelling(it)).min()
    }
}

fn note_variants(near: &mut HashMap<u64, SmallVec<[EcoString; 1]>>, folded: &EcoString) {
    for variant in variants(folded) {
        let names = near.entry(variant).or_default();
        if !names.contains(folded) {
            names.push(folded.clone());
        }
    }
}

impl<'a> FromIterator<&'a str> for Names {
    fn from_iter<I: IntoIterator<Item = &'a str>>(all: I) -> Self {
        let mut uses = HashMap::<&str, usize>::default();
        all.into_iter().for_each(|name| *uses.entry(name).or_default() += 1);
        let uses = uses.into_iter().map(|(name, uses)| ((text::fold(name), name.into()), uses));
        Self { uses: uses.collect(), near: OnceCell::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_one_letter_away_is_found_while_it_is_in_use() {
        let mut names = Names::from_iter(["North", "Lot 1", "Tom"]);
        for (typed, meant) in
            [("nroth", "North"), ("Nort", "North"), ("Tmo", "Tom"), ("Tim", "Tom")]
        {
            assert_eq!(names.near_miss(typed), Some(meant));
        }
        assert_eq!(["South", "Lot 2", "To"].map(|typed| names.near_miss(typed)), [None; 3]);
        names.add("Salem");
        names.remove("North");
        assert_eq!([names.near_miss("Salen"), names.near_miss("Nort")], [Some("Salem"), None]);
    }
}
