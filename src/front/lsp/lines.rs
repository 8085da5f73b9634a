//! Converts between byte offsets and the protocol's positions. In the protocol, a line ends with
//! LF, CRLF or CR, and columns count UTF-16 units.

use super::protocol::{Range, TextPosition};
use std::ops;

pub struct LineIndex<'a> {
    text: &'a str,
    /// The byte range of each line, without its line end. There is always at least one line.
    lines: Vec<ops::Range<usize>>,
}

impl<'a> LineIndex<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut lines = Vec::new();
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            if end >= start {
                lines.push(start..end);
                start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
            }
        }
        lines.push(start..text.len());
        Self { text, lines }
    }

    /// The byte offset of `position`. A position past the end of its line moves back to the end. A
    /// position inside a character moves back to the start of the character.
    pub fn offset(&self, position: TextPosition) -> usize {
        let Some(line) = self.lines.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        for (offset, c) in self.text[line.clone()].char_indices() {
            units += c.len_utf16();
            if units > position.character as usize {
                return line.start + offset;
            }
        }
        line.end
    }

    pub fn position(&self, offset: usize) -> TextPosition {
        let number = self.number_at(offset);
        let line = &self.lines[number];
        let end = self.text.floor_char_boundary(offset.min(line.end));
        TextPosition { line: number as u32, character: units(&self.text[line.start..end]) }
    }

    pub fn range(&self, bytes: ops::Range<usize>) -> Range {
        let end = self.text.ceil_char_boundary(bytes.end);
        Range { start: self.position(bytes.start), end: self.position(end) }
    }

    /// The line that contains `offset`, followed by the lines above it, nearest first.
    pub fn upwards_from(&self, offset: usize) -> impl Iterator<Item = &'a str> {
        self.lines[..=self.number_at(offset)].iter().rev().map(|line| &self.text[line.clone()])
    }

    /// The number and byte range of the line that contains `offset`, and of each line below it.
    pub fn onwards_from(&self, offset: usize) -> impl Iterator<Item = (u32, ops::Range<usize>)> {
        let first = self.number_at(offset);
        (first as u32..).zip(self.lines[first..].iter().cloned())
    }

    fn number_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset) - 1
    }
}

pub fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_counted_in_utf16_after_any_line_end() {
        let text = "a\r\né😀b\rc\n\n";
        let lines = LineIndex::of(text);
        let at = |line, character| TextPosition { line, character };
        for (offset, position) in [
            (0, at(0, 0)),
            (1, at(0, 1)),
            (5, at(1, 1)),
            (9, at(1, 3)),
            (11, at(2, 0)),
            (14, at(4, 0)),
        ] {
            assert_eq!(lines.position(offset), position);
            assert_eq!(lines.offset(position), offset);
        }
        assert_eq!(lines.position(2), at(0, 1));
        assert_eq!(lines.offset(at(0, 9)), 1);
        assert_eq!(lines.offset(at(1, 2)), 5);
        assert_eq!(lines.offset(at(9, 0)), text.len());
        assert_eq!(lines.range(5..6), Range { start: at(1, 1), end: at(1, 3) });
    }
}
