//! Turns a design into an archetype: shapes, overlaps, chunks, bonds, paint and storeys, in that order.

mod assemble;
mod bonds;
mod bridges;
mod budget;
mod chunks;
mod copies;
mod excess;
mod finer;
mod layout;
pub mod mesh;
mod oven;
mod overlaps;
mod paint;
mod progress;
mod seams;
mod sets;
mod shapes;
mod stock;
mod storeys;
pub mod voxels;

pub use oven::Oven;
pub use progress::Progress;

use crate::data::Name;
use crate::data::archetype::{Archetype, Baked, BakedMaterial, BakedPart, Origin, tree_of};
use crate::data::design::{Building, Design, Field, FilePath, Invalid, Material, MaterialLibrary, Part};
use crate::data::id::{Id, MaterialId, PartId};
use crate::data::math::Vec3;
use crate::data::random::Random;
use crate::data::tuning::Tuning;
use mesh::{Mesh, ModelPart, ModelReport, Prepared};
use oven::Shelf;
use progress::Stage;
use std::collections::BTreeMap;
use std::sync::Arc;
use voxels::{Grid, VoxelPart};

/// A baked building, and what its designer should know about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bake {
    /// The result.
    pub archetype: Archetype,
    /// Things that are probably not what was meant.
    pub warnings: Vec<Invalid>,
    /// One for each part that is a model.
    pub models: Vec<ModelReport>,
    /// How many models were repaired anew, and not found in the [`Oven`].
    #[doc(hidden)]
    pub models_repaired: usize,
    /// The same for the parts that were cut. Each copy of a model counts.
    #[doc(hidden)]
    pub parts_cut: usize,
}

/// Reads the model files that a design names. Each kind of content has a method, which refuses by default.
pub trait Models {
    /// The triangles of a file, or why they cannot be had.
    fn mesh(&mut self, _file: &FilePath) -> Result<Arc<Mesh>, String> {
        Err("this program cannot read models; export the building with the editor".into())
    }

    /// The voxels of a file, or why they cannot be had.
    fn voxels(&mut self, _file: &FilePath) -> Result<Arc<Grid>, String> {
        Err("this program cannot read voxels; export the building with the editor".into())
    }
}

/// For designs that name no model.
impl Models for () {}

/// For a mesh that is made in code. It stands for every file.
impl Models for Arc<Mesh> {
    fn mesh(&mut self, _: &FilePath) -> Result<Arc<Mesh>, String> {
        Ok(self.clone())
    }
}

/// For a grid that is filled in code. It stands for every file.
impl Models for Arc<Grid> {
    fn voxels(&mut self, _: &FilePath) -> Result<Arc<Grid>, String> {
        Ok(self.clone())
    }
}

/// One of the materials of a part.
struct Substance {
    name: Name,
    id: MaterialId,
    material: Material,
}

/// A part on its way through the bake.
struct Work<'a> {
    part: &'a Part,
    copies: u64,
    field: Field,
    /// The part's own comes first. Only a model has more.
    substances: Vec<Substance>,
    random: Random,
    stocks: Vec<stock::Stock>,
    /// Of each copy.
    origins: Vec<Origin>,
    model: Option<ModelPart>,
    voxels: Option<VoxelPart>,
}

impl Work<'_> {
    /// The place of a stock's material among `substances`.
    fn substance(&self, stock: usize) -> usize {
        let of_voxels = self.voxels.as_ref().map_or(0, |voxels| voxels.substance(stock));
        self.model.as_ref().map_or(of_voxels, |model| model.material(stock % model.solid_count()))
    }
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
pub fn bake(building: &Building, library: &MaterialLibrary, models: &mut dyn Models) -> Result<Bake, Invalid> {
    Oven::default().bake(building, library, models, &Progress::default())
}

impl Oven {
    /// Like [`bake`], and faster for what it has baked before.
    pub fn bake(
        &mut self,
        building: &Building,
        library: &MaterialLibrary,
        models: &mut dyn Models,
        progress: &Progress,
    ) -> Result<Bake, Invalid> {
        building.validate()?;
        excess::of_models(building, models)?;
        self.models.begin_bake();
        self.cuts.begin_bake();
        let (mut baked, mut warnings, stage) = (Baked::default(), Vec::new(), Stage::all(progress));

        let mut work = gather_parts(
            building,
            library,
            (models, &mut self.models),
            &mut baked,
            &mut warnings,
            &stage.part(0.0, 0.5),
        )?;
        overlaps::resolve(&mut work, &mut warnings)?;
        let layouts = budget::fit(&work, &mut warnings)?;
        assemble::cut_all(building, (&work, &layouts), &mut self.cuts, &mut baked, &stage.part(0.5, 0.9))?;

        let tree = tree_of(&baked.chunks);
        baked.bonds = bonds::find(&mut baked.chunks, &tree, building.bond_gap);
        bridges::add(&mut baked);
        stage.reach(0.95)?;
        seams::mark(&mut baked, &work);
        paint::apply(building, library, &mut baked, &tree, &mut warnings)?;
        baked.chunks.iter_mut().for_each(|chunk| chunk.anchor &= !building.prop);
        storeys::find(building, &mut baked, &tree)?;
        stage.reach(1.0)?;

        let report = |(index, part): (usize, &Work)| {
            Some(part.model.as_ref()?.report(PartId::from_index(index), part.origins[0]))
        };
        let models = work.iter().enumerate().filter_map(report).collect();
        let archetype = Archetype::with_tree(tree, baked, Tuning::of(building, library));
        warnings.extend(unsupported_warnings(&archetype).filter(|_| !building.prop));
        Ok(Bake { archetype, warnings, models, models_repaired: self.models.made, parts_cut: self.cuts.made })
    }
}

fn substances(
    part: &Part,
    field: &Field,
    library: &MaterialLibrary,
    baked: &mut Baked,
) -> Result<Vec<Substance>, Invalid> {
    let mapped = part.shape.materials().map(|name| (name, field.get("shape").get("materials")));
    let mut substances: Vec<Substance> = Vec::new();
    for (name, field) in [(&part.material, field.get("material"))].into_iter().chain(mapped) {
        let unknown = || Invalid::unknown(field.path, "material", name, library.names());
        let (name, &material) = library.entry(name).ok_or_else(unknown)?;
        if substances.iter().all(|known| known.name != *name) {
            let id = baked.material_id(BakedMaterial::new(name.clone(), material.look));
            substances.push(Substance { name: name.clone(), id, material });
        }
    }
    Ok(substances)
}

fn gather_parts<'a>(
    building: &'a Building,
    library: &MaterialLibrary,
    (models, shelf): (&mut dyn Models, &mut Shelf<Prepared>),
    baked: &mut Baked,
    warnings: &mut Vec<Invalid>,
    stage: &Stage,
) -> Result<Vec<Work<'a>>, Invalid> {
    let mut namesakes: BTreeMap<&Name, u64> = BTreeMap::new();
    let mut work = Vec::new();
    for (index, part) in building.parts.iter().enumerate() {
        let field = Field::root().get("parts").item(index);
        let substances = substances(part, &field, library, baked)?;
        let earlier = namesakes.entry(&part.name).or_default();
        let random = Random::new(building.seed).named(part.name.folded()).keyed(*earlier).keyed(part.seed);
        *earlier += 1;

        let stage = stage.step(index, building.parts.len());
        let model = ModelPart::of(part, &field, &substances, (models, shelf), warnings, &stage)?;
        let (layout, mut origins) = (part.layout.unwrap_or(substances[0].material.layout), Vec::new());
        let copies = building.copies(part);
        let (origin, stocks) = copies::stocks(building, part, |copy| {
            let (origin, stocks) = stock::of(copy, layout, model.as_ref(), &field)?;
            if let Some(explicit) = part.layout.filter(|_| origins.is_empty()) {
                excess::of_copies(&stocks, explicit, copies, &field)?;
            }
            origins.push(origin);
            Ok((origin, stocks))
        })?;
        let own = Work { part, copies, field, substances, random, stocks, origins, model, voxels: None };
        baked.parts.push(BakedPart {
            name: part.name.clone(),
            material: own.substances[0].id,
            units: part.units.clone(),
            tags: part.tags.clone(),
            is_voxels: false,
            origin,
        });
        work.push(own);
    }
    excess::of_voxel_layouts(&work)?;
    for (own, part) in work.iter_mut().zip(baked.parts.iter_mut()) {
        voxels::lower(own, models, warnings)?;
        part.is_voxels = own.voxels.is_some();
    }
    Ok(work)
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
