//! Works out which item of an old list each item of a new one is.

use super::super::value::{Entry, Value};
use std::collections::{HashMap, VecDeque};
use std::ops::Range;

/// The largest tables that matching equal and similar items may fill.
const MAX_EQUALITY_CELLS: usize = 1 << 20;
const MAX_SIMILARITY_CELLS: usize = 1 << 12;

/// Returns, for each new item, the index of the old item that it is the same as, or was changed or moved from.
pub(in crate::data::text) fn origins(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    let is_same = |(old, new): &(&Entry, &Entry)| old == new;
    let prefix = old.iter().zip(new).take_while(is_same).count();
    let from_the_end = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
    let suffix = from_the_end.take_while(is_same).count();

    let old_middle = &old[prefix..old.len() - suffix];
    let new_middle = &new[prefix..new.len() - suffix];
    let mut matching = Matching { origins: vec![None; new_middle.len()], is_taken: vec![false; old_middle.len()] };
    matching.pair_equal(old_middle, new_middle);
    matching.pair_changed(old_middle, new_middle);

    let middle = matching.origins.into_iter();
    (0..prefix)
        .map(Some)
        .chain(middle.map(|origin| Some(prefix + origin?)))
        .chain((old.len() - suffix..old.len()).map(Some))
        .collect()
}

struct Matching {
    origins: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matching {
    fn pair(&mut self, old: usize, new: usize) {
        self.origins[new] = Some(old);
        self.is_taken[old] = true;
    }

    fn pair_equal(&mut self, old: &[Entry], new: &[Entry]) {
        let mut ids = HashMap::new();
        let [old, new] = [old, new].map(|entries| {
            let id_of = |entry| {
                let next = ids.len();
                *ids.entry(entry).or_insert(next)
            };
            entries.iter().map(id_of).collect::<Vec<usize>>()
        });
        if old.len().saturating_mul(new.len()) <= MAX_EQUALITY_CELLS {
            let score = |i: usize, j: usize| u32::from(old[i] == new[j]);
            for (i, j) in best_subsequence(0..old.len(), 0..new.len(), score) {
                self.pair(i, j);
            }
        }
        // What is left over and equal has moved, or the lists were too long for the table.
        let mut spare = vec![VecDeque::new(); ids.len()];
        for i in (0..old.len()).filter(|&i| !self.is_taken[i]) {
            spare[old[i]].push_back(i);
        }
        for (j, &id) in new.iter().enumerate() {
            if self.origins[j].is_none()
                && let Some(i) = spare[id].pop_front()
            {
                self.pair(i, j);
            }
        }
    }

    /// Pairs each run of unmatched new items with the unmatched old ones in the same place.
    fn pair_changed(&mut self, old: &[Entry], new: &[Entry]) {
        let mut start = 0;
        while start < new.len() {
            let unmatched = self.origins[start..].iter().take_while(|it| it.is_none());
            let new_run = start..start + unmatched.count();
            let previous = start.checked_sub(1).and_then(|j| self.origins[j]);
            start = new_run.end + 1;

            let first = previous.map_or(0, |i| i + 1);
            let spare = self.is_taken[first..].iter().take_while(|&&taken| !taken);
            let old_run = first..first + spare.count();
            let cells = old_run.len().saturating_mul(new_run.len());
            let pairs = if cells > MAX_SIMILARITY_CELLS {
                old_run.zip(new_run).collect()
            } else {
                let score = |i: usize, j: usize| similarity(&old[i].value, &new[j].value);
                best_subsequence(old_run, new_run, score)
            };
            for (i, j) in pairs {
                self.pair(i, j);
            }
        }
    }
}

/// Scores how alike two items are. The score is never zero, so that a replaced item keeps its place and its comments.
fn similarity(old: &Value, new: &Value) -> u32 {
    let pairs = old.entries().iter().zip(new.entries());
    1 + 2 * pairs.filter(|(old, new)| old == new).count() as u32
}

/// Returns the pairs, in order on both sides, with the highest total score.
fn best_subsequence(old: Range<usize>, new: Range<usize>, score: impl Fn(usize, usize) -> u32) -> Vec<(usize, usize)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let cell = |i: usize, j: usize| (i - old.start) * (new.len() + 1) + j - new.start;
    let mut best = vec![0; cell(old.end, new.end) + 1];
    for i in old.clone().rev() {
        for j in new.clone().rev() {
            let skipping = best[cell(i + 1, j)].max(best[cell(i, j + 1)]);
            best[cell(i, j)] = skipping.max(score(i, j) + best[cell(i + 1, j + 1)]);
        }
    }
    let mut pairs = Vec::new();
    let (mut i, mut j) = (old.start, new.start);
    while i < old.end && j < new.end {
        let gain = score(i, j);
        if gain > 0 && best[cell(i, j)] == gain + best[cell(i + 1, j + 1)] {
            pairs.push((i, j));
            i += 1;
            j += 1;
        } else if best[cell(i, j)] == best[cell(i + 1, j)] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}
