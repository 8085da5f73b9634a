//! Telling whether a file has changed, without keeping it in memory.

use crate::limits;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Write};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Digest {
    pub length: usize,
    hash: u64,
}

impl Digest {
    pub fn of(file: &std::fs::File) -> io::Result<Self> {
        let limit = limits::STORE as u64;
        let mut output = Digesting::new(io::sink());
        // A device has no size, so the reading itself is bounded too.
        if file.metadata()?.len() > limit
            || io::copy(&mut file.take(limit + 1), &mut output)? > limit
        {
            let limit = limits::size(limits::STORE);
            return Err(io::Error::other(format!("it is larger than the limit of {limit}")));
        }
        Ok(output.finish())
    }
}

/// Digests what is written through it.
pub struct Digesting<W> {
    output: W,
    hasher: DefaultHasher,
    length: usize,
}

impl<W> Digesting<W> {
    pub fn new(output: W) -> Self {
        Self { output, hasher: DefaultHasher::new(), length: 0 }
    }

    pub fn finish(self) -> Digest {
        Digest { length: self.length, hash: self.hasher.finish() }
    }
}

impl<W: Write> Write for Digesting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.output.write(bytes)?;
        self.hasher.write(&bytes[..written]);
        self.length += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
