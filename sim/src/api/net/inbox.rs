//! The keys that a client has lately been sent. Later keys are differences from them.

use super::bits::Numbered;
use super::course::{Key, Millis};
use super::packet::{HISTORY, Move, Packet};
use std::collections::VecDeque;

#[derive(Clone)]
struct Heard {
    number: u32,
    time: Millis,
    keys: Numbered<Key>,
}

#[derive(Clone, Default)]
pub struct Inbox {
    /// The oldest packet is first.
    heard: VecDeque<Heard>,
    /// The newest packet whose keys have been taken.
    taken: u32,
}

impl Inbox {
    /// Keeps a packet's keys, and returns whether it did. One that a later packet has overtaken is of no use.
    pub fn add(&mut self, number: u32, time: Millis, moves: &Numbered<Move>) -> bool {
        if self.heard.back().is_some_and(|newest| newest.number >= number) {
            return false;
        }
        let key_of = |&(body, Move { age, key }): &(u32, Move)| {
            if age == 0 {
                return Some((body, key));
            }
            let base = self.heard.iter().rfind(|heard| number - heard.number == age)?;
            Some((body, key.plus(&base.keys.get(body)?.carried_on(time.saturating_sub(base.time)))))
        };
        let keys = Numbered(moves.0.iter().filter_map(key_of).collect());
        self.heard.retain(|heard| number - heard.number < HISTORY);
        self.heard.push_back(Heard { number, time, keys });
        true
    }

    /// Returns the packet that says which have arrived.
    pub fn acknowledgement(&self) -> Option<Packet> {
        let newest = self.heard.back()?.number;
        let arrived = self.heard.iter().fold(0_u64, |bits, heard| bits | 1 << (newest - heard.number));
        Some(Packet::Ack { newest, arrived: arrived.to_le_bytes() })
    }

    /// Returns the keys that have come since the last call, each with its body and its time.
    pub fn take_new(&mut self) -> impl Iterator<Item = (u32, Millis, &Key)> {
        let taken = std::mem::replace(&mut self.taken, self.heard.back().map_or(0, |newest| newest.number));
        let new = self.heard.iter().filter(move |heard| heard.number > taken);
        new.flat_map(|heard| heard.keys.0.iter().map(|(body, key)| (*body, heard.time, key)))
    }

    /// Returns the newest of a body's keys that have been taken.
    pub fn last_taken(&self, body: u32) -> Option<(Millis, &Key)> {
        let mut taken = self.heard.iter().rev().filter(|heard| heard.number <= self.taken);
        taken.find_map(|heard| Some((heard.time, heard.keys.get(body)?)))
    }
}
