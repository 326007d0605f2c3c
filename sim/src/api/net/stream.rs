//! Carries messages reliably and in order, in stretches of packets that may be lost.

use super::bits::{Reader, Writer};
use super::error::NetError;
use super::message::Message;
use super::packet::Segment;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// The sender goes no more than this many bytes past the first that has not arrived.
const WINDOW: u64 = 1 << 19;
/// A client holds no more than this many bytes that it has not taken in.
const MOST_UNREAD: usize = 16 << 20;

/// Returns a message with its length before it.
pub fn framed(message: &Message) -> Vec<u8> {
    let body = Writer::bytes_of(message);
    [crate::data::formats::framing::encode(&(body.len() as u32)), body].concat()
}

#[derive(Clone, Default)]
pub struct Sender {
    /// The bytes from `arrived` on. All before that have arrived.
    bytes: VecDeque<u8>,
    arrived: u64,
    /// Nothing from here on has been sent.
    sent: u64,
    lost: VecDeque<Range<u64>>,
}

impl Sender {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    pub fn end(&self) -> u64 {
        self.arrived + self.bytes.len() as u64
    }

    pub fn sent(&self) -> u64 {
        self.sent
    }

    /// Returns how many bytes are not known to have arrived.
    pub fn backlog(&self) -> usize {
        self.bytes.len()
    }

    /// Returns how many bytes there are to send.
    pub fn waiting(&self) -> usize {
        (self.lost.iter().map(|range| range.end - range.start).sum::<u64>() + self.fresh()) as usize
    }

    fn fresh(&self) -> u64 {
        self.end().min(self.arrived + WINDOW) - self.sent
    }

    /// Takes up to `most` bytes to send, those that were lost first.
    pub fn take(&mut self, most: usize) -> Option<Segment> {
        let range = match self.lost.pop_front() {
            Some(lost) => {
                let end = lost.end.min(lost.start + most as u64);
                (end < lost.end).then(|| self.lost.push_front(end..lost.end));
                lost.start..end
            }
            None => {
                let start = self.sent;
                self.sent += self.fresh().min(most as u64);
                start..self.sent
            }
        };
        let bytes = self.bytes.range((range.start - self.arrived) as usize..(range.end - self.arrived) as usize);
        (!range.is_empty()).then(|| Segment { offset: range.start, bytes: bytes.copied().collect() })
    }

    pub fn note_lost(&mut self, range: Range<u64>) {
        self.lost.insert(self.lost.partition_point(|lost| lost.start < range.start), range);
    }

    /// Frees what has arrived, given where the stretches that are still on their way begin.
    pub fn free(&mut self, on_their_way: impl Iterator<Item = u64>) {
        let first_open = on_their_way.chain(self.lost.front().map(|lost| lost.start)).fold(self.sent, u64::min);
        self.bytes.drain(..(first_open - self.arrived) as usize);
        self.arrived = first_open;
    }
}

#[derive(Clone, Default)]
pub struct Receiver {
    /// The bytes up to `expected` that no message has been made of.
    unread: VecDeque<u8>,
    expected: u64,
    /// The stretches that came before their turn.
    early: BTreeMap<u64, Vec<u8>>,
    early_bytes: usize,
}

impl Receiver {
    /// Takes in all of a packet's stretches, or none.
    pub fn receive(&mut self, segments: Vec<Segment>) -> Result<(), NetError> {
        let is_in_reach = |segment: &Segment| !segment.bytes.is_empty() && segment.offset < self.expected + WINDOW;
        if !segments.iter().all(is_in_reach) {
            return Err(NetError::Damaged);
        }
        let brings_the_next = segments.iter().any(|segment| segment.offset <= self.expected);
        if self.unread.len() > MOST_UNREAD || (self.early_bytes as u64 > 2 * WINDOW && !brings_the_next) {
            return Err(NetError::Full);
        }
        for Segment { offset, bytes } in segments {
            let is_wanted = offset <= self.expected || self.early_bytes as u64 <= 4 * WINDOW;
            if is_wanted && self.early.get(&offset).is_none_or(|known| known.len() < bytes.len()) {
                self.early_bytes += bytes.len();
                self.early_bytes -= self.early.insert(offset, bytes).map_or(0, |old| old.len());
            }
        }
        while let Some(first) = self.early.first_entry().filter(|first| *first.key() <= self.expected) {
            let (offset, bytes) = first.remove_entry();
            let new = bytes.get((self.expected - offset) as usize..).unwrap_or_default();
            self.early_bytes -= bytes.len();
            self.unread.extend(new);
            self.expected += new.len() as u64;
        }
        Ok(())
    }

    /// Takes the next message, if all of it has arrived.
    pub fn next_message(&mut self) -> Result<Option<Message>, NetError> {
        let unreadable = || NetError::Unusable("a message cannot be read".into());
        let unread = self.unread.make_contiguous();
        let (length, rest) = match postcard::take_from_bytes::<u32>(unread) {
            Ok((length, rest)) if length as usize <= MOST_UNREAD => (length as usize, rest),
            Err(postcard::Error::DeserializeUnexpectedEnd) => return Ok(None),
            _ => return Err(unreadable()),
        };
        let Some(body) = rest.get(..length) else { return Ok(None) };
        let (message, used) = (Reader::value_of(body).ok_or_else(unreadable)?, unread.len() - rest.len() + length);
        self.unread.drain(..used);
        Ok(Some(message))
    }
}
