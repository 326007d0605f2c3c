//! The ids. Each is its own type, so that C's compiler tells them apart.

use slotmap::{DefaultKey, Key, KeyData};
use topple_sim::BuildingId;
use topple_sim::draw::{BatchId, MaterialKey, ModelId};
use topple_sim::host::{BodyId, ColliderId};
use topple_sim::net::ClientId;

/// A world, with its buildings, their debris and the host's bodies.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpWorldId {
    pub bits: u64,
}

/// A kind of building: a baked archetype with its tuning.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpBlueprintId {
    pub bits: u64,
}

/// A whole export.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpSceneId {
    pub bits: u64,
}

/// A building of one world.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpBuildingId {
    pub bits: u64,
}

/// The copy of one of the host's bodies.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpBodyId {
    pub bits: u64,
}

/// A collider for the host to copy.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpColliderId {
    pub bits: u64,
}

/// A material to draw with.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpMaterialId {
    pub bits: u64,
}

/// Some meshes to draw.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpModelId {
    pub bits: u64,
}

/// A model in the world.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpBatchId {
    pub bits: u64,
}

/// A client of a server.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpClientId {
    pub bits: u64,
}

macro_rules! keys {
    ($($id:ty => $key:ty,)*) => {$(
        impl $id {
            pub(crate) fn key(self) -> $key {
                KeyData::from_ffi(self.bits).into()
            }
        }

        impl From<$key> for $id {
            fn from(key: $key) -> Self {
                Self { bits: key.data().as_ffi() }
            }
        }
    )*};
}

keys! {
    tpWorldId => DefaultKey,
    tpBlueprintId => DefaultKey,
    tpSceneId => DefaultKey,
    tpBuildingId => BuildingId,
    tpBodyId => BodyId,
    tpColliderId => ColliderId,
    tpMaterialId => MaterialKey,
    tpModelId => ModelId,
    tpBatchId => BatchId,
    tpClientId => ClientId,
}
