//! Turns cars, books and items into rows for files and pipelines.
//!
//! These must stay true:
//!
//! - This folder only builds rows and text. `formats::write` writes the files.
//! - An export of cars or items is read back by its importer as it was written.
//! - A public export has only the fields that a buyer may see, and the imported columns that the
//!   user named.

pub mod books;
pub mod cars;
pub mod items;
pub mod journal;
pub mod rows;
