//! A frame of one-metre concrete cubes: a slab every four metres, on columns four metres apart.

use super::sample::{Failure, Sample};
use std::sync::Arc;
use topple_sim::design::{Building, Design, Layout, MaterialLibrary, Materials, Part, Repeat, Rule, Shape};
use topple_sim::math::Vec3;
use topple_sim::text::Source;
use topple_sim::{Archetype, ChunkId, Structure};

const BAY: u32 = 4;

/// The material is weak enough for one row of columns to be crushed. Its cubes never break up, like the peer's.
const MATERIALS: &str = r#"(materials: {"frame": (like: "concrete", compression: 10e6, fragment_size: 10.0)})"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CubeFrame {
    /// The frame's width and depth, in cubes.
    pub width: u32,
    pub storeys: u32,
}

impl CubeFrame {
    /// The frame of 2,620 cubes.
    pub const SMALL: Self = Self { width: 13, storeys: 12 };
    /// The frame of 10,945 cubes.
    pub const LARGE: Self = Self { width: 17, storeys: 30 };

    pub fn design(self, layout: Layout) -> Building {
        let (mut building, bay, width) = (Building::default(), BAY as f32, self.width as f32);
        let columns = self.width.div_ceil(BAY);
        let repeats = [("x", columns, Vec3::X), ("storey", self.storeys, Vec3::Y), ("z", columns, Vec3::Z)];
        building.repeats = repeats.map(|(name, times, along)| (name.into(), Repeat::new(times, along * bay))).into();
        let part = |name: &str, bottom: f32, max: Vec3, repeats: &[&str]| {
            let mut part = Part::new(name, Shape::Box { min: Vec3::Y * bottom, max }, "frame").with_layout(layout);
            part.repeat = repeats.iter().map(|&name| name.into()).collect();
            part
        };
        building.parts = vec![
            part("footing", 0.0, Vec3::ONE, &["x", "z"]),
            part("column", 1.0, Vec3::ONE.with_y(bay), &["x", "z", "storey"]),
            part("slab", bay, Vec3::new(width, bay + 1.0, width), &["storey"]),
        ];
        building.support = vec![Rule::Stress];
        building
    }

    pub fn bake(self) -> Result<Arc<Archetype>, Failure> {
        Ok(topple_sim::bake(&self.design(Layout::Grid { cell: 1.0 }), &library()?, &mut ())?.archetype.into())
    }
}

pub fn library() -> Result<MaterialLibrary, Failure> {
    Ok(Materials::from_source(&Source::from_bytes("materials.ron", MATERIALS.as_bytes())?)?.resolve()?)
}

/// Returns the cubes of the ground storey's columns that stand where `is_cut` says.
pub fn ground_columns(archetype: &Archetype, is_cut: impl Fn(Vec3) -> bool) -> Vec<ChunkId> {
    let centres = archetype.chunks().entries().map(|(id, chunk)| (id, chunk.solid.centre()));
    centres.filter(|&(_, at)| (1.0..BAY as f32).contains(&at.y) && is_cut(at)).map(|(id, _)| id).collect()
}

/// Returns the ground storey's cubes of the corner column and of the next one.
pub fn two_columns(archetype: &Archetype) -> Vec<ChunkId> {
    ground_columns(archetype, |at| at.z < 1.0 && at.x < 1.0 + BAY as f32)
}

/// Times the solve from the archetype to every bond's stress.
pub fn solve_cold(archetype: &Arc<Archetype>) -> Result<Sample, Failure> {
    Sample::of_job(|| {
        Structure::new(archetype.clone(), archetype.tuning()).map(|whole| (whole.settled_stress(), whole))
    })
}

/// Times the solve from the answer for the whole frame to that without two columns.
pub fn solve_cut(archetype: &Arc<Archetype>) -> Result<Sample, Failure> {
    let (mut structure, cut) = (Structure::new(archetype.clone(), archetype.tuning())?, two_columns(archetype));
    structure.settled_stress();
    Sample::of_job(|| {
        structure.remove(&cut);
        Ok::<_, Failure>(structure.settled_stress())
    })
}
