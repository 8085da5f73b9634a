//! Tests of the real program, each in a temporary folder.

mod awkward_days;
mod bags;
mod cars;
mod command_line;
#[cfg(feature = "postgres")]
mod connection;
mod cures;
mod currency;
mod customers;
mod daily_feeds;
mod damage;
#[cfg(feature = "postgres")]
mod database;
mod dates;
mod deals;
mod dialects;
mod equality;
mod exports;
mod feeds;
mod file_store;
mod game;
mod history;
mod identity;
mod inventory;
mod jobs;
mod journal;
mod language;
mod laws;
mod library;
mod limits;
mod lsp;
mod menu;
mod mistakes;
mod money;
mod months;
mod nested_pipelines;
mod open_and_write;
mod other_stores;
mod past_sales;
mod printing;
// It drives the program through a pseudo-terminal.
#[cfg(unix)]
mod prompt;
mod properties;
mod reading;
mod replay;
mod reports;
mod rpc;
mod sandbox;
#[cfg(feature = "postgres")]
mod server;
mod sharing;
mod stages;
mod tables;
mod transcripts;
#[cfg(windows)]
mod windows;
mod workbooks;
