//! The measures of a model that an import's first choices come from.

use super::base;
use std::collections::{BTreeMap, BTreeSet};
use topple_sim::design::UpAxis;
use topple_sim::math::{Aabb, DVec3, Vec3};
use topple_sim::mesh::{Mesh, Object, Role};
use topple_sim::voxels::Grid;
use topple_sim::{Id, Name};

/// A model is in survey coordinates if it lies this many units, and this many times its own size, from its origin.
const FAR: (f64, f64) = (100.0, 20.0);
/// A finish that hides less than this of what is behind it is glass.
const CLEAR: f32 = 0.9;

/// One of a model's own materials.
#[derive(Clone)]
pub struct SourceMaterial {
    pub name: Name,
    /// Its share of the model's surface, or of its voxels.
    pub share: f64,
    pub is_clear: bool,
}

#[derive(Clone)]
pub struct Survey {
    /// The point of the file that counts as its origin.
    pub origin: DVec3,
    /// The box around the intact objects, as seen from there, in the file's own axes.
    pub bounds: Aabb,
    /// The heights at which it meets the ground, with y up and with z up.
    pub bases: [f32; 2],
    /// The materials of the intact objects, the one with the most surface first.
    pub sources: Vec<SourceMaterial>,
    /// The names of the objects that are built, each once.
    pub kept: BTreeSet<String>,
    pub left_out: BTreeSet<String>,
}

fn corners(object: &Object) -> impl Iterator<Item = [Vec3; 3]> {
    object.triangles.iter().map(|triangle| triangle.corners.map(|corner| object.positions[corner as usize]))
}

impl Survey {
    /// Returns `None` if nothing is left.
    pub fn of_mesh(mesh: &Mesh, skip: &[String]) -> Option<Self> {
        let roles = Role::of_all_but(mesh.objects(), skip);
        let with = |wanted: Role| {
            mesh.objects().iter().zip(&roles).filter(move |(_, (role, _))| *role == wanted).map(|(object, _)| object)
        };
        with(Role::Intact).flat_map(corners).next()?;
        let read = Aabb::from_points_ref(with(Role::Intact).flat_map(|object| &object.positions));
        let centre = mesh.origin() + read.center().as_dvec3();
        let is_far = centre.length() > FAR.0.max(FAR.1 * f64::from(read.extents().max_element()));
        let origin = if is_far { centre.round() } else { DVec3::ZERO };
        let moved = |point: Vec3| (point.as_dvec3() + mesh.origin() - origin).as_vec3();
        let bounds = Aabb::new(moved(read.mins), moved(read.maxs));
        let base = |up: UpAxis| {
            let triangles = with(Role::Intact).flat_map(corners).map(|corners| corners.map(|at| up.upright(moved(at))));
            base::height(triangles, Aabb::from_points([bounds.mins, bounds.maxs].map(|corner| up.upright(corner))))
        };

        let (mut total, mut sources) = (f64::MIN_POSITIVE, BTreeMap::new());
        for (triangle, [a, b, c]) in with(Role::Intact).flat_map(|object| object.triangles.iter().zip(corners(object)))
        {
            let area = f64::from((b - a).cross(c - a).length());
            total += area;
            if let Some(finish) = triangle.finish.map(|finish| &mesh.finishes()[finish.index()]) {
                let new =
                    || SourceMaterial { name: finish.name.clone(), share: 0.0, is_clear: finish.opacity() < CLEAR };
                sources.entry(&finish.name).or_insert_with(new).share += area;
            }
        }
        Some(Self {
            origin,
            bounds,
            bases: [UpAxis::Y, UpAxis::Z].map(base),
            sources: by_share(sources.into_values().collect(), total),
            kept: with(Role::Intact).map(|object| object.name.clone()).collect(),
            left_out: with(Role::LeftOut).map(|object| object.name.clone()).collect(),
        })
    }

    pub fn of_voxels(grid: &Grid) -> Self {
        let bounds = Aabb::new(grid.bounds().min.as_vec3(), grid.bounds().max.as_vec3());
        let swatches = grid.palette().iter().zip(grid.counts());
        let sources: Vec<_> = swatches
            .map(|(swatch, count)| SourceMaterial { name: swatch.name.clone(), share: count as f64, is_clear: false })
            .collect();
        let total = sources.iter().map(|source| source.share).sum();
        let (kept, left_out) = Default::default();
        Self {
            origin: DVec3::ZERO,
            bounds,
            bases: [bounds.mins.y; 2],
            sources: by_share(sources, total),
            kept,
            left_out,
        }
    }
}

fn by_share(mut sources: Vec<SourceMaterial>, total: f64) -> Vec<SourceMaterial> {
    sources.iter_mut().for_each(|source| source.share /= total);
    sources.sort_by(|a, b| b.share.total_cmp(&a.share));
    sources
}
