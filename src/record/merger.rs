//! Applying our change to a field on top of someone else's.

/// `base` became `ours` here and `theirs` in the store.
#[derive(Clone, Copy)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, part: impl Fn(T) -> U) -> Versions<U> {
        Versions { base: part(self.base), ours: part(self.ours), theirs: part(self.theirs) }
    }
}

/// Whose side of a clash stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    Neither,
    Ours,
    Theirs,
}

/// Settles the fields of one record, and notes where they clash.
pub struct Merger {
    pub winner: Winner,
    /// Whether both sides added the record, so that the base is blank.
    pub is_new: bool,
    pub clashes: Vec<String>,
}

impl Merger {
    /// The side that changed. If both did, in different ways, they clash.
    pub fn pick<T: PartialEq>(
        &mut self,
        name: &str,
        versions: Versions<T>,
        show: impl Fn(&T) -> Option<String>,
    ) -> T {
        if versions.theirs == versions.base || versions.theirs == versions.ours {
            versions.ours
        } else if versions.ours == versions.base {
            versions.theirs
        } else {
            let ours = show(&versions.ours).unwrap_or("nothing".into());
            let theirs = show(&versions.theirs).unwrap_or("nothing".into());
            let clash = format!("you set the {name} to {ours}, but someone else to {theirs}");
            self.clash(versions, clash)
        }
    }

    pub fn clash<T>(&mut self, versions: Versions<T>, description: String) -> T {
        self.clashes.push(description);
        if self.winner == Winner::Ours { versions.ours } else { versions.theirs }
    }
}
