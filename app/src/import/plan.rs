//! A model that has been read, and the choices that make a part of it.

use super::materials;
use super::reading::{is_vox, read_model, read_vox};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_import::vox::Vox;
use topple_sim::design::{Building, FilePath, Hollow, MaterialLibrary, Part, Shape, UpAxis};
use topple_sim::math::{Aabb, Vec3};
use topple_sim::mesh::{Mesh, Role};
use topple_sim::text::Diagnostic;
use topple_sim::voxels::Grid;
use topple_sim::{Bake, Id, Models, Name, Oven, Progress};

const USUAL_MATERIAL: &str = "concrete";

/// What the bake takes of a file.
#[derive(Clone)]
pub enum Content {
    Mesh(Arc<Mesh>),
    Voxels(Arc<Grid>),
}

impl Models for Content {
    fn mesh(&mut self, _: &FilePath) -> Result<Arc<Mesh>, String> {
        let Self::Mesh(mesh) = self else { return Err("this file holds voxels, so its shape is `Voxels`".into()) };
        Ok(mesh.clone())
    }

    fn voxels(&mut self, _: &FilePath) -> Result<Arc<Grid>, String> {
        let Self::Voxels(grid) = self else { return Err("this file holds meshes, so its shape is `Model`".into()) };
        Ok(grid.clone())
    }
}

/// A model file that has been read, and is ready to become a part.
pub struct Opened {
    pub path: PathBuf,
    /// How many triangles or voxels the whole file has.
    pub count: usize,
    /// The lowest corner of the whole file, as it was read. `max` is the highest.
    pub min: Vec3,
    pub max: Vec3,
    pub warnings: Vec<String>,
    /// The materials that its intact objects use, the one with the most surface first.
    pub sources: Vec<Name>,
    /// The box around the model's intact objects.
    bounds: Aabb,
    content: Content,
}

/// The user's choices for one import.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// Metres for each of the model's units.
    pub scale: f32,
    pub up: UpAxis,
    /// The material of all that `materials` leaves out.
    pub material: Name,
    pub materials: BTreeMap<Name, Name>,
    pub hollow: Option<Hollow>,
    pub is_prop: bool,
    /// Where the model's origin goes, but for the lift that stands it on y = 0.
    pub at: Vec3,
}

impl Opened {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        if is_vox(path) {
            return Self::read_voxels(path);
        }
        let model = read_model(path)?;
        let (min, max) =
            model.bounds().ok_or_else(|| Diagnostic::new(path, "there is no solid in it: it has no faces"))?;
        let triangles = model.triangles();
        let (mesh, warnings) = model.into_mesh().map_err(|error| error.in_file(path))?;

        let roles = Role::of_all(mesh.objects());
        let intact = || {
            mesh.objects().iter().zip(&roles).filter(|(_, (role, _))| *role == Role::Intact).map(|(object, _)| object)
        };
        let mut areas: BTreeMap<&Name, f32> = BTreeMap::new();
        for (object, triangle) in
            intact().flat_map(|object| object.triangles.iter().map(move |triangle| (object, triangle)))
        {
            if let Some(finish) = triangle.finish {
                let [a, b, c] = triangle.corners.map(|corner| object.positions[corner as usize]);
                *areas.entry(&mesh.finishes()[finish.index()].name).or_default() += (b - a).cross(c - a).length();
            }
        }
        let mut sources: Vec<Name> = areas.keys().copied().cloned().collect();
        sources.sort_by(|a, b| areas[b].total_cmp(&areas[a]));
        let bounds = Aabb::from_points_ref(intact().flat_map(|object| &object.positions));
        Ok(Self {
            path: path.to_owned(),
            count: triangles,
            min,
            max,
            warnings,
            sources,
            bounds,
            content: Content::Mesh(mesh.into()),
        })
    }

    fn read_voxels(path: &Path) -> Result<Self, Diagnostic> {
        let Vox { grid, placed, warnings, .. } = read_vox(path)?;
        let mut swatches: Vec<_> = grid.palette().iter().zip(grid.counts()).collect();
        swatches.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let sources = swatches.into_iter().map(|(swatch, _)| swatch.name.clone()).collect();
        let (min, max) = (grid.bounds().min.as_vec3(), grid.bounds().max.as_vec3());
        let (bounds, content) = (Aabb::new(min, max), Content::Voxels(grid.into()));
        Ok(Self { path: path.to_owned(), count: placed, min, max, warnings, sources, bounds, content })
    }

    pub fn is_voxels(&self) -> bool {
        matches!(self.content, Content::Voxels(_))
    }

    fn shape(&self, file: &Path) -> Shape {
        if self.is_voxels() { Shape::voxels(FilePath::new(file)) } else { Shape::model(FilePath::new(file)) }
    }

    /// Returns the scale of a building's last file of this kind, which the next piece of the same kit will want too.
    pub fn kit_scale(&self, building: &Building) -> Option<f32> {
        let shapes = building.parts.iter().rev().map(|part| &part.shape);
        let mut alike = shapes.filter(|shape| matches!(shape, Shape::Voxels { .. }) == self.is_voxels());
        alike.find_map(|shape| Some(shape.placing()?.2))
    }

    pub fn name(&self) -> Name {
        self.path.file_stem().unwrap_or_default().to_string_lossy().as_ref().into()
    }

    /// Returns the model's bounds in its own units, with y up.
    pub fn bounds(&self, up: UpAxis) -> Aabb {
        // Voxels were stood upright as they were read.
        let up = if self.is_voxels() { UpAxis::Y } else { up };
        Aabb::from_points([self.bounds.mins, self.bounds.maxs].map(|corner| up.upright(corner)))
    }

    /// Returns the scale that gives the model this height, or `None` if it is flat.
    pub fn scale_for(&self, height_metres: f32, up: UpAxis) -> Option<f32> {
        let size = self.bounds(up).extents();
        (size.y > size.max_element() * 1e-5).then(|| height_metres / size.y)
    }

    /// Returns a plan for the model at its own size, with the materials that its names suggest.
    pub fn plan(&self, library: &MaterialLibrary) -> Plan {
        let guesses =
            self.sources.iter().filter_map(|source| Some((source.clone(), materials::guess(source, library)?)));
        let is_main = |material: &Name| *material != "glass".into() || self.sources.len() == 1;
        // A voxel palette names only its glass and its metal, so neither is the main material.
        let main = if self.is_voxels() { None } else { guesses.clone().map(|(_, material)| material).find(is_main) };
        Plan {
            scale: self.shape(&self.path).placing().map_or(1.0, |(.., scale)| scale),
            up: UpAxis::Y,
            material: main.unwrap_or(USUAL_MATERIAL.into()),
            materials: guesses.collect(),
            hollow: None,
            is_prop: false,
            at: Vec3::ZERO,
        }
    }

    /// Moves a plan along x until the model stands against what is there, as the next piece of a kit does.
    pub fn snap(&self, plan: &mut Plan, building: &Building, built: Aabb) {
        let last = building.parts.iter().rev().find_map(|part| Some(part.shape.placing()?.1));
        plan.at = Vec3::new(built.maxs.x - self.bounds(plan.up).mins.x * plan.scale, 0.0, last.map_or(0.0, |at| at.z));
    }

    /// Makes the part that a plan describes. `file` is the model's path from the building's folder.
    pub fn part(&self, plan: &Plan, file: &Path) -> Part {
        let mut shape = self.shape(file);
        if let Shape::Model { up, .. } = &mut shape {
            *up = plan.up;
        }
        if let Shape::Model { scale, at, materials, hollow, .. }
        | Shape::Voxels { cell: scale, at, materials, hollow, .. } = &mut shape
        {
            *scale = plan.scale;
            *hollow = plan.hollow;
            *at = plan.at - Vec3::Y * self.bounds(plan.up).mins.y * plan.scale + Vec3::ZERO;
            materials.extend(plan.materials.clone().into_iter().filter(|(_, material)| *material != plan.material));
        }
        Part::new(self.name(), shape, plan.material.clone())
    }

    pub fn building(&self, plan: &Plan, file: &Path) -> Building {
        let mut building = Building::default();
        building.parts = vec![self.part(plan, file)];
        building.prop = plan.is_prop;
        building
    }

    /// Bakes the model as a building of its own.
    pub fn bake(
        &self,
        plan: &Plan,
        library: &MaterialLibrary,
        oven: &mut Oven,
        progress: &Progress,
    ) -> Result<Bake, Diagnostic> {
        if !(plan.scale > 0.0 && plan.scale <= 1e6) {
            return Err(Diagnostic::new(
                &self.path,
                "it is too small, too large or too flat to be scaled to that height",
            ));
        }
        let (min, max) = (self.bounds(plan.up).mins * plan.scale, self.bounds(plan.up).maxs * plan.scale);
        let reach = min.abs().max(max.abs()).max_element();
        if reach > topple_sim::limits::MAX_COORDINATE_METRES {
            let error = Diagnostic::new(
                &self.path,
                format!("it reaches {reach:.0} m from its origin, which is past the limit"),
            );
            return Err(error.with_help("give it a height, or export it nearer the origin"));
        }
        let baked = oven.bake(&self.building(plan, &self.path), library, &mut self.content.clone(), progress);
        baked.map_err(|invalid| Diagnostic::new(&self.path, invalid.cause))
    }
}
