//! One piece as the shaders read it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::Piece;
use crate::color::unit;

/// `Pose` in `poses.wgsl`. All zeros is a hidden piece.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct GpuPose {
    pub translation: Vec3,
    pub scale: f32,
    pub rotation: [f32; 4],
    pub tint: [u8; 4],
    pub damage: f32,
    pub is_moving: u32,
    /// One more than the index of its driven pose, or zero.
    pub driver: u32,
}

/// A driven piece is taken to be within this many metres of its own translation.
const DRIVEN_REACH: f32 = 1000.0;

impl GpuPose {
    /// Returns how far its translation may be from the one that is drawn.
    pub fn uncertainty(&self) -> f32 {
        if self.driver == 0 { 0.0 } else { DRIVEN_REACH }
    }
}

impl From<&Piece> for GpuPose {
    fn from(piece: &Piece) -> Self {
        let placed = piece.translation.is_finite() && piece.scale.is_finite() && piece.scale > 0.0;
        match (piece.visible && placed).then(|| Vec4::from(piece.rotation).try_normalize()).flatten() {
            Some(rotation) => Self {
                translation: piece.translation,
                scale: piece.scale,
                rotation: rotation.to_array(),
                tint: piece.tint.color.with_alpha(piece.tint.strength),
                damage: unit(piece.damage),
                is_moving: piece.is_moving.into(),
                driver: piece.driver.map_or(0, |index| index.saturating_add(1)),
            },
            None => Self::zeroed(),
        }
    }
}
