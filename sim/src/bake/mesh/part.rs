//! A part whose shape is a model.

use super::clip::{self, ModelTransform};
use super::shell::Kind;
use super::{Mesh, ModelReport, ModelSpace, PreparedModel, Repair, Role, Settings};
use crate::bake::cache::{Cache, Key};
use crate::bake::materials::PartMaterial;
use crate::bake::primitives;
use crate::bake::progress::{Cancelled, ProgressRange};
use crate::data::Name;
use crate::data::archetype::{Appearance, Baked, Finish, Origin};
use crate::data::design::{Field, Invalid, Layout, Part, Shape};
use crate::data::geometry::{Coat, Polytope, Side, polygon};
use crate::data::id::{FinishId, Id, PartId};
use crate::data::math::{Aabb, DMat3, DVec3, Vec3};
use std::sync::Arc;
use wildmatch::WildMatch;

/// A built-in layout's cells are no larger than the greatest of these: a length in metres, a multiple of the block's
/// thickness, and a share of the model's width.
const FINE_CELL_METRES: f64 = 0.6;
const CELL_THICKNESSES: f64 = 1.5;
const CELLS_ACROSS: f64 = 10.0;

pub struct ModelPart {
    mesh: Arc<Mesh>,
    prepared: Arc<PreparedModel>,
    key: Key,

    /// Whether each of the part's materials has a grain.
    has_grain: Vec<bool>,
    /// The layout that each block takes from its material.
    layouts: Vec<Layout>,
}

/// The cache key of a cut hashes this text, so it stands for the whole model.
impl std::fmt::Debug for ModelPart {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.key.fmt(formatter)
    }
}

impl ModelPart {
    /// Prepares the part's model, or returns `None` for a part of another shape.
    pub(in crate::bake) fn of(
        part: &Part,
        mesh: Arc<Mesh>,
        field: &Field,
        materials: &[PartMaterial],
        cache: &mut Cache<PreparedModel>,
        warnings: &mut Vec<Invalid>,
        progress: &ProgressRange,
    ) -> Result<Option<Self>, Invalid> {
        let (&Shape::Model { at, ref skip, materials: ref mapping, hollow, sheet, .. }, Some(space)) =
            (&part.shape, ModelSpace::of(&part.shape, &mesh))
        else {
            return Ok(None);
        };
        let field = field.get("shape");
        for (index, pattern) in skip.iter().enumerate() {
            let (names, matcher) =
                (mesh.objects().iter().map(|own| &own.name), WildMatch::new_case_insensitive(pattern));
            if !names.clone().any(|name| matcher.matches(name)) {
                warnings.push(
                    field
                        .get("skip")
                        .item(index)
                        .invalid(format!("no object is named `{pattern}`, so none is skipped")),
                );
            }
        }
        for source in mapping.keys().filter(|&source| mesh.finishes().iter().all(|finish| finish.name != *source)) {
            let names = mesh.finishes().iter().map(|finish| &finish.name);
            warnings.push(Invalid::unknown(
                field.get("materials").entry(source.as_str()).path,
                "source material",
                source,
                names,
            ));
        }

        let place = |finish: &Finish| materials.iter().position(|known| mapping.get(&finish.name) == Some(&known.name));
        let layouts = || materials.iter().map(|known| part.layout.unwrap_or(known.material.layout));
        let settings = Settings {
            space,
            skip: skip.clone(),
            hollow,
            sheet,
            openings: primitives::holes(part, at.as_dvec3()),
            materials: mesh.finishes().iter().map(|finish| place(finish).unwrap_or(0)).collect(),
            is_pane: materials.iter().map(|known| matches!(known.material.layout, Layout::Pane { .. })).collect(),
        };
        let used = mesh.objects().iter().zip(Role::of_all_but(mesh.objects(), skip));
        let mut points = used.filter(|(_, (role, _))| *role != Role::LeftOut).flat_map(|(own, _)| &own.positions);
        let scale_field = field.get("scale");
        points.try_for_each(|&point| scale_field.point(space.in_metres(point).as_vec3() + at))?;
        let key = Key::of(&(mesh.fingerprint, &settings));
        let prepared = cache.get_or_make(key, || PreparedModel::new(&mesh, &settings, progress))?;
        if prepared.blocks.is_empty() {
            return Err(field.get("file").invalid("there is no solid in it, nor any surface to give a thickness"));
        }
        warnings.extend(prepared.warnings.iter().map(|cause| field.invalid(cause)));
        if let Some((share, place)) = prepared.mismatch {
            let (percent, DVec3 { x, y, z }) = (share * 100.0, place + prepared.centre + at.as_dvec3());
            warnings.push(field.invalid(format!(
                "its chunks do not follow {percent:.0}% of its surface, and least near ({x:.1}, {y:.1}, {z:.1})"
            )));
        }
        let has_grain = layouts().map(|layout| matches!(layout, Layout::Splinters { .. })).collect();
        let layouts = fitted_layouts(&prepared, materials);
        Ok(Some(Self { mesh, prepared, key, has_grain, layouts }))
    }

    /// Returns the model's blocks in the building's space, before the part is turned, each with the axes for its
    /// layout.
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

    /// Returns the index of a solid's material among the part's.
    pub fn material(&self, solid: usize) -> usize {
        self.prepared.blocks[solid].material
    }

    /// Returns the layout that a solid takes from its material.
    pub fn layout(&self, solid: usize) -> Layout {
        self.layouts[solid]
    }

    /// Returns the index of the body that a solid is of.
    pub fn body(&self, solid: usize) -> usize {
        self.prepared.blocks[solid].body
    }

    /// Returns whether a solid was fractured beforehand.
    pub fn is_piece(&self, solid: usize) -> bool {
        self.prepared.bodies[self.prepared.blocks[solid].body].is_piece
    }

    /// Gives every solid in `cut` its skin. `cut` holds this part alone, and `solids` says which solid each of its
    /// blocks came from.
    pub fn add_skins(
        &self,
        origin: Origin,
        solids: &[usize],
        cut: &mut Baked,
        progress: &ProgressRange,
    ) -> Result<(), Cancelled> {
        let bodies: Vec<usize> = solids.iter().map(|&solid| self.body(solid)).collect();
        clip::add_skins(&self.prepared, ModelTransform::new(origin, &self.prepared), &bodies, cut, progress)
    }

    /// Adds the finishes and images that the building does not have yet, and returns the building's id for each of the
    /// model's finishes.
    pub fn add_finishes(&self, appearance: &mut Appearance) -> Vec<FinishId> {
        let add = |finish: &Finish| {
            let mut finish = finish.clone();
            for id in finish.images_mut().into_iter().flatten() {
                *id = appearance.image_id(&self.mesh.images()[id.index()]);
            }
            appearance.finish_id(finish)
        };
        self.mesh.finishes().iter().map(add).collect()
    }

    pub fn report(&self, part: PartId, origin: Origin) -> ModelReport {
        let PreparedModel { repairs, bodies, kept, trim, .. } = &*self.prepared;
        let transform = ModelTransform::new(origin, &self.prepared);
        let repair = |&(kind, object, bounds): &(_, usize, super::shell::Bounds)| Repair {
            kind,
            object: self.mesh.objects()[object].name.clone(),
            bounds: Aabb::from_points(
                Polytope::cuboid(bounds.min, bounds.max).vertices.into_iter().map(|corner| transform.point(corner)),
            ),
        };
        let pieces = bodies.iter().filter(|body| body.is_piece).count();
        let thickest = self.prepared.blocks.iter().map(|block| block.solid.thickness()).fold(0.0, f64::max);
        ModelReport {
            part,
            repairs: repairs.iter().map(repair).collect(),
            pieces,
            trim: trim / (kept + trim),
            thickest,
        }
    }

    /// Returns points just under the surface of one copy, about `spacing` apart, each with its finish's name and its
    /// colour.
    pub fn colors(&self, origin: Origin, spacing: f64) -> impl Iterator<Item = (Vec3, &Name, [u8; 3])> {
        let transform = ModelTransform::new(origin, &self.prepared);
        self.prepared.bodies.iter().flat_map(|body| &body.shells).flat_map(move |shell| {
            let count = (shell.area_of(Kind::Surface) / (spacing * spacing)).ceil() as u32;
            shell.samples(count).filter_map(move |(face, point)| {
                let Coat::Finish(finish) = face.coat else { return None };
                let name = &self.mesh.finishes()[finish.index()].name;
                Some((transform.point(point - face.normal() * spacing / 4.0), name, face.color))
            })
        })
    }
}

/// Returns each block's layout. Stone's own cells suit a castle, and would cut a cottage's wall into two or three slabs.
fn fitted_layouts(prepared: &PreparedModel, materials: &[PartMaterial]) -> Vec<Layout> {
    let corners = prepared.blocks.iter().flat_map(|block| &block.solid.vertices);
    let size = Aabb::from_points(corners.map(|corner| corner.as_vec3())).extents();
    let for_model = FINE_CELL_METRES.max(f64::from(size.x.min(size.z)) / CELLS_ACROSS);
    let fitted = |block: &super::prepared::Block| {
        let known = &materials[block.material];
        match known.material.layout {
            Layout::Voronoi { cell, unevenness } if known.has_usual_layout => {
                let largest = for_model.max(block.solid.thickness() * CELL_THICKNESSES);
                Layout::Voronoi { cell: cell.min(largest as f32), unevenness }
            }
            layout => layout,
        }
    };
    prepared.blocks.iter().map(fitted).collect()
}

/// Returns a layout's axes for a block: x along the courses or the grain, y up the wall, and z through it.
fn axes(solid: &Polytope, has_grain: bool) -> DMat3 {
    let width = |normal: DVec3| {
        let (low, high) = polygon::heights(&solid.vertices, crate::data::geometry::Plane { normal, offset: 0.0 });
        high - low
    };
    // Courses stay level unless the block is very flat.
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
