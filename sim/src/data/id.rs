//! Typed indices, so that one kind of thing is never looked up by another's number.

use serde::{Deserialize, Serialize};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// An index into one kind of [`Table`].
pub trait Id: Copy + crate::data::Sealed {
    /// The id of the item at this position.
    fn from_index(index: usize) -> Self;
    /// The item's position.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) u32);

        impl crate::data::Sealed for $name {}

        impl Id for $name {
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A part of an archetype, in the order of its design.
    PartId,
    /// A material that an archetype uses.
    MaterialId,
    /// A chunk of an archetype.
    ChunkId,
    /// A bond of an archetype.
    BondId,
    /// A convex stretch of a part, which collides as one shape while its chunks stay together.
    BlockId,
    /// Chunks that stay together at LOD1.
    ClusterId,
    /// A material of a model file.
    FinishId,
    /// A texture of a model file.
    ImageId,
    /// A storey of an archetype, from the ground up.
    StoreyId,
    /// A piece of one building: its chunks come first, in order, then fragments as they appear.
    PieceId,
}

impl From<ChunkId> for PieceId {
    fn from(chunk: ChunkId) -> Self {
        Self(chunk.0)
    }
}

/// A run of consecutive ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Span<I> {
    first: u32,
    end: u32,
    kind: PhantomData<I>,
}

impl<I: Id> Span<I> {
    pub const EMPTY: Self = Self { first: 0, end: 0, kind: PhantomData };

    pub fn new(first: usize, end: usize) -> Self {
        Self { first: first as u32, end: end as u32, kind: PhantomData }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.first as usize..self.end as usize
    }

    pub fn iter(self) -> impl Iterator<Item = I> {
        self.range().map(I::from_index)
    }

    pub fn first(self) -> I {
        I::from_index(self.first as usize)
    }

    pub fn len(self) -> usize {
        self.range().len()
    }
}

/// A list that is indexed by its own id type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Table<I, T> {
    items: Vec<T>,
    #[serde(skip)]
    kind: PhantomData<fn(I)>,
}

impl<I: Id, T> Table<I, T> {
    /// Every id, in order.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    /// Every item with its id.
    pub fn entries(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    /// The item, or nothing for an id of another table.
    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    pub(crate) fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::from_index(self.items.len() - 1)
    }

    pub(crate) fn filled(len: usize, item: T) -> Self
    where
        T: Clone,
    {
        std::iter::repeat_n(item, len).collect()
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), kind: PhantomData }
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self { items: items.into_iter().collect(), kind: PhantomData }
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<I, T> DerefMut for Table<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

slotmap::new_key_type! {
    /// A spawned building. After a despawn it names nothing, and is harmless.
    pub struct BuildingId;

    /// Loose pieces that move as one body.
    pub(crate) struct IslandId;
}
