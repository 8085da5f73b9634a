use super::Label;
use crate::record::{Terms, record};
use ecow::EcoString;

record! {
    /// A source of cars that is imported again and again.
    #[derive(Default)]
    pub struct Feed {
        name: Label,
        /// The options of its latest import, as they are typed.
        options: Terms<EcoString>,
    }
}
