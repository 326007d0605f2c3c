//! The frame that all binary files share: a magic word, a version, then checksummed records.

use crate::data::limits::MAX_BINARY_BYTES;
use crate::data::text::Diagnostic;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// Why the bytes of an archetype, a capture, a save or a set piece cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The magic word is missing.
    #[error("this is not a Topple {0}")]
    WrongKind(&'static str),
    /// A later version of Topple wrote the file.
    #[error("it has format version {found}, and this program reads up to {newest}; update Topple")]
    Newer {
        /// The file's version.
        found: u32,
        /// The newest version that this program reads.
        newest: u32,
    },
    /// The file ends in the middle of a record.
    #[error("it is cut off; write it again")]
    CutOff,
    /// A checksum or a value is wrong.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

pub(crate) struct Format {
    pub kind: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

impl Format {
    pub fn header(&self) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes()].concat()
    }

    /// Returns a whole file of one record.
    pub fn single(&self, value: &impl Serialize) -> Vec<u8> {
        let mut bytes = self.header();
        write_record(&mut bytes, value);
        bytes
    }

    pub fn open_single<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, FormatError> {
        let (_, mut records) = self.open(bytes)?;
        read_record(&mut records).and_then(|value| expect_end(records).map(|()| value))
    }

    /// Returns the file's version, and the records that follow the header.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8]), FormatError> {
        let rest = bytes.strip_prefix(&self.magic).ok_or(FormatError::WrongKind(self.kind))?;
        let (version, records) = rest.split_first_chunk().ok_or(FormatError::CutOff)?;
        match u32::from_le_bytes(*version) {
            0 => Err(FormatError::Damaged("its version is zero".into())),
            found if found > self.version => Err(FormatError::Newer { found, newest: self.version }),
            version => Ok((version, records)),
        }
    }
}

pub(crate) fn expect_end(rest: &[u8]) -> Result<(), FormatError> {
    if rest.is_empty() { Ok(()) } else { Err(FormatError::Damaged("there are bytes past its end".into())) }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data with known lengths always encodes")
}

pub(crate) fn write_record(bytes: &mut Vec<u8>, value: &impl Serialize) {
    let body = encode(value);
    bytes.extend((body.len() as u64).to_le_bytes());
    bytes.extend(xxh3_64(&body).to_le_bytes());
    bytes.extend(body);
}

/// Takes one record off the front of `bytes`.
pub(crate) fn read_record<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, FormatError> {
    let (length, rest) = bytes.split_first_chunk().ok_or(FormatError::CutOff)?;
    let (checksum, rest) = rest.split_first_chunk().ok_or(FormatError::CutOff)?;
    let length = usize::try_from(u64::from_le_bytes(*length)).ok();
    let (body, rest) = length.and_then(|length| rest.split_at_checked(length)).ok_or(FormatError::CutOff)?;
    if xxh3_64(body) != u64::from_le_bytes(*checksum) {
        return Err(FormatError::Damaged("its checksum does not match".into()));
    }
    *bytes = rest;
    postcard::from_bytes(body).map_err(|_| FormatError::Damaged("a record cannot be read".into()))
}

pub(crate) fn read_file<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T, FormatError>) -> Result<T, Diagnostic> {
    let bytes = crate::data::pending::read_newest(path, |path| {
        let unreadable = |error: std::io::Error| Diagnostic::new(path, format!("cannot be read: {error}"));
        if std::fs::metadata(path).map_err(unreadable)?.len() > MAX_BINARY_BYTES {
            return Err(Diagnostic::new(path, format!("is larger than the limit of {MAX_BINARY_BYTES} bytes")));
        }
        std::fs::read(path).map_err(unreadable)
    })?;
    decode(&bytes).map_err(|error| Diagnostic::new(path, error.to_string()))
}
