//! The hulls on the device. Bodies and obstacles with one [`Convex`] share its words.

use super::Convex;
use super::layout::{BOX, Word};
use std::collections::HashMap;
use std::sync::Arc;

/// Room is given out in multiples of this many words, so that what one hull frees fits many others.
const GRAIN: usize = 8;

struct Entry {
    /// The pointer keeps the address from being reused.
    words: Arc<[Word]>,
    users: u32,
}

pub struct Hulls {
    /// A copy of the device's table, from the box's hull on.
    words: Vec<Word>,
    capacity: usize,
    /// The places of the hulls by their addresses, and the hulls by their places.
    places: HashMap<usize, u32>,
    entries: HashMap<u32, Entry>,
    free: HashMap<usize, Vec<u32>>,
    /// The stretches that the device does not have yet.
    unsent: Vec<std::ops::Range<usize>>,
}

fn address(words: &Arc<[Word]>) -> usize {
    words.as_ptr().addr()
}

impl Hulls {
    pub fn new(capacity: usize) -> Self {
        let words = Convex::unit_box().words.as_deref().unwrap_or_default().to_vec();
        let unsent = std::iter::once(0..words.len()).collect();
        Self { words, capacity, places: HashMap::new(), entries: HashMap::new(), free: HashMap::new(), unsent }
    }

    /// Returns a shape's place in the tables, unless they are full.
    pub fn acquire(&mut self, shape: &Convex) -> Option<u32> {
        let Some(words) = &shape.words else { return Some(BOX) };
        if let Some(&place) = self.places.get(&address(words)) {
            self.entries.get_mut(&place)?.users += 1;
            return Some(place);
        }
        let size = words.len().next_multiple_of(GRAIN);
        let place = self.free.get_mut(&size).and_then(Vec::pop).or_else(|| {
            let end = self.words.len();
            (end + size <= self.capacity).then(|| self.words.resize(end + size, Word::default()))?;
            Some(BOX + end as u32)
        })?;
        let start = (place - BOX) as usize;
        self.words[start..start + words.len()].copy_from_slice(words);
        match self.unsent.last_mut() {
            Some(last) if last.end == start => last.end += size,
            _ => self.unsent.push(start..start + size),
        }
        self.places.insert(address(words), place);
        self.entries.insert(place, Entry { words: words.clone(), users: 1 });
        Some(place)
    }

    pub fn release(&mut self, place: u32) {
        let Some(entry) = self.entries.get_mut(&place) else { return };
        entry.users -= 1;
        if entry.users == 0 {
            self.places.remove(&address(&entry.words));
            self.free.entry(entry.words.len().next_multiple_of(GRAIN)).or_default().push(place);
            self.entries.remove(&place);
        }
    }

    pub fn upload(&mut self, queue: &wgpu::Queue, tables: &wgpu::Buffer) {
        for range in self.unsent.drain(..) {
            let offset = (BOX as usize + range.start) * size_of::<Word>();
            queue.write_buffer(tables, offset as u64, bytemuck::cast_slice(&self.words[range]));
        }
    }
}
