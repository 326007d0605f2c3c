//! Draws the cuts between chunks as jagged.
//!
//! The plane of a wall is divided into triangles, and their corners are shifted at random. Every face is split along
//! those triangles and moves with them. So neighbours still fit exactly, and the wall's own faces stay flat. A model's
//! surface must not move, so it is shared out anew among the chunks.

mod lattice;
mod surface;

use super::paint::Roughening;
use crate::data::archetype::{Baked, Block};
use crate::data::design::{Field, Invalid};
use crate::data::geometry::{Coat, Corner, Cover, Facet, Skin, Solid};
use crate::data::id::{ChunkId, Id};
use crate::data::limits::MAX_MODEL_TRIANGLES;
use crate::data::math::{Pose, Vec3, turn_degrees};
use lattice::Lattice;
use std::collections::BTreeSet;
use std::sync::Arc;
use surface::Cells;

/// A block that is thicker than this, in metres, is no wall. A stroke on its side or its top shifts the plane of that.
const SOLID_METRES: f32 = 1.0;

/// The new skin of a chunk, which it gets only if that differs from the old.
#[derive(Default)]
struct NewSkin {
    skin: Skin,
    has_changed: bool,
}

impl NewSkin {
    /// Adds a flat polygon that moves with the lattice.
    fn add_moved(&mut self, lattice: &Lattice, (coat, cover): (Coat, Cover), normal: Vec3, corners: &[Vec3]) {
        for (corners, has_moved) in lattice.moved(corners) {
            self.has_changed |= has_moved;
            let area: Vec3 = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum();
            let normal = if coat == Coat::Interior { area.normalize_or(normal) } else { normal };
            self.skin.add(coat, cover, corners.into_iter().map(|corner| Corner::plain(corner, normal)));
        }
    }
}

/// Returns the polygons of a solid's skin, each with what hides it.
fn patches(solid: &Solid) -> Vec<(Facet, Cover)> {
    let Some(mut skin) = solid.skin.as_deref().cloned() else { return Vec::new() };
    let covers: Vec<Cover> = skin.covers_mut().map(|cover| *cover).collect();
    skin.facets(&[]).zip(covers).collect()
}

/// Gives new skins to some solids of one block, and returns whether any of them changed.
fn roughen(lattice: &Lattice, solids: Vec<&mut Solid>) -> bool {
    let mut skins: Vec<NewSkin> = solids.iter().map(|_| NewSkin::default()).collect();
    let cells = Cells::new(lattice, solids.iter().map(|solid| &solid.hull));
    for (place, solid) in solids.iter().enumerate() {
        let is_drawn = |index: u16| solid.skin.as_ref().is_none_or(|skin| skin.hull_faces.contains(&index));
        for (index, face) in (0..).zip(solid.hull.faces()).filter(|&(index, _)| is_drawn(index)) {
            let coat = if face.cut { Coat::Interior } else { Coat::Outer };
            let corners: Vec<Vec3> = solid.hull.corners(face).collect();
            skins[place].add_moved(lattice, (coat, Cover::Face(index)), face.normal, &corners);
        }
        let neighbours = if lattice.is_of_a_model { cells.around(place) } else { Vec::new() };
        for (facet, cover) in patches(solid) {
            if facet.coat == Coat::Interior || !lattice.is_of_a_model {
                let corners: Vec<Vec3> = facet.corners.iter().map(|corner| corner.position).collect();
                skins[place].add_moved(lattice, (facet.coat, cover), facet.corners[0].normal, &corners);
                continue;
            }
            for (owner, corners) in cells.share_out(&facet.corners, place, &neighbours) {
                skins[owner].skin.add(facet.coat, cover, corners);
                if owner != place {
                    skins[owner].has_changed = true;
                    skins[place].has_changed = true;
                }
            }
        }
    }
    let has_changed = skins.iter().any(|new| new.has_changed);
    for (solid, NewSkin { mut skin, .. }) in solids.into_iter().zip(skins).filter(|(_, new)| new.has_changed) {
        skin.color = solid.skin.as_ref().and_then(|old| old.color);
        solid.skin = Some(Arc::new(skin.shrunk()));
    }
    has_changed
}

/// Voxels keep to their grid.
pub fn apply(baked: &mut Baked, strokes: &[Roughening], warnings: &mut Vec<Invalid>) -> Result<(), Invalid> {
    let (mut triangles, mut used) = (0.0, BTreeSet::new());
    for Block { solid, chunks, texture, .. } in baked.blocks.iter() {
        let Some(solid) = solid else { continue };
        let part = baked.chunks[chunks.first()].part;
        let is_on_it = |Roughening { filter, .. }: &&Roughening| {
            filter.is_for(part)
                && !baked.parts[part].is_voxels
                && filter.meets(&solid.hull.bounds())
                && chunks.iter().any(|id| filter.stroke.takes_color(baked.unpainted_color(&baked.chunks[id])))
        };
        let own: Vec<&Roughening> = strokes.iter().filter(is_on_it).collect();
        let pose = texture.building_from_texture();
        let Some(front) = Lattice::new(solid, pose, &own) else { continue };
        // Each lattice leaves the faces of the others alone, since those are its edges. A fill would need too many.
        let is_drawn_on_a_solid =
            |stroke: &&Roughening| front.thickness() > SOLID_METRES && stroke.filter.stroke.sphere().is_some();
        let drawn: Vec<&Roughening> = own.iter().copied().filter(is_drawn_on_a_solid).collect();
        let turned = |axis| Pose::from_parts(pose.translation, pose.rotation * turn_degrees(axis, 90.0));
        let others = [Vec3::X, Vec3::Y].map(|axis| Lattice::new(solid, turned(axis), &drawn));

        for lattice in [&front].into_iter().chain(others.iter().flatten()) {
            let solids =
                baked.chunks.iter_mut().skip(chunks.first().index()).take(chunks.len()).map(|own| &mut own.solid);
            let near: Vec<&mut Solid> = solids.filter(|solid| lattice.may_move(&solid.hull)).collect();
            triangles += near.iter().map(|solid| lattice.triangles_on(&solid.hull)).sum::<f32>();
            if triangles > MAX_MODEL_TRIANGLES as f32 {
                let cause = format!("its rough edges take more than {MAX_MODEL_TRIANGLES} triangles; make them deeper");
                return Err(Field::root().get("paint").invalid(cause));
            }
            if roughen(lattice, near) {
                used.extend(lattice.strokes.iter().map(|stroke| stroke.index));
            }
            let is_near = |chunk: &ChunkId, solid: &Solid| {
                chunks.range().contains(&chunk.index()) && lattice.may_move(&solid.hull)
            };
            let damaged = baked.appearance.damaged.iter_mut().filter(|(chunk, solid)| is_near(chunk, solid));
            roughen(lattice, damaged.map(|(_, solid)| solid).collect());
        }
    }
    for stroke in strokes.iter().filter(|stroke| !used.contains(&stroke.index)) {
        let cause =
            "this stroke does nothing: it reaches no cut that is clear of its wall's edges; make it shallower or wider";
        warnings.push(Field::root().get("paint").item(stroke.index).invalid(cause));
    }
    Ok(())
}
