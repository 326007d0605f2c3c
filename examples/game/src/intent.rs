//! What a player tells the server. This is the game's own message, and travels beside Topple's packets.

use super::play::Controls;
use topple_sim::math::{Vec2, Vec3};

/// Both sides of a `renet` connection must have the same.
pub const GAME_PROTOCOL: u64 = 1;

/// Where a player is, and what they do there. A real game would not take their word for the place.
#[derive(Clone, Copy)]
pub struct Intent {
    pub at: Vec3,
    pub controls: Controls,
}

impl Intent {
    pub fn to_bytes(self) -> Vec<u8> {
        let (Vec3 { x, y, z }, Controls { look, shoots, charges, .. }) = (self.at, self.controls);
        [x, y, z, look.x, look.y, shoots.into(), charges.into()].map(f32::to_le_bytes).concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let numbers: [[u8; 4]; 7] = bytes.as_chunks().0.try_into().ok()?;
        let [x, y, z, left, up, shoots, charges] = numbers.map(f32::from_le_bytes);
        let (look, shoots, charges) = (Vec2::new(left, up), shoots > 0.0, charges > 0.0);
        Some(Self { at: Vec3::new(x, y, z), controls: Controls { look, shoots, charges, ..Controls::default() } })
    }
}
