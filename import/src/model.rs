//! The content of a model file, whatever its format.

use crate::{Cause, Error, palette};
use std::path::PathBuf;
use std::sync::Arc;
use topple_sim::archetype::Finish;
use topple_sim::math::{DVec3, Vec3};
use topple_sim::mesh::{Mesh, Object};

/// The triangles, materials and textures of a model file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The objects, in world space as seen from `origin`. Each has only the vertices that its triangles use.
    pub objects: Vec<Object>,
    /// It is zero, unless the model lies so far out that `f32` would round its shape.
    pub origin: DVec3,
    /// The length of the file's unit, if it names one. The positions are then in metres.
    pub unit_metres: Option<f64>,
    /// The names of the objects that are hidden, and so left out.
    pub hidden: Vec<String>,
    /// The model's own materials, which its triangles refer to.
    pub finishes: Vec<Finish>,
    /// The textures, as PNG or JPEG files.
    pub images: Vec<Arc<[u8]>>,
    /// What was left out or could not be found, in words for the artist.
    pub warnings: Vec<String>,
    /// The side files to copy along with the model, relative to its folder.
    /// None leads out of that folder, so each is safe to join to a destination.
    pub side_files: Vec<PathBuf>,
    /// The files to watch for changes: every side file that was used or was missing, relative to the model's folder.
    pub sought_files: Vec<PathBuf>,
}

impl Model {
    /// Counts the triangles of all objects.
    pub fn triangles(&self) -> usize {
        self.objects.iter().map(|object| object.triangles.len()).sum()
    }

    /// Returns the lowest and highest corner as seen from `origin`, unless the model is empty.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let corners = self.objects.iter().flat_map(|object| &object.positions).map(|&position| (position, position));
        corners.reduce(|(min, max), (low, high)| (min.min(low), max.max(high)))
    }

    /// Returns the mesh that the bake takes, and the warnings. This decodes the textures, to find each face's colour.
    pub fn into_mesh(mut self) -> Result<(Mesh, Vec<String>), Error> {
        palette::assign_colors(&mut self);
        let mesh = Mesh::new(self.objects, self.finishes, self.images);
        Ok((mesh.map_err(Cause::Unbakeable)?.measured_from(self.origin), self.warnings))
    }
}

/// A model whose first vertex is farther than this from the origin is measured from there, to keep its precision.
const FAR_UNITS: f64 = 8192.0;

/// Takes the positions of one file to single precision.
#[derive(Default)]
pub(crate) struct Recentring(Option<DVec3>);

impl Recentring {
    pub fn of(&mut self, point: DVec3) -> Vec3 {
        let is_far = point.is_finite() && point.abs().max_element() > FAR_UNITS;
        (point - *self.0.get_or_insert(if is_far { point.round() } else { DVec3::ZERO })).as_vec3()
    }

    pub fn origin(&self) -> DVec3 {
        self.0.unwrap_or_default()
    }
}
