//! Anchors chunks to the ground, then applies the strokes in order.

use crate::data::Name;
use crate::data::archetype::{Baked, BakedMaterial, Bond, Chunk, Seam};
use crate::data::design::{Brush, Building, Field, Invalid, MaterialLibrary, Stroke};
use crate::data::geometry::Cover;
use crate::data::id::{ChunkId, MaterialId, PartId, Table};
use crate::data::math::{Aabb, Pose, Vec3, cube_root, grown};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::Bvh;
use std::sync::Arc;

/// Decides which chunks a stroke takes.
pub(super) struct StrokeFilter<'a> {
    pub stroke: &'a Stroke,
    part: Option<PartId>,
    pub building_from_stroke: Pose,
}

impl<'a> StrokeFilter<'a> {
    pub fn of(stroke: &'a Stroke, baked: &Baked) -> Self {
        Self { stroke, part: baked.part_of(stroke), building_from_stroke: baked.building_from_stroke(stroke) }
    }

    pub fn is_for(&self, part: PartId) -> bool {
        self.part.is_none_or(|own| own == part)
    }

    pub fn reaches(&self, point: Vec3) -> bool {
        self.stroke.reaches(self.building_from_stroke.inverse_transform_point(point))
    }

    fn bounds(&self) -> Option<Aabb> {
        self.stroke.bounds().map(|bounds| bounds.transform_by(&self.building_from_stroke))
    }

    pub fn meets(&self, other: &Aabb) -> bool {
        self.bounds().is_none_or(|bounds| bounds.intersects(other))
    }

    pub fn takes(&self, part: PartId, centre: Vec3, color: impl FnOnce() -> [u8; 3]) -> bool {
        self.is_for(part) && self.reaches(centre) && (self.stroke.color.is_none() || self.stroke.takes_color(color()))
    }

    /// Returns whether the stroke's path passes between a bond's chunks, seen through their wall.
    fn crosses(&self, bond: &Bond, baked: &Baked) -> bool {
        let chunks = bond.chunks.map(|chunk| &baked.chunks[chunk]);
        let through = baked.blocks[chunks[0].block].texture.origin.turn * Vec3::Z;
        let parts = |[from, to]: [Vec3; 2], points: [Vec3; 2]| {
            let [first, second] = points.map(|point| (to - from).cross(point - from).dot(through) > 0.0);
            first != second
        };
        let (centres, depth) = (chunks.map(|chunk| chunk.solid.centre), self.stroke.sphere().map_or(0.0, |own| own.1));
        let mut segments =
            self.stroke.segments().map(|ends| ends.map(|end| self.building_from_stroke.transform_point(end)));
        chunks.iter().all(|chunk| self.is_for(chunk.part))
            && segments.any(|ends| {
                (bond.centre - ends[0]).dot(through).abs() <= depth && parts(ends, centres) && parts(centres, ends)
            })
    }

    fn chunks(&self, baked: &Baked, tree: &Bvh, margin: f32) -> Vec<ChunkId> {
        let mut near: Vec<ChunkId> = match self.bounds() {
            Some(bounds) => tree.intersect_aabb(&grown(bounds, margin)).map(ChunkId).collect(),
            None => baked.chunks.ids().collect(),
        };
        near.retain(|&id| {
            let chunk = &baked.chunks[id];
            self.takes(chunk.part, chunk.solid.centre, || baked.unpainted_color(chunk))
        });
        near
    }
}

/// A stroke of rough edges, with its index in the design.
pub(super) struct Roughening<'a> {
    pub index: usize,
    pub filter: StrokeFilter<'a>,
    pub depth: f32,
}

/// Returns the strokes that roughen.
pub fn apply<'a>(
    building: &'a Building,
    library: &MaterialLibrary,
    baked: &mut Baked,
    tree: &Bvh,
    warnings: &mut Vec<Invalid>,
) -> Result<Vec<Roughening<'a>>, Invalid> {
    if building.anchor_ground {
        for chunk in baked.chunks.iter_mut() {
            let bounds = chunk.solid.hull.bounds();
            let gap = building.bond_gap.min(0.05 * cube_root(chunk.solid.volume));
            chunk.anchor = bounds.mins.y <= gap && bounds.maxs.y >= -gap;
        }
    }

    let mut painted: Table<ChunkId, (MaterialId, f32)> =
        baked.chunks.iter().map(|chunk| (chunk.material, 1.0)).collect();
    let mut roughenings = Vec::new();
    for (index, stroke) in building.paint.iter().enumerate() {
        let field = Field::root().get("paint").item(index);
        let material = match &stroke.brush {
            Brush::Material { name } => Some(material_named(name, library, baked, &field)?),
            _ => None,
        };
        let filter = StrokeFilter::of(stroke, baked);
        let mut taken = filter.chunks(baked, tree, building.bond_gap);
        // The fracture brushes take what they touch, wherever its centre is.
        let goes_by_touch = !matches!(stroke.brush, Brush::Finer { .. }) && stroke.brush.cuts()
            || matches!(stroke.brush, Brush::Rough { .. });
        let touches = |chunk: &Chunk| filter.is_for(chunk.part) && filter.meets(&chunk.solid.hull.bounds());
        let is_voxels = |chunk: &Chunk| baked.parts[chunk.part].is_voxels;
        if taken.is_empty() && !(goes_by_touch && baked.chunks.iter().any(touches)) {
            warnings.push(field.invalid("this stroke does nothing: no chunk has its centre in the region"));
        } else if !stroke.brush.works_on_voxels() && baked.chunks.iter().filter(|own| touches(own)).all(is_voxels) {
            warnings.push(field.invalid("this stroke does nothing: it touches only voxels, which keep to their grid"));
        } else if let Brush::Rough { depth } = stroke.brush {
            roughenings.push(Roughening { index, filter, depth });
            continue;
        }
        match stroke.brush {
            Brush::Together => {
                taken.sort_unstable();
                mark_bonds(baked, Seam::Fused, |bond, _| {
                    bond.chunks.iter().all(|own| taken.binary_search(own).is_ok())
                });
            }
            Brush::Seam => mark_bonds(baked, Seam::Drawn, |bond, baked| filter.crosses(bond, baked)),
            _ => {}
        }
        for id in taken {
            let (chunk, (painted_material, strength)) = (&mut baked.chunks[id], &mut painted[id]);
            match stroke.brush {
                Brush::Anchor => chunk.anchor = true,
                Brush::EraseAnchor => chunk.anchor = false,
                Brush::Support { value } => chunk.support = Some(value),
                Brush::Material { .. } => *painted_material = material.unwrap_or(*painted_material),
                Brush::Strength { factor } => *strength = factor,
                Brush::Unbreakable => *strength = BakedMaterial::UNBREAKABLE,
                _ => {}
            }
        }
    }
    give_materials(baked, &painted);
    Ok(roughenings)
}

fn mark_bonds(baked: &mut Baked, seam: Seam, is_marked: impl Fn(&Bond, &Baked) -> bool) {
    for id in baked.bonds.ids().take(baked.bonds.len() - baked.pivots.len()) {
        if is_marked(&baked.bonds[id], baked) {
            baked.bonds[id].seam = seam;
        }
    }
}

fn material_named(
    name: &Name,
    library: &MaterialLibrary,
    baked: &mut Baked,
    field: &Field,
) -> Result<MaterialId, Invalid> {
    let unknown = || Invalid::unknown(field.get("brush").get("name").path, "material", name, library.names());
    let (name, material) = library.entry(name).ok_or_else(unknown)?;
    Ok(baked.material_id(BakedMaterial::new(name.clone(), material.look)))
}

/// Gives the chunks their painted materials. Each painted strength becomes a material of its own, so that the run has
/// only one thing to look up.
fn give_materials(baked: &mut Baked, painted: &Table<ChunkId, (MaterialId, f32)>) {
    for (id, &(painted_material, strength)) in painted.entries() {
        if (painted_material, strength) != (baked.chunks[id].material, 1.0) {
            baked.chunks[id].material =
                baked.material_id(BakedMaterial { strength, ..baked.materials[painted_material].clone() });
        }
    }
    // A chunk that has become glass no longer hides its neighbours' faces.
    let opacity = |chunk: &Chunk| baked.materials[chunk.material].look.opacity;
    let opacities: Table<ChunkId, f32> = baked.chunks.iter().map(opacity).collect();
    for id in baked.chunks.ids() {
        for face in baked.chunks[id].solid.hull.faces_mut() {
            face.covered_by.take_if(|other| opacities[*other] != opacities[id]);
        }
        let is_clearer = |other: ChunkId| opacities[other] < opacities[id];
        for skin in baked.chunks[id].solid.skin.iter_mut().filter(|skin| skin.covering().any(is_clearer)) {
            let covers = Arc::make_mut(skin).covers_mut();
            covers
                .filter(|cover| matches!(**cover, Cover::Chunk(other) if is_clearer(other)))
                .for_each(|cover| *cover = Cover::None);
        }
    }
}
