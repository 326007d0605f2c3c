//! Turns a design into an archetype: shapes, overlaps, chunks, bonds, paint and storeys, in that order.

mod bonds;
mod budget;
mod chunks;
mod copies;
mod finer;
mod layout;
mod overlaps;
mod paint;
mod seams;
mod shapes;
mod stock;
mod storeys;

use crate::Name;
use crate::archetype::{Archetype, Baked, BakedMaterial, BakedPart, tree_of};
use crate::design::{Building, Design, Field, FilePath, Invalid, Material, MaterialLibrary, Part};
use crate::id::Id;
use crate::math::Vec3;
use crate::random::Random;
use crate::tuning::Tuning;
use std::collections::BTreeMap;

/// A baked building, and what its designer should know about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bake {
    /// The result.
    pub archetype: Archetype,
    /// Things that are probably not what was meant.
    pub warnings: Vec<Invalid>,
}

/// Reads the model files that a design names.
pub trait Models {
    /// The corner points of each convex object, or why they cannot be had.
    fn convex_objects(&mut self, file: &FilePath, source_material: Option<&Name>) -> Result<Vec<Vec<Vec3>>, String>;
}

/// For designs that name no model.
impl Models for () {
    fn convex_objects(&mut self, _: &FilePath, _: Option<&Name>) -> Result<Vec<Vec<Vec3>>, String> {
        Err("this program cannot read models; export the building with the editor".into())
    }
}

/// A part on its way through the bake.
struct Work<'a> {
    part: &'a Part,
    copies: u64,
    field: Field,
    material: Material,
    random: Random,
    stocks: Vec<stock::Stock>,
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
    building.validate()?;
    let mut baked = Baked::default();
    let mut warnings = Vec::new();

    let mut work = gather_parts(building, library, models, &mut baked)?;
    overlaps::resolve(&mut work, &mut warnings);
    let layouts = budget::fit(&work, &mut warnings)?;
    chunks::cut(&work, &layouts, &finer::Finer::of(building, &baked), &mut baked)?;

    let tree = tree_of(&baked.chunks);
    baked.bonds = bonds::find(&mut baked.chunks, &tree, building.bond_gap);
    seams::mark(&mut baked, &work);
    paint::apply(building, library, &mut baked, &tree, &mut warnings)?;
    storeys::find(building, &mut baked, &tree)?;

    let archetype = Archetype::new(baked, Tuning::of(building, library));
    warnings.extend(unsupported_warnings(&archetype));
    Ok(Bake { archetype, warnings })
}

fn gather_parts<'a>(
    building: &'a Building,
    library: &MaterialLibrary,
    models: &mut dyn Models,
    baked: &mut Baked,
) -> Result<Vec<Work<'a>>, Invalid> {
    let mut namesakes: BTreeMap<&Name, u64> = BTreeMap::new();
    let mut work = Vec::new();
    for (index, part) in building.parts.iter().enumerate() {
        let field = Field::root().get("parts").item(index);
        let unknown = || Invalid::unknown(field.get("material").path, "material", &part.material, library.names());
        let (name, &material) = library.entry(&part.material).ok_or_else(unknown)?;
        let material_id = baked.material_id(BakedMaterial::new(name.clone(), material.look));

        let earlier = namesakes.entry(&part.name).or_default();
        let random = Random::new(building.seed).named(part.name.folded()).keyed(*earlier).keyed(part.seed);
        *earlier += 1;

        let layout = part.layout.unwrap_or(material.layout);
        let (origin, stocks) = copies::stocks(building, part, |copy| stock::of(copy, layout, models, &field))?;
        baked.parts.push(BakedPart {
            name: part.name.clone(),
            material: material_id,
            units: part.units.clone(),
            origin,
        });
        work.push(Work { part, copies: building.copies(part), field, material, random, stocks });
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
