//! Turns a mesh's primitives into one list of triangles.

use super::accessor::{self, Accessor};
use super::buffers::Buffers;
use super::document::{DRACO, Document};
use super::draco::{self, Decoded};
use super::finishes::UvMapping;
use crate::error::{Cause, look_up};
use crate::model::Recentring;
use ecolor::gamma_u8_from_linear_f32;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use std::collections::HashMap;
use topple_sim::math::{DMat3, DMat4, DVec3, Vec3};
use topple_sim::mesh::{Object, Shading, Triangle};
use topple_sim::{FinishId, Id};

/// A mesh in its own space.
#[derive(Default)]
pub(super) struct Mesh {
    positions: Vec<DVec3>,
    shading: Vec<Shading>,
    triangles: Vec<Triangle>,
}

/// A primitive that has faces, as far as the JSON describes it.
pub(super) struct Surface {
    mode: Mode,
    position_accessor: usize,
    index_accessor: Option<usize>,
    finish: Option<FinishId>,
    /// The accessors of its normals, UVs and colours.
    shading: [Option<usize>; 3],
    mapping: UvMapping,
    /// The primitive and its record of Draco's data, if it has no other.
    draco: Option<(Primitive, serde_json::Value)>,
    pub triangle_count: usize,
}

/// Returns the finish for coloured vertices on faces with no material. It comes after the file's own finishes.
pub(super) fn vertex_colors(document: &Document) -> FinishId {
    FinishId::from_index(document.materials.len())
}

/// A surface's normals, UVs and colours, any of which it may lack.
struct ShadingAccessors<'a> {
    normals: Option<Accessor<'a, 3>>,
    uvs: Option<Accessor<'a, 2>>,
    colors: (Option<Accessor<'a, 3>>, Option<Accessor<'a, 4>>),
    mapping: &'a UvMapping,
}

impl<'a> ShadingAccessors<'a> {
    fn open(
        decoded: &'a Decoded,
        document: &Document,
        buffers: &'a Buffers,
        surface: &'a Surface,
    ) -> Result<Self, Cause> {
        let [normals, uvs, colors] = surface.shading;
        let opaque = colors.and_then(|index| Accessor::open_in(decoded, document, buffers, index, "colours").ok());
        let with_opacity = match colors {
            Some(index) if opaque.is_none() => Some(Accessor::open_in(decoded, document, buffers, index, "colours")?),
            _ => None,
        };
        Ok(Self {
            normals: normals
                .map(|index| Accessor::open_in(decoded, document, buffers, index, "normals"))
                .transpose()?,
            uvs: uvs.map(|index| Accessor::open_in(decoded, document, buffers, index, "UVs")).transpose()?,
            colors: (opaque, with_opacity),
            mapping: &surface.mapping,
        })
    }

    fn at(&self, vertex: usize) -> Shading {
        let normal = self.normals.as_ref().and_then(|list| list.get(vertex)).unwrap_or_default();
        let opaque = self.colors.0.as_ref().and_then(|list| list.get(vertex)).map(|[r, g, b]| [r, g, b, 1.0]);
        let color = opaque.or_else(|| self.colors.1.as_ref()?.get(vertex)).map_or([255; 4], |color| {
            let [red, green, blue, _] = color.map(|channel| gamma_u8_from_linear_f32(channel as f32));
            [red, green, blue, (color[3] * 255.0).round() as u8]
        });
        let uv = self.mapping.apply(self.uvs.as_ref().and_then(|list| list.get(vertex)).unwrap_or_default());
        Shading::new(DVec3::from_array(normal).normalize_or_zero().as_vec3(), uv, color)
    }
}

/// Lists a mesh's surfaces without reading their data, so that limits can be checked first.
pub(super) fn surfaces(document: &Document, mesh: usize, warnings: &mut Vec<String>) -> Result<Vec<Surface>, Cause> {
    let mut surfaces = Vec::new();
    let mut notes = Vec::new();
    for primitive in &look_up(&document.meshes, mesh, "mesh")?.primitives {
        surfaces.extend(Surface::describe(document, primitive, &mut notes)?);
    }
    notes.sort_unstable();
    notes.dedup();
    let warning = |note| format!("{}: {note}", document.mesh_label(mesh));
    warnings.extend(notes.into_iter().map(warning));
    Ok(surfaces)
}

impl Surface {
    fn describe(
        document: &Document,
        primitive: &Primitive,
        notes: &mut Vec<&'static str>,
    ) -> Result<Option<Self>, Cause> {
        let Valid(mode) = primitive.mode else {
            return Err(Cause::damaged("its faces are of an unknown kind"));
        };
        if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            notes.push("points and lines were skipped, as they have no surface");
            return Ok(None);
        }
        let Some(positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            notes.push("faces with no vertex positions were skipped");
            return Ok(None);
        };
        let position_accessor = positions.value();
        let index_accessor = primitive.indices.map(|indices| indices.value());
        let plain =
            index_accessor.into_iter().chain([position_accessor]).try_for_each(|index| require_data(document, index));
        let compressed = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO));
        let draco = match (plain, compressed) {
            (Err(_), Some(extension)) => Some((primitive.clone(), extension.clone())),
            (plain, _) => plain.map(|()| None)?,
        };
        let material = primitive.material.map(|material| material.value());
        if let Some(material) = material {
            look_up(&document.materials, material, "material")?;
        }

        let corner_count = accessor::count(document, index_accessor.unwrap_or(position_accessor))?;
        if mode == Mode::Triangles && !corner_count.is_multiple_of(3) {
            notes.push("an incomplete last triangle was skipped");
        }
        let triangle_count = match mode {
            Mode::Triangles => corner_count / 3,
            _ => corner_count.saturating_sub(2),
        };
        let mapping = UvMapping::of(document, material);
        let shading = [Semantic::Normals, Semantic::TexCoords(mapping.set), Semantic::Colors(0)]
            .map(|semantic| primitive.attributes.get(&Valid(semantic)).map(|accessor| accessor.value()));
        Ok((triangle_count > 0).then_some(Self {
            mode,
            position_accessor,
            index_accessor,
            finish: material.map(FinishId::from_index).or(shading[2].map(|_| vertex_colors(document))),
            shading,
            mapping,
            draco,
            triangle_count,
        }))
    }

    /// Returns where a triangle's corners are in the primitive's list.
    fn corner_slots(&self, triangle: usize) -> [usize; 3] {
        match self.mode {
            Mode::TriangleStrip if triangle.is_multiple_of(2) => [triangle, triangle + 1, triangle + 2],
            Mode::TriangleStrip => [triangle, triangle + 2, triangle + 1],
            Mode::TriangleFan => [triangle + 1, triangle + 2, 0],
            _ => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
        }
    }
}

/// Refuses an accessor with no data. It would read as zeros, which would pass for a mesh shrunk to a point.
fn require_data(document: &Document, index: usize) -> Result<(), Cause> {
    let accessor = look_up(&document.accessors, index, "accessor")?;
    // What a sparse accessor leaves out is zero, and a file of a few bytes could claim millions of those.
    let is_mostly_given = |sparse: &gltf::json::accessor::sparse::Sparse| accessor.count.0 / 100 <= sparse.count.0;
    if accessor.buffer_view.is_some() || accessor.sparse.as_ref().is_some_and(is_mostly_given) {
        return Ok(());
    }
    Err(Cause::Damaged(format!("accessor {index} has no data")))
}

impl Mesh {
    pub fn read(document: &Document, buffers: &Buffers, surfaces: &[Surface]) -> Result<Self, Cause> {
        let mut mesh = Self::default();
        // Primitives may share their vertices, and each may shade them in its own way.
        let mut corner_of_vertex = HashMap::new();
        for surface in surfaces {
            let source = surface.position_accessor;
            let decoded =
                surface.draco.as_ref().map(|(primitive, own)| draco::decode(document, buffers, primitive, own));
            let decoded = decoded.transpose()?.unwrap_or_default();
            if surface.draco.is_some() && !decoded.contains_key(&source) {
                return Err(Cause::damaged("its Draco data has no vertex positions"));
            }
            let positions = Accessor::<3>::open_in(&decoded, document, buffers, source, "vertex positions")?;
            let indices = surface
                .index_accessor
                .map(|index| Accessor::<1>::open_in(&decoded, document, buffers, index, "faces"))
                .transpose()?;
            if indices.as_ref().is_some_and(|indices| !indices.holds_indices()) {
                return Err(Cause::damaged("its faces are not lists of vertex numbers"));
            }

            let shading = ShadingAccessors::open(&decoded, document, buffers, surface)?;
            let shaded_by = (surface.shading, surface.shading[1].and(surface.finish));
            // Draco drops the faces that have no area.
            let held = indices.as_ref().filter(|_| surface.draco.is_some()).map_or(usize::MAX, |own| own.count() / 3);
            for triangle in 0..surface.triangle_count.min(held) {
                let mut corners = [0; 3];
                for (corner, slot) in corners.iter_mut().zip(surface.corner_slots(triangle)) {
                    let listed = indices.as_ref().and_then(|indices| indices.get(slot));
                    let vertex = listed.map_or(slot, |[vertex]| vertex as usize);
                    let unused_corner = mesh.positions.len() as u32;
                    *corner = *corner_of_vertex.entry((source, shaded_by, vertex)).or_insert(unused_corner);
                    if *corner == unused_corner {
                        mesh.positions.push(position(&positions, vertex)?);
                        mesh.shading.push(shading.at(vertex));
                    }
                }
                mesh.triangles.push(Triangle::new(corners, surface.finish));
            }
        }
        Ok(mesh)
    }

    pub fn place(&self, name: String, world_from_mesh: DMat4, recentring: &mut Recentring) -> Result<Object, Cause> {
        let to_world = |&position| recentring.of(world_from_mesh.transform_point3(position));
        let positions: Vec<Vec3> = self.positions.iter().map(to_world).collect();
        if !positions.iter().all(|position| position.is_finite()) {
            return Err(Cause::NonFinite);
        }
        let mut triangles = self.triangles.clone();
        if world_from_mesh.determinant() < 0.0 {
            for triangle in &mut triangles {
                triangle.corners.swap(1, 2);
            }
        }
        // Unlike the inverse transpose, the cofactors exist for an object that is scaled flat.
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = DMat3::from_mat4(world_from_mesh);
        let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * world_from_mesh.determinant().signum();
        let turned = |own: &Shading| {
            Shading::new((for_normals * own.normal.as_dvec3()).normalize_or_zero().as_vec3(), own.uv, own.color)
        };
        Ok(Object::new(name, positions, triangles).shaded(self.shading.iter().map(turned).collect()))
    }
}

fn position(positions: &Accessor<3>, vertex: usize) -> Result<DVec3, Cause> {
    positions.get(vertex).map(DVec3::from_array).ok_or_else(|| {
        let count = positions.count();
        Cause::Damaged(format!("a face uses vertex {vertex}, but there are only {count}"))
    })
}
