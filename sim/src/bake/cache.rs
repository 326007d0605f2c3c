//! Keeps the slow results of one bake for the next.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};
use std::sync::Arc;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// A hash of the inputs of one step of the bake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u128);

impl Key {
    /// Hashes the `Debug` text of the inputs. A derived `Debug` shows every field, and every float exactly, so no input
    /// can be forgotten.
    pub fn of(inputs: &impl Debug) -> Self {
        struct Hasher(Xxh3);
        impl Write for Hasher {
            fn write_str(&mut self, text: &str) -> std::fmt::Result {
                self.0.update(text.as_bytes());
                Ok(())
            }
        }
        let mut hasher = Hasher(Xxh3::new());
        _ = write!(hasher, "{inputs:?}");
        Self(hasher.0.digest128())
    }

    /// Hashes the keys of earlier steps, with some numbers.
    pub fn of_all(keys: impl Iterator<Item = Self>, numbers: &[f32]) -> Self {
        let numbers = numbers.iter().flat_map(|number| number.to_le_bytes());
        Self(xxh3_128(&keys.flat_map(|key| key.0.to_le_bytes()).chain(numbers).collect::<Vec<u8>>()))
    }
}

pub struct Cache<T> {
    /// The cached results, each with the number of bakes since it was used.
    pub items: BTreeMap<Key, (Arc<T>, u8)>,
    /// The number of results that were made in this bake.
    pub made: usize,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), made: 0 }
    }
}

impl<T> Clone for Cache<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), made: self.made }
    }
}

impl<T> Cache<T> {
    /// Drops what the last two bakes did not use, which leaves enough to undo an edit.
    pub fn begin_bake(&mut self) {
        self.items.retain(|_, (_, age)| *age < 2);
        self.items.values_mut().for_each(|(_, age)| *age += 1);
        self.made = 0;
    }

    /// Returns a result for each job, in order. Those that are not kept are made on all threads.
    pub fn get_or_make_all<J: Sync>(&mut self, jobs: &[(Key, J)], make: impl Fn(&J) -> T + Send + Sync) -> Vec<Arc<T>>
    where
        T: Send + Sync,
    {
        let known: Vec<_> =
            jobs.iter().map(|(key, job)| (self.items.get(key).map(|(item, _)| item.clone()), job)).collect();
        let all = crate::data::threads::map(known, 1, |(known, job)| known.unwrap_or_else(|| Arc::new(make(job))));
        self.items.extend(jobs.iter().zip(&all).map(|((key, _), item)| (*key, (item.clone(), 0))));
        all
    }

    pub fn get_or_make<E>(&mut self, key: Key, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let item = match self.items.remove(&key) {
            Some((item, _)) => item,
            None => {
                self.made += 1;
                Arc::new(make()?)
            }
        };
        self.items.insert(key, (item.clone(), 0));
        Ok(item)
    }
}
