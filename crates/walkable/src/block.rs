//! One part of one tile as bytes, which may be in memory, in a file, or both.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use twox_hash::XxHash3_64;

use crate::wire::damaged;
use crate::{Error, ErrorKind, Result};

trait Input: Read + Seek + Send {}

impl<T: Read + Seek + Send> Input for T {}

/// A file that blocks are read from when they are needed, by any thread.
pub(crate) struct Source(Mutex<Box<dyn Input>>);

impl Source {
    pub(crate) fn new(input: impl Read + Seek + Send + 'static) -> Self {
        Self(Mutex::new(Box::new(input)))
    }

    pub(crate) fn length(&self) -> Result<u64> {
        self.with(|input| input.seek(SeekFrom::End(0)))
    }

    /// The caller has checked that the file is long enough, which bounds the memory.
    pub(crate) fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        self.with(|input| {
            input.seek(SeekFrom::Start(offset))?;
            let mut bytes = vec![0; usize::try_from(length).map_err(io::Error::other)?];
            input.read_exact(&mut bytes).map(|()| bytes)
        })
    }

    fn with<R>(&self, work: impl FnOnce(&mut dyn Input) -> io::Result<R>) -> Result<R> {
        // Every read seeks first, so one that was broken off leaves nothing behind.
        let mut input = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut **input).map_err(unreadable)
    }
}

fn unreadable(error: io::Error) -> Error {
    ErrorKind::Io.because(format_args!(
        "cannot read the navmesh file: {error}; keep it in place and unchanged while it is open"
    ))
}

pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

/// A fuzzer would never get past a checksum.
pub(crate) fn is_intact(bytes: &[u8], stated: u64) -> bool {
    cfg!(fuzzing) || checksum(bytes) == stated
}

/// The bytes before a checksum at their end, if that is right.
pub(crate) fn without_checksum(bytes: &[u8]) -> Option<&[u8]> {
    let (content, stated) = bytes.split_last_chunk()?;
    is_intact(content, u64::from_le_bytes(*stated)).then_some(content)
}

#[derive(Clone)]
pub(crate) struct Block {
    pub(crate) length: u64,
    pub(crate) checksum: u64,
    /// Known to match the checksum.
    held: Option<Arc<[u8]>>,
    /// The file that it is in, and where.
    stored: Option<(Arc<Source>, u64)>,
}

impl Block {
    pub(crate) fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self {
            length: bytes.len() as u64,
            checksum: checksum(&bytes),
            held: Some(bytes),
            stored: None,
        }
    }

    pub(crate) fn in_file(source: &Arc<Source>, offset: u64, length: u64, checksum: u64) -> Self {
        Self { length, checksum, held: None, stored: Some((source.clone(), offset)) }
    }

    pub(crate) fn checked(bytes: impl Into<Arc<[u8]>>, checksum: u64) -> Result<Self> {
        Some(Self::new(bytes))
            .filter(|block| cfg!(fuzzing) || block.checksum == checksum)
            .ok_or_else(|| damaged("a checksum does not match"))
    }

    pub(crate) fn bytes(&self) -> Result<Arc<[u8]>> {
        match (&self.held, &self.stored) {
            (None, Some((source, offset))) => {
                Self::checked(source.read(*offset, self.length)?, self.checksum)?.bytes()
            }
            (held, _) => Ok(held.clone().unwrap_or_default()),
        }
    }

    /// The same block, in memory as well.
    pub(crate) fn held(&self) -> Result<Self> {
        Ok(Self { held: Some(self.bytes()?), ..self.clone() })
    }

    /// The same block in its file alone, if it is in one.
    pub(crate) fn on_file(&self) -> Option<Self> {
        self.stored.is_some().then(|| Self { held: None, ..self.clone() })
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        self.length == other.length && self.checksum == other.checksum
    }
}
