//! Bytes that can be read repeatedly and at any offset, from a file or from a pipe.

use super::{disk, encoding};
use crate::error::{Error, Result};
use crate::limits;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

/// A pipe that sends more than this is spooled to a temporary file.
const MOST_IN_MEMORY: u64 = 16 << 20;

#[derive(Clone)]
pub enum Input {
    Memory(Arc<Vec<u8>>),
    /// The length is fixed when the file is opened, so rows that are appended later are never read.
    File(Arc<File>, u64),
}

impl From<Vec<u8>> for Input {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into())
    }
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let mut file = File::open(path)?;
            let about = file.metadata()?;
            // Files in /proc report a length of 0, so they are read like pipes.
            if about.is_file() && about.len() > 0 {
                return Ok(Self::File(file.into(), about.len()));
            }
            Self::spool(&mut file)
        };
        open().map_err(|error| disk::cannot_read(path, &error))
    }

    /// Reads everything that a pipe or a device sends, into memory or into a temporary file.
    pub fn spool(pipe: &mut dyn Read) -> io::Result<Self> {
        let mut start = Vec::new();
        if (pipe.take(MOST_IN_MEMORY).read_to_end(&mut start)? as u64) < MOST_IN_MEMORY {
            return Ok(start.into());
        }
        // No text starts with this many zeros, and a device such as /dev/zero would fill the disk.
        if start.iter().all(|&byte| byte == 0) {
            return Err(io::Error::other("it has nothing but NUL characters"));
        }
        let mut file = tempfile::tempfile()?;
        file.write_all(&start)?;
        drop(start);
        let length = MOST_IN_MEMORY + io::copy(&mut pipe.take(limits::SPOOL), &mut file)?;
        if length > limits::SPOOL {
            return Err(io::Error::other(larger_than(limits::SPOOL as usize)));
        }
        Ok(Self::File(file.into(), length))
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(_, length) => *length,
        }
    }

    /// Reads `count` bytes at `offset`, or fewer if the input ends first.
    pub fn read(&self, offset: u64, count: usize) -> Result<Vec<u8>> {
        let count = self.len().saturating_sub(offset).min(count as u64) as usize;
        match self {
            Self::Memory(_) if count == 0 => Ok(Vec::new()),
            Self::Memory(bytes) => Ok(bytes[offset as usize..][..count].into()),
            Self::File(file, _) => {
                let (mut file, mut bytes) = (&**file, Vec::with_capacity(count));
                file.seek(SeekFrom::Start(offset))?;
                if file.take(count as u64).read_to_end(&mut bytes)? < count {
                    return Err(Error::new("it became shorter while it was read")
                        .help("read it again when the other program has finished with it"));
                }
                Ok(bytes)
            }
        }
    }

    /// Reads part of a file that UTF-8 text will be appended to, and fails if that part is not
    /// UTF-8. A character that is cut by either end of the part is left out.
    pub(super) fn read_utf8(&self, offset: u64, count: usize) -> Result<String> {
        let mut bytes = self.read(offset, count)?;
        let is_cut_short = offset + (bytes.len() as u64) < self.len();
        let cut = bytes.iter().take(3).take_while(|&&byte| offset > 0 && byte & 0xC0 == 0x80);
        bytes.drain(..cut.count());
        if let Err(error) = str::from_utf8(&bytes)
            && error.error_len().is_none()
            && is_cut_short
        {
            bytes.truncate(error.valid_up_to());
        }
        let problem = "the file is not UTF-8 text, so it would end up with two encodings";
        encoding::utf8(bytes).ok_or_else(|| Error::new(problem))
    }

    pub fn check_size(&self, limit: usize) -> Result<()> {
        if self.len() > limit as u64 { Err(Error::new(larger_than(limit))) } else { Ok(()) }
    }

    /// Reads all the bytes, for a format that cannot be read a part at a time.
    pub fn whole(self, limit: usize) -> Result<Vec<u8>> {
        self.check_size(limit)?;
        match self {
            Self::Memory(bytes) => Ok(Arc::unwrap_or_clone(bytes)),
            file => file.read(0, limit),
        }
    }
}

fn larger_than(limit: usize) -> String {
    format!("it is larger than the limit of {}", limits::size(limit))
}
