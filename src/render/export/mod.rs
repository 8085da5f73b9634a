//! Cars, books and items as rows.

pub mod books;
pub mod cars;
pub mod items;
pub mod journal;
pub mod rows;
