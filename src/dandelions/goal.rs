//! What a search is asked: whether the dandelions can leave so few cells empty.

/// Whose side the wind is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wind {
    Opposes,
    Helps,
}

/// What the dandelions must do to count as the winners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// The most cells that they may leave empty.
    pub empty: u8,
    pub wind: Wind,
}

impl Goal {
    /// That of the game itself.
    pub const COVER: Self = Self { empty: 0, wind: Wind::Opposes };
}
