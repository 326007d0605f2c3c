//! One number for the whole state of a run.

use crate::data::formats::stored::stored;
use crate::data::id::Id;
use crate::data::math::Pose;
use crate::data::motion::Motion;
use crate::rules::building::Buildings;
use crate::rules::building::state::Holder;
use crate::runtime::debris::Debris;
use crate::runtime::hits::projectiles::Projectiles;
use xxhash_rust::xxh3::xxh3_64;

/// Covers every piece's state, pose and velocity, every bond's health and every projectile, and no
/// rapier handle. Of cosmetic debris it covers only the hand-over.
/// It prints as sixteen hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateHash(u64);

stored!(newtype StateHash => u64);

impl From<StateHash> for u64 {
    fn from(hash: StateHash) -> Self {
        hash.0
    }
}

impl std::fmt::Display for StateHash {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// The bytes to hash. One call for all of them is several times quicker than one for each number.
struct Hasher(Vec<u8>);

impl Hasher {
    fn number(&mut self, number: u64) {
        self.0.extend_from_slice(&number.to_le_bytes());
    }

    fn floats(&mut self, floats: &[f32]) {
        // Adding zero makes -0.0 and 0.0 the same.
        floats.iter().for_each(|float| self.0.extend_from_slice(&(float + 0.0).to_le_bytes()));
    }

    fn placed(&mut self, pose: &Pose, motion: &Motion) {
        self.floats(&pose.rotation.to_array());
        [pose.translation, motion.linear, motion.angular].iter().for_each(|vector| self.floats(&vector.to_array()));
    }
}

/// Only what differs from the archetype is hashed, so an untouched building costs nothing.
pub fn of(debris: &Debris, buildings: &Buildings, projectiles: &Projectiles) -> StateHash {
    let mut hasher = Hasher(Vec::new());
    for instance in buildings.values() {
        hasher.number(instance.archetype.base().checksum());
        hasher.floats(&[instance.archetype.scale()]);
        hasher.placed(&instance.pose, &Motion::default());
        for (piece, slot) in instance.state.pieces.entries() {
            if slot.holder == Holder::Standing && slot.health == 1.0 {
                continue;
            }
            hasher.number(piece.index() as u64);
            hasher.floats(&[slot.health]);
            match slot.holder {
                Holder::Standing => hasher.number(u64::from(slot.anchored)),
                // Whether cosmetic debris is cleared away depends on where it went.
                Holder::Dust | Holder::Cosmetic(_) => hasher.number(2),
                Holder::Split => hasher.number(3),
                Holder::Carried => hasher.number(u64::MAX - instance.chunk_of(piece).index() as u64),
                Holder::Island(island) => {
                    let island = &debris.islands[island];
                    hasher.number(4 + island.state as u64);
                    hasher.number(island.pieces[0].index() as u64);
                    // The first piece speaks for the pose and velocity of all.
                    if island.pieces[0] == piece {
                        hasher.placed(&island.pose, &island.motion);
                    }
                }
            }
        }
        for (bond, &health) in instance.state.bonds.entries().filter(|(_, health)| **health != 1.0) {
            hasher.number(bond.index() as u64);
            hasher.floats(&[health]);
        }
        if instance.state.cosmetics.digest != 0 {
            hasher.number(instance.state.cosmetics.digest);
        }
        instance.state.yielded.iter().for_each(|bond| hasher.number(bond.index() as u64));
    }
    projectiles.iter().for_each(|ball| hasher.placed(&ball.pose, &ball.motion));
    StateHash(xxh3_64(&hasher.0))
}
