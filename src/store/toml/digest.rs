//! Telling whether a file has changed, without keeping it in memory.

use crate::limits;
use std::io::{self, BufReader, Read, Write};
use xxhash_rust::xxh3::Xxh3Default;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Digest {
    pub length: usize,
    pub hash: u64,
}

impl Digest {
    pub fn of(file: &std::fs::File) -> io::Result<Self> {
        let limit = limits::STORE as u64;
        let mut output = Digesting::new(io::sink());
        // A device reports no size, so limit the number of bytes read as well.
        let mut input = BufReader::with_capacity(1 << 16, file.take(limit + 1));
        if file.metadata()?.len() > limit || io::copy(&mut input, &mut output)? > limit {
            let limit = limits::size(limits::STORE);
            return Err(io::Error::other(format!("it is larger than the limit of {limit}")));
        }
        Ok(output.so_far())
    }
}

/// Digests what is written through it.
pub struct Digesting<W> {
    output: W,
    hasher: Xxh3Default,
    length: usize,
}

impl<W> Digesting<W> {
    pub fn new(output: W) -> Self {
        Self { output, hasher: Xxh3Default::new(), length: 0 }
    }

    pub fn so_far(&self) -> Digest {
        Digest { length: self.length, hash: self.hasher.digest() }
    }
}

impl<W: Write> Write for Digesting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.output.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        self.length += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
