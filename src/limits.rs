//! Bounds that turn runaway input into a quick, clear error. `docs/limits.md` lists them.

const MIB: usize = 1 << 20;

/// Brackets and blocks inside one another in source, and lists and records in a value.
pub const NESTING: usize = 100;
/// Procedures calling procedures.
pub const CALLS: usize = 10_000;
/// Bytes in one text value.
pub const TEXT: usize = 256 * MIB;
/// Values in one list.
pub const LIST: usize = 20_000_000;
/// What a list or record may weigh in all: 24 bytes a value, or 4 in a table, plus its text.
pub const WEIGHT: usize = 1024 * MIB;
/// Bytes in one line of a script.
pub const LINE: usize = 16 * MIB;
/// Bytes in one statement, with its blocks.
pub const STATEMENT: usize = 64 * MIB;
/// Bytes in a script, a file to import, or the unpacked contents of a workbook.
pub const FILE: usize = 512 * MIB;
/// Bytes in a table of text that must be held whole, since it is not UTF-8.
pub const TABLE_FILE: usize = 1024 * MIB;
/// Bytes from standard input or a pipe, which are kept in a temporary file.
pub const SPOOL: u64 = 64 * 1024 * MIB as u64;
/// Bytes in a TOML store.
pub const STORE: usize = 1024 * MIB;
/// Columns in an imported table of cars.
pub const COLUMNS: usize = 1_000;
/// Columns beyond those, which an export adds.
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
/// Words and signs in all its tags.
pub const TEMPLATE_TOKENS: usize = 20_000;
/// The work of filling one in: a step is an instruction, or about 64 bytes of text.
pub const TEMPLATE_STEPS: u64 = 2_000_000;
/// Statements that `undo` can step back over.
pub const UNDO_STEPS: usize = 1_000;
/// Changed records that those statements may hold; the latest statement is kept whatever its size.
pub const UNDO_EDITS: usize = 1_000_000;

/// A byte limit as people read it.
pub fn size(bytes: usize) -> String {
    format!("{} MiB", bytes / MIB)
}
