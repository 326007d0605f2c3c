//! The datagrams. Each is a version, a body and a checksum, in every version of the protocol.

use super::bits::{Numbered, Reader, Writer, wire};
use super::course::{Key, Millis};
use super::error::NetError;
use xxhash_rust::xxh3::xxh3_64;

/// Server and client must have the same.
pub const PROTOCOL_VERSION: u8 = 1;
/// A larger packet is refused.
pub const MOST_PACKET_BYTES: usize = 16_384;
/// An acknowledgement covers this many packets, and a client keeps their keys to add differences to.
pub const HISTORY: u32 = 64;
pub const AGE_ORDER: u32 = 3;

wire! {
    pub enum Packet {
        /// The server's packets are numbered from 1.
        0 => News { number: u32 = 12, time: Millis = 16, segments: Vec<Segment>, moves: Numbered<Move> = 4 },
        /// Bit `n` says whether the packet that is `n` before the newest has arrived.
        1 => Ack { newest: u32 = 12, arrived: [u8; 8] },
    }
}

wire! {
    /// A stretch of the reliable stream.
    pub struct Segment {
        pub offset: u64 = 16,
        pub bytes: Vec<u8>,
    }
}

wire! {
    #[derive(Copy)]
    pub struct Move {
        /// The key is the difference from the body's key this many packets ago, or with 0 from nothing.
        pub age: u32 = AGE_ORDER,
        pub key: Key,
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

/// Puts a version before a body, and a checksum after both.
pub fn seal(version: u8, body: &[u8]) -> Vec<u8> {
    let mut bytes = [&[version], body].concat();
    bytes.extend(checksum(&bytes));
    bytes
}

impl Packet {
    pub fn to_bytes(&self) -> Vec<u8> {
        seal(PROTOCOL_VERSION, &Writer::bytes_of(self))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        if bytes.len() > MOST_PACKET_BYTES {
            return Err(NetError::Oversized { bytes: bytes.len(), most: MOST_PACKET_BYTES });
        }
        let sound = bytes.split_last_chunk().filter(|&(content, &sum)| checksum(content) == sum);
        match sound.and_then(|(content, _)| content.split_first()) {
            Some((&PROTOCOL_VERSION, body)) => Reader::value_of(body).ok_or(NetError::Damaged),
            Some((&theirs, _)) => Err(NetError::OtherProtocol { theirs, ours: PROTOCOL_VERSION }),
            None => Err(NetError::Damaged),
        }
    }
}
