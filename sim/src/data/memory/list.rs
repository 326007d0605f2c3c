//! A growable list whose buffers are borrowed from the thread's shelves, and go back there.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

const SMALLEST: usize = 4;
/// Shelves are topped up to this many sizes past the largest that has been asked for.
const SIZES_AHEAD: usize = 2;
const FEWEST_OF_A_SIZE: usize = 4;
/// Of buffers with more bytes than this, one spare is enough.
const MODEST_BYTES: usize = 1 << 16;

/// The spare buffers of one type. Those of size `n` have room for `1 << n` items.
struct Shelf<T> {
    spares: [Vec<Vec<T>>; usize::BITS as usize],
    largest: usize,
}

trait AnyShelf: Any {
    fn top_up(&mut self);
}

impl<T: 'static> AnyShelf for Shelf<T> {
    fn top_up(&mut self) {
        (SMALLEST.ilog2() as usize..=self.largest + SIZES_AHEAD)
            .for_each(|size| self.stock(size, Self::batch(size, 0)));
    }
}

impl<T> Shelf<T> {
    fn stock(&mut self, size: usize, count: usize) {
        let spare = &mut self.spares[size];
        let lacking = count.saturating_sub(spare.len());
        if lacking > 0 {
            // There is a place for every buffer that is out on loan.
            spare.reserve_exact(spare.capacity() - spare.len() + lacking);
            spare.resize_with(count, || Vec::with_capacity(1 << size));
        }
    }

    /// How many to make at once, when these many are out on loan.
    fn batch(size: usize, lent: usize) -> usize {
        if size_of::<T>() << size <= MODEST_BYTES { lent.clamp(FEWEST_OF_A_SIZE, 1024) } else { 1 }
    }

    fn take(&mut self, size: usize) -> Vec<T> {
        self.largest = self.largest.max(size);
        if self.spares[size].is_empty() {
            self.stock(size, Self::batch(size, self.spares[size].capacity()));
        }
        self.spares[size].pop().unwrap_or_default()
    }
}

thread_local! {
    static SHELVES: RefCell<Vec<(TypeId, Box<dyn AnyShelf>)>> = const { RefCell::new(Vec::new()) };
}

/// Stocks this thread's shelves ahead of need. It is for the moments at which a step may allocate.
pub(crate) fn top_up() {
    _ = SHELVES.try_with(|shelves| shelves.borrow_mut().iter_mut().for_each(|(_, shelf)| shelf.top_up()));
}

/// Nothing while the thread is shutting down.
fn with_shelf<T: 'static, R>(visit: impl FnOnce(&mut Shelf<T>) -> R) -> Option<R> {
    let found = SHELVES.try_with(|shelves| {
        let mut shelves = shelves.borrow_mut();
        let place = shelves.iter().position(|(kind, _)| *kind == TypeId::of::<T>()).unwrap_or_else(|| {
            shelves.push((
                TypeId::of::<T>(),
                Box::new(Shelf::<T> { spares: std::array::from_fn(|_| Vec::new()), largest: 0 }),
            ));
            shelves.len() - 1
        });
        (&mut *shelves[place].1 as &mut dyn Any).downcast_mut().map(visit)
    });
    found.ok().flatten()
}

#[derive(Debug, PartialEq)]
pub(crate) struct List<T: 'static>(Vec<T>);

impl<T> List<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// For a list that is so rarely filled that warm-up would miss it.
    pub fn stocked() -> Self {
        Self::stock(0);
        Self::new()
    }

    /// Makes sure of buffers for this many items, however they are shared out among lists.
    pub fn stock(items: usize) {
        let sizes = SMALLEST.ilog2()..=(items.max(SMALLEST) * 2).ilog2();
        with_shelf::<T, _>(|shelf| {
            sizes.for_each(|size| shelf.stock(size as usize, ((items * 2) >> size).max(FEWEST_OF_A_SIZE * 2)))
        });
    }

    pub fn reserve(&mut self, more: usize) {
        let wanted = self.0.len() + more;
        if wanted > self.0.capacity() {
            let size = wanted.max(SMALLEST).next_power_of_two().ilog2() as usize;
            let mut larger = Self(with_shelf(|shelf| shelf.take(size)).unwrap_or_default());
            larger.0.append(&mut self.0);
            *self = larger;
        }
    }

    pub fn push(&mut self, item: T) {
        self.reserve(1);
        self.0.push(item);
    }

    pub fn insert(&mut self, place: usize, item: T) {
        self.reserve(1);
        self.0.insert(place, item);
    }

    pub fn append(&mut self, other: &mut Self) {
        self.reserve(other.len());
        self.0.append(&mut other.0);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn drop_first(&mut self, count: usize) {
        self.0.drain(..count.min(self.0.len()));
    }

    pub fn retain(&mut self, keeps: impl FnMut(&T) -> bool) {
        self.0.retain(keeps);
    }

    /// Takes out the first item that is equal to this one, and keeps the order of the rest.
    pub fn remove_item(&mut self, item: &T)
    where
        T: PartialEq,
    {
        if let Some(place) = self.0.iter().position(|known| known == item) {
            self.0.remove(place);
        }
    }

    pub fn dedup_by_key<K: PartialEq>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.0.dedup_by_key(|item| key(item));
    }

    pub fn sort_and_dedup(&mut self)
    where
        T: Ord,
    {
        self.0.sort_unstable();
        self.0.dedup();
    }

    pub fn extract_if(&mut self, leaves: impl FnMut(&mut T) -> bool) -> Self {
        self.0.extract_if(.., leaves).collect()
    }

    /// Lends the items as a heap, which must not outgrow them.
    pub fn as_heap(&mut self, work: impl FnOnce(&mut std::collections::BinaryHeap<T>))
    where
        T: Ord,
    {
        let mut heap = std::mem::take(&mut self.0).into();
        work(&mut heap);
        self.0 = heap.into_vec();
    }
}

impl<T> Drop for List<T> {
    fn drop(&mut self) {
        // The items go first, as they may hold lists themselves.
        self.0.clear();
        let buffer = std::mem::take(&mut self.0);
        if buffer.capacity() >= SMALLEST && size_of::<T>() > 0 {
            with_shelf(|shelf| {
                let spare = &mut shelf.spares[buffer.capacity().ilog2() as usize];
                // A buffer from another thread may find no place, and is freed.
                if spare.len() < spare.capacity() {
                    spare.push(buffer);
                }
            });
        }
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Clone for List<T> {
    fn clone(&self) -> Self {
        // A snapshot is dropped on any thread, so it borrows from no shelf.
        Self(self.0.clone())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Extend<T> for List<T> {
    fn extend<Items: IntoIterator<Item = T>>(&mut self, items: Items) {
        let items = items.into_iter();
        self.reserve(items.size_hint().0);
        items.for_each(|item| self.push(item));
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        let mut list = Self::new();
        list.extend(items);
        list
    }
}

impl<T, const N: usize> From<[T; N]> for List<T> {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

/// Holds the items in reverse.
pub(crate) struct IntoIter<T: 'static>(List<T>);

impl<T> Iterator for IntoIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.pop()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(mut self) -> IntoIter<T> {
        self.reverse();
        IntoIter(self)
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
