//! Anchors chunks to the ground, then applies the strokes in order.

use crate::data::Name;
use crate::data::archetype::{Baked, BakedMaterial, Chunk};
use crate::data::design::{Brush, Building, Field, Invalid, MaterialLibrary, Stroke};
use crate::data::geometry::Cover;
use crate::data::id::{ChunkId, MaterialId, PartId, Table};
use crate::data::math::{Pose, Vec3, cube_root, grown};
use rapier3d::parry::partitioning::Bvh;
use std::sync::Arc;

/// Decides which chunks a stroke takes.
pub(super) struct StrokeFilter<'a> {
    stroke: &'a Stroke,
    part: Option<PartId>,
    building_from_stroke: Pose,
}

impl<'a> StrokeFilter<'a> {
    pub fn of(stroke: &'a Stroke, baked: &Baked) -> Self {
        let tied = stroke.part.as_ref().and_then(|name| baked.parts.entries().find(|(_, part)| part.name == *name));
        let building_from_stroke = tied.map_or(Pose::IDENTITY, |(_, part)| part.building_from_part());
        Self { stroke, part: tied.map(|(id, _)| id), building_from_stroke }
    }

    pub fn takes(&self, part: PartId, centre: Vec3, color: impl FnOnce() -> [u8; 3]) -> bool {
        let Stroke { region, color: wanted, .. } = self.stroke;
        self.part.is_none_or(|own| own == part)
            && region.is_none_or(|region| region.contains(self.building_from_stroke.inverse_transform_point(centre)))
            && wanted.is_none_or(|wanted| wanted == color())
    }

    fn chunks(&self, baked: &Baked, tree: &Bvh, margin: f32) -> Vec<ChunkId> {
        let mut near: Vec<ChunkId> = match self.stroke.region {
            Some(region) => {
                let bounds = grown(region.bounds().transform_by(&self.building_from_stroke), margin);
                tree.intersect_aabb(&bounds).map(ChunkId).collect()
            }
            None => baked.chunks.ids().collect(),
        };
        near.retain(|&id| {
            let chunk = &baked.chunks[id];
            self.takes(chunk.part, chunk.solid.centre, || baked.unpainted_color(chunk))
        });
        near
    }
}

pub fn apply(
    building: &Building,
    library: &MaterialLibrary,
    baked: &mut Baked,
    tree: &Bvh,
    warnings: &mut Vec<Invalid>,
) -> Result<(), Invalid> {
    if building.anchor_ground {
        for chunk in baked.chunks.iter_mut() {
            let bounds = chunk.solid.hull.bounds();
            let gap = building.bond_gap.min(0.05 * cube_root(chunk.solid.volume));
            chunk.anchor = bounds.mins.y <= gap && bounds.maxs.y >= -gap;
        }
    }

    let mut painted: Table<ChunkId, (MaterialId, f32)> =
        baked.chunks.iter().map(|chunk| (chunk.material, 1.0)).collect();
    for (index, stroke) in building.paint.iter().enumerate() {
        let field = Field::root().get("paint").item(index);
        let material = match &stroke.brush {
            Brush::Material { name } => Some(material_named(name, library, baked, &field)?),
            _ => None,
        };
        let taken = StrokeFilter::of(stroke, baked).chunks(baked, tree, building.bond_gap);
        if taken.is_empty() {
            warnings.push(field.invalid("this stroke does nothing: no chunk has its centre in the region"));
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
                Brush::Finer { .. } => {}
            }
        }
    }
    give_materials(baked, &painted);
    Ok(())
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
