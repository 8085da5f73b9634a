use super::{Column, Datum, Facts, Flaw, Form, Merger, Part, Scalar, Shape, Versions};
use ecow::{EcoString, EcoVec, eco_format};

/// Values under names of the user's choosing, in the order given. They merge name by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms<T>(EcoVec<(EcoString, T)>);

impl<T> Default for Terms<T> {
    fn default() -> Self {
        Self(EcoVec::new())
    }
}

impl<T> std::ops::Deref for Terms<T> {
    type Target = [(EcoString, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Clone> Terms<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// For a name that is known to be new.
    pub fn push(&mut self, name: EcoString, value: T) {
        self.0.push((name, value));
    }

    pub fn set(&mut self, name: &EcoString, value: Option<T>) {
        match (self.iter().position(|(own, _)| own == name), value) {
            (Some(index), Some(value)) => self.0.make_mut()[index].1 = value,
            (Some(index), None) => {
                self.0.remove(index);
            }
            (None, Some(value)) => self.push(name.clone(), value),
            (None, None) => {}
        }
    }
}

impl<T: Scalar> Part for Terms<T> {
    fn columns(name: &'static str, columns: &mut Vec<Column>) {
        columns.push(Column { name, shape: Shape::Nested });
    }

    fn write(&self, name: &'static str, form: &mut Form) {
        if !self.is_empty() {
            let mut table = Form::default();
            for (term, value) in self.iter() {
                table.push(term, value.datum());
            }
            form.push(name, Datum::Table(table));
        }
    }

    fn read(name: &'static str, form: &mut Form) -> Result<Self, Flaw> {
        let read = |table: Datum| {
            let table = table.into_table()?;
            let mut terms = EcoVec::with_capacity(table.len());
            for (term, datum) in table.data() {
                terms.push((term.clone(), T::from_datum(datum.clone())?));
            }
            Ok(Self(terms))
        };
        Ok(form.take(name, read)?.unwrap_or_default())
    }

    fn facts(&self, name: &'static str, facts: &mut Facts) {
        for (term, value) in self.iter() {
            facts.push_keyed(eco_format!("{name}.{term}"), term.clone(), eco_format!("{value}"));
        }
    }

    fn merge(_: &'static str, versions: Versions<&Self>, merger: &mut Merger) -> Self {
        let mut merged = versions.theirs.clone();
        let dropped = versions.base.iter().filter(|(term, _)| versions.ours.get(term).is_none());
        for (term, _) in versions.ours.iter().chain(dropped) {
            let values = versions.map(|terms| terms.get(term));
            let value = merger.pick(term, values, |value| value.map(T::to_string));
            merged.set(term, value.cloned());
        }
        merged
    }
}
