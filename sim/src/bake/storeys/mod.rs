//! Finds the storeys: the bands of walls and columns between slabs.

mod bands;
mod plumb;
mod roof;

use super::cache::Cache;
use super::neighbourhood::{Cut, LocalChunk, Neighbourhood};
use crate::data::Name;
use crate::data::archetype::{Baked, Block, PlumbLine, Storey};
use crate::data::design::{Building, Field, Invalid, Part, StoreyChange};
use crate::data::geometry::{Hull, Plane, polygon};
use crate::data::id::{ChunkId, Id, StoreyId};
use crate::data::math::{Aabb, DVec3, Vec3};
use bands::Band;
use rapier3d::parry::partitioning::Bvh;
use std::collections::BTreeSet;

/// What is over the last slab is a storey if it has this share of the carrying area of the one below.
const LEAST_TOP_STOREY: f32 = 0.4;

/// The chunks among which one unit's storeys are found.
struct Unit<'a> {
    name: Option<&'a Name>,
    parts: &'a [Part],
    baked: &'a Baked,
    tree: &'a Bvh,
    cuts: &'a [Cut],
}

/// The plumb lines of one band, each as its area and its chunks.
pub type Lines = Vec<(f32, Vec<LocalChunk>)>;

impl Unit<'_> {
    fn has(&self, chunk: ChunkId) -> bool {
        self.baked.parts[self.baked.chunks[chunk].part].units.iter().eq(self.name)
            && self.baked.pivot_of(chunk).is_none()
    }

    /// Returns the unit's chunks whose boxes meet `bounds`, in order.
    fn chunks_in(&self, bounds: &Aabb) -> Vec<ChunkId> {
        let mut chunks: Vec<ChunkId> =
            self.tree.intersect_aabb(bounds).map(ChunkId).filter(|&chunk| self.has(chunk)).collect();
        chunks.sort_unstable();
        chunks
    }

    fn chunks_between(&self, low: f32, high: f32) -> Vec<ChunkId> {
        self.chunks_in(&Aabb::new(Vec3::MIN.with_y(low), Vec3::MAX.with_y(high)))
    }

    /// Returns the plumb lines of each band that are unbroken for some height. A band's are kept while its cuts last.
    fn lines(&self, cache: &mut Cache<Lines>, bands: &[(Band, f32)]) -> Vec<Vec<PlumbLine>> {
        let job = |&(band, least_height): &(Band, f32)| {
            let reaches = |cut: &&Cut| cut.bounds.mins.y <= band.ceiling && cut.bounds.maxs.y >= band.floor;
            let own = self.cuts.iter().filter(reaches).filter(|cut| self.has(cut.chunks.first()));
            let near = Neighbourhood(own.copied().collect());
            (near.key(&[band.floor, band.ceiling, band.has_ceiling.into(), least_height]), (near, band, least_height))
        };
        let jobs: Vec<_> = bands.iter().map(job).collect();
        let found = cache.get_or_make_all(&jobs, |(near, band, least_height)| {
            let local = |line: PlumbLine| (line.area, line.chunks.into_iter().map(|own| near.local(own)).collect());
            plumb::lines(self, *band, *least_height).into_iter().map(local).collect()
        });
        let global = |near: &Neighbourhood, (area, chunks): &(f32, Vec<LocalChunk>)| PlumbLine {
            area: *area,
            chunks: chunks.iter().map(|&own| near.global(own)).collect(),
        };
        jobs.iter()
            .zip(found)
            .map(|((_, (near, ..)), lines)| lines.iter().map(|own| global(near, own)).collect())
            .collect()
    }

    fn found_bands(&self, cache: &mut Cache<Lines>) -> Vec<Band> {
        let hull_of = |block: &'_ Block| {
            block.solid.as_ref().unwrap_or(&self.baked.chunks[block.chunks.first()].solid).hull.clone()
        };
        let hulls: Vec<Hull> =
            self.baked.blocks.iter().filter(|block| self.has(block.chunks.first())).map(hull_of).collect();
        let mut bands = bands::find(&hulls);
        if let [.., below, top @ Band { has_ceiling: false, .. }] = bands[..] {
            let lines = self.lines(cache, &[(top, (below.ceiling - below.floor) * 0.8), (below, 0.0)]);
            let [tall_enough, below] = [0, 1].map(|band| lines[band].iter().map(|line| line.area).sum::<f32>());
            if tall_enough < below * LEAST_TOP_STOREY {
                bands.pop();
            }
        }
        bands.extend(bands.last().and_then(|&last| roof::over(self, last)));
        bands
    }

    /// Returns the bands that are found, with the design's changes applied.
    fn bands(&self, changes: &[StoreyChange], cache: &mut Cache<Lines>) -> Result<Vec<Band>, Invalid> {
        let mut bands = self.found_bands(cache);
        let mut changes: Vec<_> =
            changes.iter().enumerate().filter(|(_, change)| change.unit.as_ref() == self.name).collect();
        changes.sort_by_key(|(_, change)| change.storey);
        for (index, change) in changes {
            let (field, place) = (Field::root().get("storeys").item(index), change.storey as usize - 1);
            match (change.floor, change.ceiling) {
                (Some(floor), Some(ceiling)) if place == bands.len() => {
                    bands.push(Band { floor, ceiling, has_ceiling: true, is_roof: false })
                }
                _ if place >= bands.len() => {
                    let next = bands.len() + 1;
                    return Err(field.get("storey").invalid(format!(
                        "there is no storey {}; to add one, number it {next} and give its `floor` and `ceiling`",
                        change.storey
                    )));
                }
                (floor, ceiling) => {
                    let band = &mut bands[place];
                    band.floor = floor.unwrap_or(band.floor);
                    band.ceiling = ceiling.unwrap_or(band.ceiling);
                    band.has_ceiling |= ceiling.is_some();
                    band.is_roof &= ceiling.is_none();
                }
            }
            let Band { floor, ceiling, .. } = bands[place];
            field.get("ceiling").require(ceiling > floor, || format!("be above the floor, which is at {floor}"))?;
            if (change.floor.is_some() || change.ceiling.is_some()) && self.carriers(bands[place]).is_empty() {
                return Err(field.invalid(format!("no chunk carries this storey, between {floor} and {ceiling} m")));
            }
        }
        Ok(bands)
    }

    fn carriers(&self, band: Band) -> Vec<ChunkId> {
        // Chunks that cross the band's waist count too, so that nothing is left to bridge it.
        let mut carriers = self.chunks_between(band.floor, band.ceiling);
        let solid = |chunk: ChunkId| &self.baked.chunks[chunk].solid;
        carriers.retain(|&chunk| {
            let bounds = solid(chunk).hull.bounds();
            (band.floor..band.ceiling).contains(&solid(chunk).centre.y)
                || (bounds.mins.y..bounds.maxs.y).contains(&band.waist())
        });
        carriers
    }

    fn storey(&self, band: Band, number: u32, lines: Vec<PlumbLine>) -> Storey {
        let carriers = self.carriers(band);
        let lines = if band.is_roof { roof::lines(self, band, &carriers) } else { lines };
        let solid = |chunk: ChunkId| &self.baked.chunks[chunk].solid;
        let volume: f32 = carriers.iter().map(|&chunk| solid(chunk).volume).sum();
        let centre = carriers.iter().map(|&chunk| solid(chunk).centre * (solid(chunk).volume / volume)).sum();
        let Band { floor, ceiling, .. } = band;
        Storey { unit: self.name.cloned(), number, floor, ceiling, centre, carriers, lines }
    }
}

pub fn find(
    building: &Building,
    baked: &mut Baked,
    tree: &Bvh,
    (cuts, cache): (&[Cut], &mut Cache<Lines>),
) -> Result<(), Invalid> {
    let named = building.parts.iter().flat_map(|part| &part.units);
    let names: BTreeSet<Option<&Name>> = named.clone().map(Some).chain([None]).collect();
    if let Some((index, unit)) =
        building.storeys.iter().enumerate().find_map(|(index, change)| {
            Some((index, change.unit.as_ref().filter(|&unit| !names.contains(&Some(unit)))?))
        })
    {
        return Err(Invalid::unknown(Field::root().get("storeys").item(index).get("unit").path, "unit", unit, named));
    }

    for name in names {
        let unit = Unit { name, parts: &building.parts, baked, tree, cuts };
        let bands: Vec<_> = unit.bands(&building.storeys, cache)?.into_iter().map(|band| (band, 0.0)).collect();
        let numbered = bands.iter().zip(unit.lines(cache, &bands)).zip(1..);
        let storeys: Vec<Storey> =
            numbered.map(|((&(band, _), lines), number)| unit.storey(band, number, lines)).collect();
        for storey in storeys {
            let id = StoreyId::from_index(baked.storeys.len());
            storey.carriers.iter().for_each(|&carrier| baked.chunks[carrier].storey = Some(id));
            baked.storeys.push(storey);
        }
    }
    Ok(())
}

/// Returns the level cut through a hull at `height`, which has no corners if it misses.
fn section(hull: &Hull, height: f32) -> Vec<DVec3> {
    let level = Plane { normal: DVec3::Y, offset: height.into() };
    let mut corners = Vec::new();
    for face in hull.faces() {
        let ring = hull.corners(face).map(|corner| corner.as_dvec3());
        for (from, to) in ring.clone().zip(ring.cycle().skip(1)) {
            let (here, there) = (level.distance(from), level.distance(to));
            if here <= 0.0 && there > 0.0 {
                corners.push(from.lerp(to, here / (here - there)));
            }
        }
    }
    polygon::wind(&mut corners, DVec3::Y, |&corner| corner);
    corners
}
