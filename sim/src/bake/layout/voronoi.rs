//! Irregular cells: each holds the points nearest to one seeded site.

use crate::data::geometry::{Plane, Polytope};
use crate::data::math::{DVec3, around};
use crate::data::random::Random;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// A patch of fine or of coarse cells holds at most this many cells.
const PATCH: usize = 48;

/// A Voronoi layout. Its sites are kept in a space that is squeezed along x by `stretch`, where cells are round.
pub struct Voronoi {
    pub cell: f64,
    pub stretch: f64,
    pub unevenness: f64,
}

impl Voronoi {
    fn squeeze(&self) -> DVec3 {
        DVec3::new(1.0 / self.stretch, 1.0, 1.0)
    }

    /// Returns the thickness, in cells, under which a block gets a single layer of them. Planks go through thicker
    /// walls.
    fn one_layer(&self) -> f64 {
        if self.stretch > 1.0 { 2.2 } else { 1.5 }
    }

    pub fn count(&self, size: DVec3) -> f64 {
        let cells = size * self.squeeze() / self.cell;
        cells.map(|cells| if cells < self.one_layer() { 1.0 } else { cells }).element_product().round()
    }

    /// Spreads `count` sites over the block's box, and keeps those in the block.
    pub fn cut(&self, block: &Polytope, count: usize, mut random: Random) -> Vec<Polytope> {
        let (min, max) = block.bounds();
        let (mut min, mut max) = (min * self.squeeze(), max * self.squeeze());
        // Sites near the middle of a thin wall give cells that go right through and can slide out.
        for axis in 0..3 {
            let size = max[axis] - min[axis];
            if size < self.cell * self.one_layer() {
                min[axis] += size * 0.42;
                max[axis] -= size * 0.42;
            }
        }
        let mut sites = Vec::with_capacity(count);
        self.scatter(min, max, count, &mut random, &mut sites);
        sites.retain(|&site| block.contains(site / self.squeeze()));
        self.cells(block, &sites)
    }

    /// Returns exactly `count` cells, with sites well apart, however little of its box the solid fills.
    pub fn split(&self, solid: &Polytope, count: usize, mut random: Random) -> Vec<Polytope> {
        let corners: Vec<DVec3> = solid.vertices.iter().map(|&corner| corner * self.squeeze()).collect();
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let mut sites: Vec<DVec3> = Vec::with_capacity(count);
        for _ in 0..count {
            let candidates = [(); 4].map(|()| {
                let [a, b] = [(); 2].map(|()| corners[(random.bits() % corners.len() as u64) as usize]);
                middle.lerp(a.lerp(b, random.between(0.0, 1.0)), random.between(0.3, 0.8))
            });
            let room = |site: &DVec3| sites.iter().map(|other| other.distance_squared(*site)).fold(f64::MAX, f64::min);
            sites.extend(candidates.into_iter().max_by(|a, b| room(a).total_cmp(&room(b))));
        }
        self.cells(solid, &sites)
    }

    /// Halves the box again and again, giving each half a seeded share of the sites.
    fn scatter(&self, min: DVec3, max: DVec3, count: usize, random: &mut Random, sites: &mut Vec<DVec3>) {
        if count <= 1 {
            let within = DVec3::from_array([(); 3].map(|()| random.between(0.12, 0.88)));
            return sites.push(min + (max - min) * within);
        }
        let skew = if (4..=PATCH).contains(&count) { self.unevenness * random.between(-0.3, 0.3) } else { 0.0 };
        let room = (count / 2) as f64 / count as f64;
        let lower = (((room + skew) * count as f64).round() as usize).clamp(1, count - 1);
        let axis = (max - min).max_position();
        let (mut lower_max, mut upper_min) = (max, min);
        lower_max[axis] = min[axis] + (max[axis] - min[axis]) * room;
        upper_min[axis] = lower_max[axis];
        self.scatter(min, lower_max, lower, random, sites);
        self.scatter(upper_min, max, count - lower, random, sites);
    }

    fn cells(&self, block: &Polytope, sites: &[DVec3]) -> Vec<Polytope> {
        if sites.len() < 2 {
            return vec![block.clone()];
        }
        let leaves: Vec<_> = sites.iter().map(|site| around(site.as_vec3(), self.cell as f32 * 0.01)).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        (0..sites.len()).filter_map(|site| self.cell(block, sites, site, &tree)).collect()
    }

    fn cell(&self, block: &Polytope, sites: &[DVec3], index: usize, tree: &Bvh) -> Option<Polytope> {
        let site = sites[index];
        let mut cell = block.clone();
        let (mut searched, mut radius) = (0.0, self.cell * 2.5);
        loop {
            let bounds = around(site.as_vec3(), radius as f32);
            let mut near: Vec<(f64, u32)> =
                tree.intersect_aabb(&bounds).map(|other| (sites[other as usize].distance(site), other)).collect();
            near.retain(|&(distance, _)| distance > searched && distance <= radius);
            near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            for (_, other) in near {
                let other = sites[other as usize];
                let normal = ((other - site) * self.squeeze()).normalize();
                cell = cell.clipped(Plane::through((site + other) / 2.0 / self.squeeze(), normal), true)?;
            }
            // A site more than twice as far as the cell's farthest corner cannot cut it.
            let reach = cell.vertices.iter().map(|&v| (v * self.squeeze()).distance(site)).fold(0.0, f64::max);
            if reach * 2.0 <= radius {
                return Some(cell);
            }
            searched = radius;
            radius = (radius * 2.0).min(reach * 2.001);
        }
    }
}
