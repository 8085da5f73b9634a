//! Cars as rows, and rows as cars.

pub mod books;
pub mod export;
pub mod import;
pub mod rows;
