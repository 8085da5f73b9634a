//! Turns cars, books and items into rows for files and pipelines.
//!
//! These must stay true:
//!
//! - This folder only builds rows and text. `formats::write` writes the files.
//! - The importers can read a full export of cars or items back. If an export of cars has too many
//!   columns for that, it comes with a warning.
//! - A public export has only the fields that a buyer may see, and the imported columns that the
//!   user named.

pub mod books;
pub mod cars;
pub mod items;
pub mod journal;
pub mod rows;
