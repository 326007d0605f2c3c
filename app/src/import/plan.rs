//! A model that has been read, and the choices that make a part of it.

use super::reading::{is_vox, read_model, read_vox};
use super::survey::Survey;
use super::unit::Unit;
use super::{materials, support};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_import::vox::Vox;
use topple_sim::design::{Building, FilePath, Hollow, MaterialLibrary, Part, Shape, UpAxis};
use topple_sim::math::{Aabb, DVec3, Vec3};
use topple_sim::mesh::Mesh;
use topple_sim::text::Diagnostic;
use topple_sim::voxels::Grid;
use topple_sim::{Archetype, Bake, Models, Name, Oven, Progress};

/// A model that names no unit, and is taller than this, is taken for millimetres.
const TALLEST_METRES: f32 = 1_000.0;
/// A building that is smaller than this in every direction was probably made in another unit.
const SMALLEST_METRES: f32 = 0.5;
/// The most names in one phrase.
const MOST_NAMES: usize = 20;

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
#[derive(Clone)]
pub struct Opened {
    pub path: PathBuf,
    /// How many triangles or voxels the whole file has.
    pub count: usize,
    /// The lowest corner of the whole file, as it was read. `max` is the highest.
    pub min: DVec3,
    pub max: DVec3,
    pub warnings: Vec<String>,
    /// The patterns of the objects that the user leaves out.
    pub skip: Vec<String>,
    pub survey: Survey,
    hidden: Vec<String>,
    /// The unit that the file names. It has been read in metres.
    unit_metres: Option<f64>,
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
        let mut model = read_model(path)?;
        let no_faces = || Diagnostic::new(path, "there is no solid in it: it has no faces");
        let [min, max] = <[Vec3; 2]>::from(model.bounds().ok_or_else(no_faces)?).map(|at| at.as_dvec3() + model.origin);
        let (count, unit_metres, hidden) = (model.triangles(), model.unit_metres, std::mem::take(&mut model.hidden));
        let (mesh, warnings) = model.into_mesh().map_err(|error| error.in_file(path))?;
        let survey = Survey::of_mesh(&mesh, &[]).ok_or_else(no_faces)?;
        let (path, skip, content) = (path.to_owned(), Vec::new(), Content::Mesh(mesh.into()));
        Ok(Self { path, count, min, max, warnings, skip, survey, hidden, unit_metres, content })
    }

    fn read_voxels(path: &Path) -> Result<Self, Diagnostic> {
        let Vox { grid, placed: count, warnings, .. } = read_vox(path)?;
        let (survey, min, max) = (Survey::of_voxels(&grid), grid.bounds().min.as_dvec3(), grid.bounds().max.as_dvec3());
        let (path, (skip, hidden), content) = (path.to_owned(), Default::default(), Content::Voxels(grid.into()));
        Ok(Self { path, count, min, max, warnings, skip, survey, hidden, unit_metres: None, content })
    }

    /// Returns the model without the objects that match.
    pub fn skipping(self, skip: Vec<String>) -> Result<Self, Diagnostic> {
        match &self.content {
            _ if skip == self.skip => Ok(self),
            Content::Mesh(mesh) => {
                let empty = || Diagnostic::new(&self.path, "every object in it is left out");
                Ok(Self { survey: Survey::of_mesh(mesh, &skip).ok_or_else(empty)?, skip, ..self })
            }
            Content::Voxels(_) => Err(Diagnostic::new(&self.path, "it holds voxels, and has no objects to leave out")),
        }
    }

    /// Lists the objects that are hidden, that are helpers, or that the user leaves out.
    pub fn left_out(&self) -> impl Iterator<Item = &String> {
        self.hidden.iter().chain(&self.survey.left_out)
    }

    /// Returns the first of those names as a phrase, if there are any.
    pub fn left_out_in_words(&self) -> Option<String> {
        let named: Vec<&str> = self.left_out().take(MOST_NAMES).map(String::as_str).collect();
        let more = self.left_out().count() - named.len();
        let rest = if more > 0 { format!(", and {more} more") } else { String::new() };
        (!named.is_empty()).then(|| named.join(", ") + &rest)
    }

    /// Lists the names of its own materials, the one with the most surface first.
    pub fn sources(&self) -> impl Iterator<Item = &Name> {
        self.survey.sources.iter().map(|source| &source.name)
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
        Aabb::from_points([self.survey.bounds.mins, self.survey.bounds.maxs].map(|corner| up.upright(corner)))
    }

    /// Returns the scale that gives the model this height, or `None` if it is flat.
    pub fn scale_for(&self, height_metres: f32, up: UpAxis) -> Option<f32> {
        let size = self.bounds(up).extents();
        (size.y > size.max_element() * 1e-5).then(|| height_metres / size.y)
    }

    /// Returns the scale of the model if it was made in this unit.
    pub fn scale_in(&self, unit: Unit) -> f32 {
        (unit.metres() / self.unit_metres.unwrap_or(1.0)) as f32
    }

    /// Returns the reason for taking the model for millimetres, if there is one.
    pub fn seems_millimetres(&self, up: UpAxis) -> Option<String> {
        let height = self.bounds(up).extents().y;
        (self.unit_metres.is_none() && !self.is_voxels() && height > TALLEST_METRES)
            .then(|| format!("it is {height:.0} units tall, so it is taken for millimetres"))
    }

    /// Returns a warning if the plan makes a building of a toy's size, which the preview does not show.
    pub fn seems_tiny(&self, plan: &Plan) -> Option<String> {
        let metres = self.bounds(plan.up).extents().max_element() * plan.scale;
        (!plan.is_prop && metres < SMALLEST_METRES)
            .then(|| format!("it is only {:.1} cm across, which is small for a building", metres * 100.0))
    }

    /// Returns warnings of what gets the plan's own material, for want of a name that says what it is made of.
    pub fn unnamed_materials(&self, plan: &Plan) -> Vec<String> {
        let (unnamed, material) =
            (self.sources().filter(|source| !plan.materials.contains_key(source)), &plan.material);
        if !self.is_voxels() {
            let cause =
                |source| format!("the material `{source}` does not say what it is made of, so it is {material}");
            return unnamed.map(cause).collect();
        }
        match unnamed.count() {
            0 => Vec::new(),
            count => vec![format!("{count} of its colours do not say what they are made of, so they are {material}")],
        }
    }

    /// Returns a plan for the model at its own size, with the materials that its names and looks suggest.
    pub fn plan(&self, library: &MaterialLibrary, up: UpAxis) -> Plan {
        let (materials, main) = materials::of_sources(&self.survey.sources, library);
        let own_scale = self.shape(&self.path).placing().map_or(1.0, |(.., scale)| scale);
        Plan {
            scale: self.seems_millimetres(up).map_or(own_scale, |_| self.scale_in(Unit::Mm)),
            up,
            // A voxel palette names only its glass and its metal, so neither is the main material.
            material: main.filter(|_| !self.is_voxels()).unwrap_or(materials::USUAL.into()),
            materials,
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
        if let Shape::Model { up, origin, skip, .. } = &mut shape {
            (*up, *origin, *skip) = (plan.up, self.survey.origin, self.skip.clone());
        }
        if let Shape::Model { scale, at, materials, hollow, .. }
        | Shape::Voxels { cell: scale, at, materials, hollow, .. } = &mut shape
        {
            *scale = plan.scale;
            *hollow = plan.hollow;
            *at = plan.at - Vec3::Y * self.survey.bases[usize::from(plan.up == UpAxis::Z)] * plan.scale + Vec3::ZERO;
            materials.extend(plan.materials.clone().into_iter().filter(|(_, material)| *material != plan.material));
        }
        Part::new(self.name(), shape, plan.material.clone())
    }

    fn building_without_rules(&self, plan: &Plan, file: &Path) -> Building {
        let mut building = Building::default();
        building.parts = vec![self.part(plan, file)];
        building.prop = plan.is_prop;
        building
    }

    /// Makes a building of the model alone. `baked` is what [`bake`](Self::bake) gave for this plan.
    pub fn building(&self, plan: &Plan, file: &Path, baked: &Archetype) -> Building {
        let mut building = self.building_without_rules(plan, file);
        if !plan.is_prop {
            building.support.push(support::rule_for(baked));
        }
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
            return Err(error.with_help("name its unit, give it a height, or leave out objects that lie far off"));
        }
        let baked =
            oven.bake(&self.building_without_rules(plan, &self.path), library, &mut self.content.clone(), progress);
        baked.map_err(|invalid| Diagnostic::new(&self.path, invalid.cause))
    }
}
