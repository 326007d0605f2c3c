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
    /// The bodies have been given its keys.
    is_taken: bool,
}

#[derive(Clone, Default)]
pub struct Inbox {
    /// The oldest packet is first.
    heard: VecDeque<Heard>,
}

impl Inbox {
    /// Keeps a packet's keys, and returns whether it is the newest.
    ///
    /// One that is too old, or differs from keys that are gone, is dropped. The server then takes it for lost.
    pub fn add(&mut self, number: u32, time: Millis, moves: &Numbered<Move>) -> bool {
        let place_of = |number: u32| self.heard.binary_search_by_key(&number, |heard| heard.number);
        let key_of = |&(body, Move { age, key }): &(u32, Move)| {
            if age == 0 {
                return Some((body, key));
            }
            let base = &self.heard[place_of(number.checked_sub(age)?).ok()?];
            Some((body, key.plus(&base.keys.get(body)?.carried_on(time.saturating_sub(base.time)))))
        };
        let (Err(place), Some(keys)) = (place_of(number), moves.0.iter().map(key_of).collect()) else { return false };
        self.heard.insert(place, Heard { number, time, keys: Numbered(keys), is_taken: false });
        let newest = self.heard.back().map_or(number, |newest| newest.number);
        self.heard.retain(|heard| newest - heard.number < HISTORY);
        number == newest
    }

    /// Returns the packet that says which have arrived.
    pub fn acknowledgement(&self) -> Option<Packet> {
        let newest = self.heard.back()?.number;
        let arrived = self.heard.iter().fold(0_u64, |bits, heard| bits | 1 << (newest - heard.number));
        Some(Packet::Ack { newest, arrived: arrived.to_le_bytes() })
    }

    /// Returns the keys that have come since the last call, each with its body and its time.
    pub fn take_new(&mut self) -> impl Iterator<Item = (u32, Millis, &Key)> {
        self.heard.iter_mut().filter(|heard| !heard.is_taken).flat_map(|Heard { time, keys, is_taken, .. }| {
            *is_taken = true;
            keys.0.iter().map(|(body, key)| (*body, *time, key))
        })
    }

    /// Returns the newest of a body's keys that have been taken.
    pub fn last_taken(&self, body: u32) -> Option<(Millis, &Key)> {
        let mut taken = self.heard.iter().rev().filter(|heard| heard.is_taken);
        taken.find_map(|heard| Some((heard.time, heard.keys.get(body)?)))
    }
}
