//! A part whose shape is a model.

use super::dress::{self, Placing};
use super::{Mesh, ModelReport, Prepared, Repair, Settings};
use crate::bake::cache::{Key, Shelf};
use crate::bake::materials::PartMaterial;
use crate::bake::progress::{Cancelled, Stage};
use crate::data::archetype::{Baked, Finish, Looks, Origin};
use crate::data::design::{Field, Invalid, Layout, Part, Shape};
use crate::data::geometry::{Polytope, Side, polygon};
use crate::data::id::{FinishId, Id, ImageId, PartId};
use crate::data::math::{Aabb, DMat3, DVec3, Vec3};
use std::sync::Arc;

pub struct ModelPart {
    mesh: Arc<Mesh>,
    prepared: Arc<Prepared>,
    key: Key,

    /// For each of the part's materials.
    has_grain: Vec<bool>,
}

/// Stands for all of it in the key of a cut.
impl std::fmt::Debug for ModelPart {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.key.fmt(formatter)
    }
}

impl ModelPart {
    /// Nothing for a part of another shape.
    pub(in crate::bake) fn of(
        part: &Part,
        mesh: Arc<Mesh>,
        field: &Field,
        substances: &[PartMaterial],
        shelf: &mut Shelf<Prepared>,
        warnings: &mut Vec<Invalid>,
        stage: &Stage,
    ) -> Result<Option<Self>, Invalid> {
        let &Shape::Model { scale, at, up, ref materials, hollow, sheet, .. } = &part.shape else {
            return Ok(None);
        };
        let field = field.get("shape");
        let mut points = mesh.objects().iter().flat_map(|object| &object.positions);
        let scale_field = field.get("scale");
        points.try_for_each(|&point| scale_field.point(up.upright(point) * scale + at))?;
        for source in materials.keys().filter(|&source| mesh.finishes().iter().all(|finish| finish.name != *source)) {
            let names = mesh.finishes().iter().map(|finish| &finish.name);
            warnings.push(Invalid::unknown(
                field.get("materials").entry(source.as_str()).path,
                "source material",
                source,
                names,
            ));
        }

        let place =
            |finish: &Finish| substances.iter().position(|known| materials.get(&finish.name) == Some(&known.name));
        let layouts = || substances.iter().map(|known| part.layout.unwrap_or(known.material.layout));
        let settings = Settings {
            scale,
            up,
            hollow,
            sheet,
            openings: part
                .openings
                .iter()
                .map(|opening| ((opening.min - at).as_dvec3(), (opening.max - at).as_dvec3()))
                .collect(),
            materials: mesh.finishes().iter().map(|finish| place(finish).unwrap_or(0)).collect(),
            is_pane: substances.iter().map(|known| matches!(known.material.layout, Layout::Pane { .. })).collect(),
        };
        let key = Key::of(&(mesh.fingerprint, &settings));
        let prepared = shelf.get_or_make(key, || Prepared::new(&mesh, &settings, stage))?;
        if prepared.blocks.is_empty() {
            return Err(field.get("file").invalid("there is no solid in it, nor any surface to give a thickness"));
        }
        warnings.extend(prepared.warnings.iter().map(|cause| field.invalid(cause)));
        let has_grain = layouts().map(|layout| matches!(layout, Layout::Splinters { .. })).collect();
        Ok(Some(Self { mesh, prepared, key, has_grain }))
    }

    /// Its blocks in the building's space, before the part is turned, each with the axes for its layout.
    pub fn solids(&self, at: Vec3) -> Vec<(DMat3, Polytope)> {
        let shift = self.prepared.centre + at.as_dvec3();
        let placed = |block: &super::prepared::Block| {
            (axes(&block.solid, self.has_grain[block.material]), block.solid.clone().moved(DMat3::IDENTITY, shift))
        };
        self.prepared.blocks.iter().map(placed).collect()
    }

    pub fn solid_count(&self) -> usize {
        self.prepared.blocks.len()
    }

    /// For one of those solids, its place among the part's materials.
    pub fn material(&self, solid: usize) -> usize {
        self.prepared.blocks[solid].material
    }

    /// Whether one of those solids was fractured beforehand.
    pub fn is_piece(&self, solid: usize) -> bool {
        self.prepared.bodies[self.prepared.blocks[solid].body].is_piece
    }

    /// `cut` holds this part alone, and `solids` says which of them each of its blocks came from.
    pub fn dress(&self, origin: Origin, solids: &[usize], cut: &mut Baked, stage: &Stage) -> Result<(), Cancelled> {
        let bodies: Vec<usize> = solids.iter().map(|&solid| self.prepared.blocks[solid].body).collect();
        dress::dress(&self.prepared, Placing::new(origin, &self.prepared), &bodies, cut, stage)
    }

    /// Adds the finishes and images that the building does not have yet. Returns the id there of each of its own.
    pub fn add_finishes(&self, looks: &mut Looks) -> Vec<FinishId> {
        let add = |finish: &Finish| {
            let image = finish.image.map(|image| &self.mesh.images()[image.index()]).map(|image| {
                let known = looks.images.iter().position(|known| known == image).map(ImageId::from_index);
                known.unwrap_or_else(|| looks.images.push(image.clone()))
            });
            let finish = Finish { image, ..finish.clone() };
            let known = looks.finishes.iter().position(|known| *known == finish).map(FinishId::from_index);
            known.unwrap_or_else(|| looks.finishes.push(finish))
        };
        self.mesh.finishes().iter().map(add).collect()
    }

    pub fn report(&self, part: PartId, origin: Origin) -> ModelReport {
        let Prepared { mends, bodies, kept, trim, .. } = &*self.prepared;
        let placing = Placing::new(origin, &self.prepared);
        let repair = |&(mend, object, span): &(_, usize, super::shell::Span)| Repair {
            mend,
            object: self.mesh.objects()[object].name.clone(),
            bounds: Aabb::from_points(
                Polytope::cuboid(span.min, span.max).vertices.into_iter().map(|corner| placing.point(corner)),
            ),
        };
        let pieces = bodies.iter().filter(|body| body.is_piece).count();
        ModelReport { part, repairs: mends.iter().map(repair).collect(), pieces, trim: trim / (kept + trim) }
    }
}

/// x along the courses or the grain, y up the wall, z through it.
fn axes(solid: &Polytope, has_grain: bool) -> DMat3 {
    let width = |normal: DVec3| {
        let (low, high) = polygon::heights(&solid.vertices, crate::data::geometry::Plane { normal, offset: 0.0 });
        high - low
    };
    // Courses stay level in a block that is not much of a slab.
    let depth =
        |side: &&Side| width(side.plane.normal) * if side.plane.normal.y.abs() > 0.5 && !has_grain { 4.0 } else { 1.0 };
    let normals = || solid.sides.iter().map(|side| side.plane.normal);
    let through =
        solid.sides.iter().min_by(|a, b| depth(a).total_cmp(&depth(b))).map_or(DVec3::Z, |side| side.plane.normal);
    let edges = normals()
        .filter_map(|normal| Some(through.cross(normal)).filter(|edge| edge.length() > 0.5))
        .map(DVec3::normalize);
    let longest = edges.min_by(|a, b| width(through.cross(*a)).total_cmp(&width(through.cross(*b))));
    let level = Some(DVec3::Y.cross(through)).filter(|level| level.length() > 0.1 && !has_grain).map(DVec3::normalize);
    let along = level.or(longest).unwrap_or_else(|| through.any_orthonormal_vector());
    DMat3::from_cols(along, through.cross(along), through)
}
