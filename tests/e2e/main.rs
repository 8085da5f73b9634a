//! These tests run oddlot as its users do, each in a temporary folder.

mod bags;
mod books;
mod cancellations;
mod car_history;
mod car_identity;
mod car_import;
mod cars;
mod chance;
mod column_types;
mod command_line;
mod commissions;
#[cfg(feature = "postgres")]
mod connection;
mod currency;
mod customers;
#[cfg(feature = "postgres")]
mod database;
mod dates;
mod dealership;
mod deals;
mod equality;
mod exports;
mod file_store;
mod fixtures;
mod game;
mod help;
mod inventory;
mod journal;
mod language;
mod large_tables;
mod laws;
mod limits;
mod listing_feeds;
mod loans;
mod lsp;
mod manual;
mod menu;
mod nested_pipelines;
mod numbers;
mod opening_files;
mod past_sales;
mod payments;
mod printing;
// The prompt's tests need a Unix pseudo-terminal.
#[cfg(unix)]
mod prompt;
mod random_books;
mod records;
mod repeated_imports;
mod round_trips;
mod rpc;
mod sandbox;
mod save_replay;
mod script_mistakes;
mod secrets;
#[cfg(feature = "postgres")]
mod server;
mod shared_stores;
mod source_layout;
mod standard_streams;
mod store_damage;
#[cfg(unix)]
mod store_permissions;
mod store_protection;
mod suggested_fixes;
mod table_dialects;
mod table_layout;
mod table_stages;
mod tax_and_fees;
mod test_and_check;
mod text;
mod transcripts;
mod undo_model;
#[cfg(windows)]
mod windows;
mod workbooks;
mod writing_files;
