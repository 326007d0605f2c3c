//! Cracks an island by how suddenly it was stopped: coarse seams part first, then fine ones, then the rest.

use super::seams;
use crate::data::archetype::Seam;
use crate::data::design::Physical;
use crate::data::id::{ChunkId, PieceId};
use crate::data::math::{Pose, Vec3, squared};
use crate::data::motion::Motion;
use crate::data::state::Lod;
use crate::rules::building::Instance;
use crate::rules::commands::{FractureBatch, FractureCommand};
use crate::rules::yielding;

/// A jolt is half as strong this far from the surface that was hit, in metres.
const CRUSH_DEPTH: f32 = 2.5;
/// In a larger island it is this share of the radius: more mass is behind every bond.
const CRUSH_SHARE: f32 = 0.45;
/// Jolts of more than this share of what breaks a bond add up.
const WEARS_FROM: f32 = 0.4;
/// A bond with some ductility only yields to a jolt, up to this many times the damage that breaks it.
const TEARS_FROM: f32 = 4.0;
/// The change of speed that shatters a chunk, and a pane, in multiples of the break speed.
const SHATTERS_CHUNK: f32 = 1.25;
const SHATTERS_PANE: f32 = 0.6;

/// The change of speed that parts a bond. Larger pieces have more momentum behind less crack.
fn parting_speed(material: &Physical, seam: Seam) -> f32 {
    let share = match seam {
        Seam::Drawn => 0.22,
        Seam::Coarse => 0.33,
        Seam::Fine => 1.0,
        Seam::None => 2.2,
        Seam::Fused => f32::INFINITY,
    };
    material.break_speed * share * (material.bond_strength * material.falling_bond_strength).sqrt()
}

/// Its vectors are in the world's space.
pub struct Landing<'a> {
    /// The island's pieces, its pose and its radius.
    pub pieces: &'a [PieceId],
    pub pose: Pose,
    pub radius: f32,
    /// Bodies are few or the building is far away, so only coarse seams may part.
    pub is_coarse: bool,
    /// How the island's velocity changed.
    pub change: Motion,
    /// The point and the normal of the hardest contact.
    pub at: Vec3,
    pub normal: Vec3,
}

impl Landing<'_> {
    pub fn fracture(&self, instance: &Instance, batch: &mut FractureBatch) {
        let Instance { archetype, state, tuned, .. } = instance;
        let least = |material| {
            parting_speed(material, Seam::Coarse).min(material.break_speed * SHATTERS_PANE) * WEARS_FROM.sqrt()
        };
        if tuned.materials.iter().all(|material| self.change.top_speed(self.radius) < least(material)) {
            return;
        }

        let finest = if self.is_coarse { Seam::Coarse } else { Seam::None };

        let felt_at = |point: Vec3| {
            let point = self.pose.transform_point(point);
            self.change.at(point).length()
                / (1.0 + squared((point - self.at).dot(self.normal) / CRUSH_DEPTH.max(self.radius * CRUSH_SHARE)))
        };
        let material = |chunk: ChunkId| &tuned.materials[archetype.chunks()[chunk].material];
        let chunks =
            self.pieces.iter().map(|piece| ChunkId(piece.0)).filter(|&chunk| archetype.chunks().get(chunk).is_some());
        for chunk in chunks {
            let baked = &archetype.chunks()[chunk];
            let shatters = if baked.is_pane() { SHATTERS_PANE } else { SHATTERS_CHUNK };
            // Voxels need no bodies, so a clump breaks up however few are free.
            let can_shatter = baked.is_pane()
                || (!self.is_coarse && !archetype.fragments(baked).is_empty())
                || (instance.lod == Lod::Full && instance.is_clump(chunk));
            let is_hard = || felt_at(baked.solid.centre) >= material(chunk).break_speed * shatters;
            if can_shatter && is_hard() && !seams::is_kept_whole(instance, chunk) {
                batch.push(FractureCommand::Shatter { chunk, at: self.pose.inverse_transform_point(self.at) });
            }
            for link in archetype.graph.links(chunk).iter().filter(|link| link.other > chunk) {
                let bond = &archetype.bonds()[link.bond];
                if bond.seam < finest || !state.holds(link.bond) {
                    continue;
                }
                let parts_at =
                    parting_speed(material(chunk), bond.seam).min(parting_speed(material(link.other), bond.seam));
                let damage = (squared(felt_at(bond.centre) / parts_at) - WEARS_FROM) / (1.0 - WEARS_FROM);
                let yields = (state.bonds[link.bond]..TEARS_FROM).contains(&damage);
                if yields && yielding::ductility(instance, bond) > 0.0 {
                    batch.push(FractureCommand::YieldBond(link.bond));
                } else if damage > 0.0 {
                    batch.push(FractureCommand::DamageBond { bond: link.bond, damage });
                }
            }
        }
    }
}
