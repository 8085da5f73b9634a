use ecow::EcoString;
use indexmap::IndexMap;

/// Names that are given a slot when code that mentions them is compiled, and a value when their
/// definition runs.
#[derive(Clone)]
pub struct Names<T>(IndexMap<EcoString, Slot<T>, foldhash::fast::RandomState>);

#[derive(Clone)]
struct Slot<T> {
    /// Whether a definition has been compiled, whether or not it has run.
    declared: bool,
    value: Option<T>,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self(IndexMap::default())
    }
}

impl<T> Names<T> {
    pub fn slot(&mut self, name: &str) -> usize {
        let new = Slot { declared: false, value: None };
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.into(), new).0)
    }

    pub fn declare(&mut self, name: &str) -> usize {
        let slot = self.slot(name);
        self.0[slot].declared = true;
        slot
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|slot| slot.declared)
    }

    pub fn declared(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, slot)| slot.declared).map(|(name, _)| name.as_str())
    }

    pub fn defined(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().filter_map(|(name, slot)| Some((name.as_str(), slot.value.as_ref()?)))
    }

    pub fn name(&self, slot: usize) -> &str {
        self.0.get_index(slot).map_or("", |(name, _)| name)
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Option<&T> {
        self.0[slot].value.as_ref()
    }

    #[inline]
    pub fn value(&mut self, slot: usize) -> &mut Option<T> {
        &mut self.0[slot].value
    }
}
