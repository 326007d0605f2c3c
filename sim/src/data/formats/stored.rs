//! Pairs each live type of a recording with the frozen type that stores it, field by field.
//!
//! A field or a variant that a live type gains fails to compile here, until it is given a default or a new version.

use super::{v1, v2};
use crate::data::Name;
use crate::data::event::{Event, Instigator};
use crate::data::flight::Flight;
use crate::data::geometry::Solid;
use crate::data::id::{BondId, BuildingId, ChunkId, MaterialId, PartId, PieceId, StoreyId};
use crate::data::math::{Quat, Vec3};
use crate::data::report::{Counters, Timings};
use crate::data::state::{DebrisState, Lod, Overload, Pool, Trigger};
use rapier3d::prelude::RigidBodyHandle;
use slotmap::{Key, KeyData};
use std::sync::Arc;
use std::time::Duration;

pub(crate) trait Stored {
    type Frozen;

    fn freeze(&self) -> Self::Frozen;
    fn thaw(frozen: Self::Frozen) -> Self;
}

/// Implements [`Stored`] for a struct, an enum or a newtype, from the names that it shares with its frozen type.
macro_rules! stored {
    (struct $live:ident => $frozen:ty { $($field:ident),* } $(unstored { $($unstored:ident),* })?) => {
        impl $crate::data::formats::stored::Stored for $live {
            type Frozen = $frozen;

            fn freeze(&self) -> $frozen {
                let Self { $($field,)* $($($unstored: _,)*)? } = self;
                Self::Frozen { $($field: $crate::data::formats::stored::Stored::freeze($field)),* }
            }

            fn thaw(frozen: $frozen) -> Self {
                Self {
                    $($field: $crate::data::formats::stored::Stored::thaw(frozen.$field),)*
                    $($($unstored: Default::default(),)*)?
                }
            }
        }
    };
    (enum $live:ident => $frozen:ty { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)? }) => {
        impl $crate::data::formats::stored::Stored for $live {
            type Frozen = $frozen;

            fn freeze(&self) -> $frozen {
                type Frozen = $frozen;
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => Frozen::$variant
                        $(($($crate::data::formats::stored::Stored::freeze($item)),*))?
                        $({ $($field: $crate::data::formats::stored::Stored::freeze($field)),* })?,)*
                }
            }

            fn thaw(frozen: $frozen) -> Self {
                type Frozen = $frozen;
                match frozen {
                    $(Frozen::$variant $(($($item),*))? $({ $($field),* })? => Self::$variant
                        $(($($crate::data::formats::stored::Stored::thaw($item)),*))?
                        $({ $($field: $crate::data::formats::stored::Stored::thaw($field)),* })?,)*
                }
            }
        }
    };
    (newtype $($live:ident),* => $frozen:ty) => {$(
        stored!($live => $frozen, |live| live.0, $live);
    )*};
    (itself $($live:ty),*) => {$(
        stored!($live => $live, |live| *live, |frozen| frozen);
    )*};
    ($live:ty => $frozen:ty, $freeze:expr, $thaw:expr) => {
        impl $crate::data::formats::stored::Stored for $live {
            type Frozen = $frozen;

            fn freeze(&self) -> $frozen {
                let freeze: fn(&Self) -> $frozen = $freeze;
                freeze(self)
            }

            fn thaw(frozen: $frozen) -> Self {
                let thaw: fn($frozen) -> Self = $thaw;
                thaw(frozen)
            }
        }
    };
}
pub(crate) use stored;

impl<T: Stored> Stored for Vec<T> {
    type Frozen = Vec<T::Frozen>;

    fn freeze(&self) -> Self::Frozen {
        self.iter().map(T::freeze).collect()
    }

    fn thaw(frozen: Self::Frozen) -> Self {
        frozen.into_iter().map(T::thaw).collect()
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    type Frozen = [T::Frozen; N];

    fn freeze(&self) -> Self::Frozen {
        self.each_ref().map(T::freeze)
    }

    fn thaw(frozen: Self::Frozen) -> Self {
        frozen.map(T::thaw)
    }
}

impl<T: Stored> Stored for Option<T> {
    type Frozen = Option<T::Frozen>;

    fn freeze(&self) -> Self::Frozen {
        self.as_ref().map(T::freeze)
    }

    fn thaw(frozen: Self::Frozen) -> Self {
        frozen.map(T::thaw)
    }
}

impl<T: Stored> Stored for Arc<T> {
    type Frozen = T::Frozen;

    fn freeze(&self) -> Self::Frozen {
        T::freeze(self)
    }

    fn thaw(frozen: Self::Frozen) -> Self {
        Self::new(T::thaw(frozen))
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    type Frozen = (A::Frozen, B::Frozen);

    fn freeze(&self) -> Self::Frozen {
        (self.0.freeze(), self.1.freeze())
    }

    fn thaw((first, second): Self::Frozen) -> Self {
        (A::thaw(first), B::thaw(second))
    }
}

stored!(itself bool, u32, u64, f32, f64, Duration);
stored!(newtype BondId, ChunkId, MaterialId, PartId, PieceId, StoreyId => u32);
stored!(newtype Instigator => u64);
stored!(newtype Timings => [Duration; 6]);
stored!(Vec3 => [f32; 3], Vec3::to_array, Vec3::from_array);
stored!(Quat => [f32; 4], |turn| turn.to_array(), Quat::from_array);
stored!(Name => String, |name| name.as_str().to_owned(), Name::from);
stored!(Arc<Solid> => v1::Solid, |solid| v1::Solid::from(&**solid), |solid| Arc::new(solid.into()));
// A building's number means something only beside the others of its file, and a body's handle means nothing there.
stored!(BuildingId => u64, |id| id.data().as_ffi(), |number| KeyData::from_ffi(number).into());
stored!(RigidBodyHandle => (), |_| (), |()| RigidBodyHandle::invalid());

stored!(enum Pool => v2::Pool { Small, Large, Glass });
stored!(enum Lod => v2::Lod { Full, Coarse, Far });
stored!(enum Overload => v2::Overload { Compression, Tension, Shear });
stored!(enum DebrisState => v2::DebrisState { Moving, Asleep, Dropping, Frozen, Disabled, Proxy, Merged, Scripted, Cosmetic, Gpu });
stored!(enum Trigger => v2::Trigger {
    Broke, Calm, Spinning, OutOfChecks, EngineSleep, BarelyMoved, PoolFull, FarAway, Ordered, Timer, ProxyExpired,
    Touched, Struck, SupportLost, Recorded,
});
stored!(enum Event => v2::Event {
    Hit { building, material, at, joules, broke, by },
    Shattered { building, piece, material, at, volume, first, fragments },
    Dust { building, material, at, volume, velocity },
    Impact { building, material, at, mass, joules },
    Debris { building, piece, state, trigger, by },
    Evicted { building, piece, pool },
    Loosened { building, material, at, mass, pieces },
    StoreyGroans { building, storey, at, seconds, sags },
    Overloaded { building, bond, at, kind, stress },
    StoreyFailed { building, storey, by },
    PartLost { building, part, at, by },
    Collapsed { building, by },
    Reset { building },
    Felled { building },
    LodChanged { building, lod },
    Resisted { body, at, impulse },
    Yielded { building, bond, at },
    Parted { building, bond, at },
});
stored!(struct Counters => v2::Counters {
    pools, moving, asleep, dropping, scripted, frozen, disabled, proxies, merged, piles, evictions, settled_early,
    projectiles, other_bodies, waiting, lods, bonds_broken, dust_volume
} unstored { moving_colliders, contact_pairs, cosmetic, cosmetic_moving, gpu_pieces, gpu_overflows, gpu_time });
stored!(Flight => v2::Flight, |flight| {
    let motion = (flight.linear.to_array(), flight.angular.to_array(), flight.fall);
    ((flight.centre, flight.rotation).freeze(), (!flight.is_at_rest()).then_some(motion))
}, |(place, motion)| {
    let ((centre, rotation), (linear, angular, fall)) = (Stored::thaw(place), motion.unwrap_or_default());
    Flight { centre, rotation, linear: linear.into(), angular: angular.into(), fall }
});
