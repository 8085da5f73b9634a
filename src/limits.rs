//! Bounds that turn runaway input into a quick, clear error. `docs/limits.md` lists them.

const MIB: usize = 1 << 20;

/// Depth of nested brackets and blocks in source, and of nested lists and records in a value.
pub const NESTING: usize = 100;
/// Depth of procedure calls.
pub const CALLS: usize = 10_000;
/// Bytes in one text value.
pub const TEXT: usize = 256 * MIB;
/// Values in one list.
pub const LIST: usize = 20_000_000;
/// Total size in bytes of a list or record: its text, plus 24 bytes for each value, or 4 for each
/// cell of a table.
pub const WEIGHT: usize = 1024 * MIB;
/// Bytes in one line of a script.
pub const LINE: usize = 16 * MIB;
/// Bytes in one statement, with its blocks.
pub const STATEMENT: usize = 64 * MIB;
/// Bytes in a script, a file to import, or the unpacked contents of a workbook.
pub const FILE: usize = 512 * MIB;
/// Bytes in a table file that must be held in memory whole, as when its text is not UTF-8.
pub const TABLE_FILE: usize = 1024 * MIB;
/// Bytes from standard input or a pipe, which are kept in a temporary file.
pub const SPOOL: u64 = 64 * 1024 * MIB as u64;
/// Bytes in a TOML store.
pub const STORE: usize = 1024 * MIB;
/// Columns in an imported table of cars.
pub const COLUMNS: usize = 1_000;
/// Columns that an export may add beyond `COLUMNS`.
pub const ADDED_COLUMNS: usize = 100;
/// Rows times columns in a table that is read.
pub const CELLS: usize = 200_000_000;
/// Bytes in an .xls workbook, and the cells within the bounds of its sheets.
pub const XLS_FILE: usize = 128 * MIB;
pub const XLS_CELLS: usize = 10_000_000;
/// Bytes in an inventory exported as repeated names.
pub const REPEATED_NAMES: usize = 64 * MIB;
/// Dice in one `roll`.
pub const DICE: u64 = 1_000_000;
/// Bytes in a template for `car print`, with any pictures that it embeds.
pub const TEMPLATE: usize = 16 * MIB;
/// Words and symbols in all the tags of one template.
pub const TEMPLATE_TOKENS: usize = 20_000;
/// Steps to fill in one template. A step is one instruction, or about 64 bytes of text.
pub const TEMPLATE_STEPS: u64 = 2_000_000;
/// Statements that `undo` can step back over.
pub const UNDO_STEPS: usize = 1_000;
/// Changed records in all the statements that `undo` keeps. The latest statement is kept whatever
/// its size.
pub const UNDO_EDITS: usize = 1_000_000;

/// Formats a limit in bytes for a message, such as `16 MiB`.
pub fn size(bytes: usize) -> String {
    format!("{} MiB", bytes / MIB)
}
