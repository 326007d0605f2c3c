//! Turns a design into an archetype: shapes, overlaps, chunks, bonds, paint and storeys, in that order.

mod assemble;
mod bonds;
mod bridges;
mod budget;
mod cache;
mod chunks;
mod copies;
mod error;
mod finer;
mod fittings;
mod layout;
mod materials;
pub mod mesh;
mod models;
mod neighbourhood;
mod outlined;
mod overlaps;
mod paint;
mod patterns;
mod pivots;
mod plan;
mod primitives;
mod progress;
mod recut;
mod rough;
mod seams;
mod shapes;
mod sharing;
mod storeys;
mod union_find;
pub mod voxels;

pub use error::ModelError;
pub use models::Models;
pub use progress::Progress;

use crate::data::archetype::{Archetype, Baked, tree_of};
use crate::data::design::{Building, Design, Field, FilePath, Invalid, MaterialLibrary};
use crate::data::id::{Id, PartId};
use crate::data::math::Vec3;
use crate::data::tuning::Tuning;
use cache::Cache;
use mesh::{ModelReport, PreparedModel};
use models::ModelFile;
use plan::PlannedPart;
use progress::ProgressRange;
use std::fmt::{Debug, Display};

/// A baked building, and what its designer should know about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bake {
    /// The baked building.
    pub archetype: Archetype,
    /// The things in the design that are probably not what was meant.
    pub warnings: Vec<Invalid>,
    /// A report for each part that is a model.
    pub models: Vec<ModelReport>,
    /// The number of models that were repaired anew, and not found in the [`Oven`].
    #[doc(hidden)]
    pub models_repaired: usize,
    /// The number of parts that were cut anew. Each copy of a model counts.
    #[doc(hidden)]
    pub parts_cut: usize,
}

/// Bakes a building. The same design always gives the same archetype.
///
/// ```
/// use topple_sim::design::{Building, Layout, MaterialLibrary, Part, Shape};
/// use topple_sim::math::Vec3;
///
/// let wall = Shape::Box { min: Vec3::ZERO, max: Vec3::new(4.0, 3.0, 0.3) };
/// let mut building = Building::default();
/// building.parts.push(Part::new("wall", wall, "concrete").with_layout(Layout::Grid { cell: 1.0 }));
/// let archetype = topple_sim::bake(&building, &MaterialLibrary::default(), &mut ())?.archetype;
/// assert_eq!((archetype.chunks().len(), archetype.bonds().len()), (12, 17));
/// # Ok::<(), topple_sim::design::Invalid>(())
/// ```
pub fn bake<Error: From<ModelError> + Display>(
    building: &Building,
    library: &MaterialLibrary,
    models: &mut dyn Models<Error>,
) -> Result<Bake, Invalid> {
    Oven::default().bake(building, library, models, &Progress::default())
}

/// Bakes one building again and again, redoing only the parts that an edit has touched. The
/// archetype is byte for byte that of a fresh [`bake`]. Clones share what they hold.
#[derive(Clone, Default)]
pub struct Oven {
    models: Cache<PreparedModel>,
    /// Each cut holds one part's blocks, chunks and fragments.
    cuts: Cache<Baked>,
    bonds: Cache<Vec<bonds::Found>>,
    plumb_lines: Cache<storeys::Lines>,
}

impl Debug for Oven {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Oven({} models, {} parts)", self.models.items.len(), self.cuts.items.len())
    }
}

impl Oven {
    /// Bakes a building as [`bake`] does, and reuses what has not changed since the last bake.
    pub fn bake<Error: From<ModelError> + Display>(
        &mut self,
        building: &Building,
        library: &MaterialLibrary,
        models: &mut dyn Models<Error>,
        progress: &Progress,
    ) -> Result<Bake, Invalid> {
        building.validate()?;
        let files = models::read_all(building, models)?;
        let mut texture = |file: &FilePath| models.texture(file).map_err(|error| error.to_string());
        self.bake_with_files(building, library, files, &mut texture, &ProgressRange::all(progress))
    }

    fn bake_with_files(
        &mut self,
        building: &Building,
        library: &MaterialLibrary,
        mut files: Vec<Result<ModelFile, Invalid>>,
        texture: &mut materials::ReadTexture,
        progress: &ProgressRange,
    ) -> Result<Bake, Invalid> {
        self.models.begin_bake();
        self.cuts.begin_bake();
        self.bonds.begin_bake();
        self.plumb_lines.begin_bake();
        let (mut baked, mut warnings) = (Baked::default(), Vec::new());
        let building = &*sharing::share_out(building, library, &mut files, &mut warnings);

        let first_half = progress.range(0.0, 0.5);
        let mut parts =
            plan::parts(building, library, files, &mut self.models, &mut baked, &mut warnings, &first_half)?;
        overlaps::resolve(&mut parts, &mut warnings)?;
        let layouts = budget::fit(&parts, &mut warnings)?;
        let cuts =
            assemble::cut_all(building, &parts, &layouts, &mut self.cuts, &mut baked, &progress.range(0.5, 0.9))?;
        // The bake's memory peaks in what follows, which needs only the chunks.
        parts.iter_mut().for_each(|part| part.primitives = Vec::new());

        let tree = tree_of(&baked.chunks);
        baked.bonds = bonds::find(&mut baked.chunks, (&cuts, &mut self.bonds), &tree, building.bond_gap);
        bridges::add(&mut baked, &parts.iter().map(|part| part.voxels.as_ref().map_or(0.0, |own| own.snap)).collect());
        progress.report(0.95)?;
        seams::mark(&mut baked, &parts);
        pivots::hang(&mut baked, &tree)?;
        let roughenings = paint::apply(building, library, &mut baked, &tree, &mut warnings)?;
        rough::apply(&mut baked, &roughenings, &mut warnings)?;
        materials::add_textures(&mut baked, library, texture, &mut warnings);
        for id in baked.chunks.ids() {
            baked.chunks[id].anchor &= !building.prop && baked.pivot_of(id).is_none();
        }
        storeys::find(building, &mut baked, &tree, (&cuts, &mut self.plumb_lines))?;
        progress.report(1.0)?;

        let report = |(index, part): (usize, &PlannedPart)| {
            Some(part.model.as_ref()?.report(PartId::from_index(index), part.origins[0]))
        };
        let models = parts.iter().enumerate().filter_map(report).collect();
        let archetype = Archetype::with_tree(tree, baked, Tuning::of(building, library));
        if !building.prop {
            warnings.extend(unsupported_warnings(&archetype));
        }
        Ok(Bake { archetype, warnings, models, models_repaired: self.models.made, parts_cut: self.cuts.made })
    }
}

fn unsupported_warnings(archetype: &Archetype) -> impl Iterator<Item = Invalid> {
    let part_of = |chunk| archetype.chunks()[chunk].part;
    archetype.unsupported().chunk_by(move |&a, &b| part_of(a) == part_of(b)).map(|chunks| {
        let first = &archetype.chunks()[chunks[0]];
        let Vec3 { x, y, z } = first.solid.centre;
        Field::root().get("parts").item(first.part.index()).invalid(format!(
            "`{}` has no path to an anchor for {} of its chunks, which will fall; one is at ({x:.2}, {y:.2}, {z:.2})",
            archetype.parts()[first.part].name,
            chunks.len(),
        ))
    })
}
