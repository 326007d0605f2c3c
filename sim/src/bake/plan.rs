//! The first step of a bake: turns each part of the design into convex primitives, ready to be cut.

use super::cache::Cache;
use super::materials::{self, PartMaterial};
use super::mesh::{ModelPart, PreparedModel};
use super::models::{ModelFile, check_limit};
use super::primitives::{self, Primitive};
use super::progress::ProgressRange;
use super::voxels::{Grid, VoxelPart, VoxelSource};
use super::{copies, layout};
use crate::data::Name;
use crate::data::archetype::{Baked, BakedPart, Origin};
use crate::data::design::{Building, Field, Hinge, Invalid, Layout, MaterialLibrary, Part};
use crate::data::limits::{MAX_CHUNKS, MAX_VOXELS};
use crate::data::math::{Quat, Vec3};
use crate::data::random::Random;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Overlaps take chunks away, so an early count must be this many times the limit.
const OVERLAP_ALLOWANCE: f64 = 2.0;

/// A part on its way through the bake.
pub struct PlannedPart<'a> {
    pub part: &'a Part,
    pub copies: u64,
    pub field: Field,
    /// The part's own material comes first. Only a model has more.
    pub materials: Vec<PartMaterial>,
    pub random: Random,
    pub primitives: Vec<Primitive>,
    /// The origin of each copy.
    pub origins: Vec<Origin>,
    /// The hinge of each copy, in the building's space, if the part swings.
    pub hinges: Vec<Hinge>,
    pub model: Option<ModelPart>,
    pub voxels: Option<VoxelPart>,
}

/// Plans every part, and adds the parts and their materials to `baked`. `files` has one item for each part.
pub fn parts<'a>(
    building: &'a Building,
    library: &MaterialLibrary,
    files: Vec<Result<ModelFile, Invalid>>,
    cache: &mut Cache<PreparedModel>,
    baked: &mut Baked,
    warnings: &mut Vec<Invalid>,
    progress: &ProgressRange,
) -> Result<Vec<PlannedPart<'a>>, Invalid> {
    let mut name_counts: BTreeMap<&Name, u64> = BTreeMap::new();
    let (mut parts, mut grids) = (Vec::new(), Vec::new());
    for (index, (part, file)) in building.parts.iter().zip(files).enumerate() {
        let field = Field::root().get("parts").item(index);
        let materials = materials::of_part(part, &field, library, baked)?;
        let earlier = name_counts.entry(&part.name).or_default();
        let random = Random::new(building.seed).named(part.name.folded()).keyed(*earlier).keyed(part.seed);
        *earlier += 1;

        let progress = progress.step(index, building.parts.len());
        let (model, grid) = match file? {
            ModelFile::None => (None, None),
            ModelFile::Mesh(mesh) => (ModelPart::of(part, mesh, &field, &materials, cache, warnings, &progress)?, None),
            ModelFile::Grid(grid) => (None, Some(grid)),
        };
        let copies = building.copies(part);
        let (primitives, origins, hinges) = Default::default();
        let mut planned =
            PlannedPart { part, copies, field, materials, random, primitives, origins, hinges, model, voxels: None };
        let origin = planned.add_copies(building)?;
        baked.parts.push(BakedPart {
            name: part.name.clone(),
            material: planned.materials[0].id,
            units: part.units.clone(),
            tags: part.tags.clone(),
            is_voxels: false,
            origin,
        });
        parts.push(planned);
        grids.push(grid);
    }
    check_voxel_count(&parts)?;
    for ((planned, grid), part) in parts.iter_mut().zip(grids).zip(baked.parts.iter_mut()) {
        planned.voxelise(grid, warnings)?;
        part.is_voxels = planned.voxels.is_some();
    }
    Ok(parts)
}

fn check_voxel_count(parts: &[PlannedPart]) -> Result<(), Invalid> {
    let mut voxels = 0.0;
    for part in parts {
        if let Layout::Voxels { cell } = part.layout() {
            let volume: f64 =
                part.primitives.iter().flat_map(|primitive| &primitive.blocks).map(|block| block.volume()).sum();
            voxels += volume / f64::from(cell * cell * cell);
            let field = part.field.get("layout");
            check_limit(&field, voxels, MAX_VOXELS, "voxels")
                .map_err(|past| field.invalid(past.cause + "; use larger cells"))?;
        }
    }
    Ok(())
}

impl PlannedPart<'_> {
    /// Returns the index of a primitive's material among the part's.
    pub fn material_index(&self, primitive: usize) -> usize {
        let of_voxels = self.voxels.as_ref().map_or(0, |voxels| voxels.material_index(primitive));
        self.model.as_ref().map_or(of_voxels, |model| model.material(primitive % model.solid_count()))
    }

    fn layout(&self) -> Layout {
        self.part.layout.unwrap_or(self.materials[0].material.layout)
    }

    /// Adds the primitives of every copy, and returns the origin that the part's strokes are measured from.
    fn add_copies(&mut self, building: &Building) -> Result<Origin, Invalid> {
        for copy in copies::expand(building, self.part) {
            let solids = |at| self.model.as_ref().map(|model| model.solids(at)).unwrap_or_default();
            let (origin, primitives) = primitives::of(&copy, self.layout(), solids, &self.field)?;
            self.origins.push(origin);
            self.hinges.extend(copy.hinge.map(|hinge| Hinge {
                at: origin.at + origin.turn * (hinge.at - copy.origin()),
                axis: (origin.turn * hinge.axis.normalize()).normalize(),
                ..hinge
            }));
            self.primitives.extend(primitives);
            if self.origins.len() == 1 {
                self.check_chunk_count()?;
            }
            if self.primitives.len() > MAX_CHUNKS {
                let cause = format!("its copies take the building past its limit of {MAX_CHUNKS} chunks");
                return Err(self.field.get("repeat").invalid(cause));
            }
        }
        Ok(match self.origins.first() {
            // Panes come and go with the windows, so none of them can hold the strokes.
            Some(&first) if !self.part.shape.is_fitting() => first,
            _ => Origin { at: Vec3::ZERO, turn: Quat::IDENTITY },
        })
    }

    /// Refuses a repeat with far too many chunks. It must be called when only the first copy has been added.
    fn check_chunk_count(&self) -> Result<(), Invalid> {
        let Some(layout) = self.part.layout else { return Ok(()) };
        let blocks = self
            .primitives
            .iter()
            .flat_map(|primitive| primitive.blocks.iter().map(move |block| (block, &primitive.frame)));
        let chunks = blocks.map(|(block, frame)| layout::count(layout, block, frame)).sum::<f64>() * self.copies as f64;
        if self.copies > 1 && !matches!(layout, Layout::Voxels { .. }) && chunks > MAX_CHUNKS as f64 * OVERLAP_ALLOWANCE
        {
            check_limit(&self.field.get("repeat"), chunks, MAX_CHUNKS, "chunks")?;
        }
        Ok(())
    }

    /// Replaces the primitives by boxes of voxels, if the part has a grid or the `Voxels` layout.
    fn voxelise(&mut self, grid: Option<Arc<Grid>>, warnings: &mut Vec<Invalid>) -> Result<(), Invalid> {
        let source = match (grid, self.layout()) {
            (Some(grid), _) => {
                VoxelSource::of_file(self.part, grid, &self.origins, &self.materials, &self.field, warnings)?
            }
            // Glazing has no primitives until there are windows.
            (None, Layout::Voxels { cell }) if self.primitives.iter().any(|primitive| !primitive.blocks.is_empty()) => {
                let blocks = self.primitives.iter().enumerate().flat_map(|(index, primitive)| {
                    let swatch = self.material_index(index) as u8;
                    primitive.blocks.iter().map(move |block| (block, swatch))
                });
                let mut source =
                    VoxelSource::of_blocks(&blocks.collect::<Vec<_>>(), cell, &self.materials, &self.field)?;
                if let Some(model) = &self.model {
                    let points = self.origins.iter().flat_map(|&origin| model.colors(origin, f64::from(cell) / 2.0));
                    source.color(points).map_err(|error| self.field.get("layout").invalid(error.to_string()))?;
                }
                source
            }
            _ => return Ok(()),
        };
        if self.hinges.len() > 1 {
            return Err(self
                .field
                .get("hinge")
                .invalid("the copies of a part of voxels are one grid, and cannot swing apart"));
        }
        let (voxels, primitives) = VoxelPart::new(source, &self.part.name, &self.materials, &self.field, warnings)?;
        self.primitives = primitives;
        self.voxels = Some(voxels);
        self.model = None;
        Ok(())
    }
}
