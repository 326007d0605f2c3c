//! Jobs at two sizes, one ten times the other.

use super::kit::frame::{self, CubeFrame};
use super::kit::sample::{Failure, Run, Sample};
use super::scenes;
use crate::import::ModelFiles;
use std::fmt::Write;
use topple_sim::design::{Action, Building, FilePath, Layout, MaterialLibrary, Part, Placement, Scenario, Shape};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{Cuboid, PhysicsWorld};
use topple_sim::{Ray, RunOptions, Runner};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Bakes 1,300 or 13,000 chunks.
    Bake,
    /// Bakes 10,500 or 106,000 voxels.
    Voxels,
    /// Imports 10,240 or 102,400 triangles.
    Import,
    /// Imports 833 or 8,330 bricks, each a shell of its own.
    Shells,
    /// Solves the stress of 1,300 or 13,000 chunks.
    Stress,
    /// Bakes 9,000 or 90,000 parts.
    Parts,
    /// Plays a second of 100 or 1,000 houses, each of which is hit by a ray.
    Houses,
    /// Spawns 20 or 200 houses, each at a scale of its own.
    Scales,
}

pub fn prepare(job: Job, is_large: bool) -> Result<Run<'static>, Failure> {
    let frame = CubeFrame { width: 13, storeys: if is_large { 61 } else { 6 } };
    let baking = |layout| -> Result<Run, Failure> {
        let (design, library) = (frame.design(layout), frame::library()?);
        Ok(Box::new(move |_| Sample::of_job(|| topple_sim::bake(&design, &library, &mut ()))))
    };
    match job {
        Job::Bake => baking(Layout::Voronoi { cell: 1.0, unevenness: 0.6 }),
        Job::Voxels => baking(Layout::Voxels { cell: 0.5 }),
        Job::Import => importing(&tower(if is_large { 400 } else { 40 })?),
        Job::Shells => importing(&bricks(if is_large { 8330 } else { 833 })?),
        Job::Parts => {
            let design = cubes(if is_large { 100 } else { 10 });
            Ok(Box::new(move |_| Sample::of_job(|| topple_sim::bake(&design, &MaterialLibrary::default(), &mut ()))))
        }
        Job::Houses => houses(if is_large { 1000 } else { 100 }, true),
        Job::Scales => houses(if is_large { 200 } else { 20 }, false),
        Job::Stress => {
            let archetype = frame.bake()?;
            Ok(Box::new(move |_| frame::solve_cold(&archetype)))
        }
    }
}

/// Returns a block of half-metre cubes that is 90 wide and 10 high. Each is a part of its own.
fn cubes(depth: u32) -> Building {
    let cube = |index: u32| {
        let min = Vec3::new((index % 90) as f32, (index / 90 % 10) as f32, (index / 900) as f32) * 0.5;
        Part::new(format!("cube {index}"), Shape::Box { min, max: min + 0.5 }, "concrete").with_layout(Layout::Whole)
    };
    let mut design = Building::default();
    design.parts = (0..900 * depth).map(cube).collect();
    design
}

/// Times a second of rows of houses, from their spawning. If they are not hit, each has a scale of its own.
fn houses(count: u32, are_hit: bool) -> Result<Run<'static>, Failure> {
    let (mut scene, mut scenario) = (scenes::bake(&scenes::open("house")?)?, Scenario::default());
    let placed = |index: u32| {
        let mut placement = Placement::new("house");
        placement.at = Vec3::new((index % 40) as f32, 0.0, (index / 40) as f32) * 20.0;
        placement.scale = if are_hit { 1.0 } else { 1.0 + index as f32 / 1000.0 };
        placement
    };
    scene.project.placed = (0..count).map(placed).collect();
    let ray = |wall: Vec3| Action::new(0.0, Ray::new(wall + Vec3::Z * 8.0, wall));
    let walls = scene.project.placed.iter().map(|placement| placement.at + Vec3::new(-1.1, 1.6, 0.0));
    scenario.actions = walls.filter(|_| are_hit).map(ray).collect();
    scenario.seconds = 1.0;
    let play = move || {
        let (mut world, mut options) = (PhysicsWorld::new(), RunOptions::default());
        options.monitor = false;
        let mut runner = Runner::new(&mut world, &scene, &scenario, options)?;
        while !runner.is_finished() {
            runner.step(&mut world);
        }
        Ok::<_, Failure>((runner, world))
    };
    Ok(Box::new(move |_| Sample::of_job(&play)))
}

/// Times the reading, repairing and baking of an OBJ file.
fn importing(obj: &str) -> Result<Run<'static>, Failure> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("model.obj");
    crate::disk::replace(&path, obj.as_bytes())?;
    let mut design = Building::default();
    design.parts.push(Part::new("model", Shape::model(FilePath::new("model.obj".as_ref())), "stone"));
    Ok(Box::new(move |_| {
        let mut models = ModelFiles::default().for_building(folder.path(), std::iter::once(path.clone()));
        Sample::of_job(|| topple_sim::bake(&design, &MaterialLibrary::default(), &mut models))
    }))
}

/// Writes a hollow, round tower of 12 m. Its wall is one closed surface, of `rings` outside and as many inside.
fn tower(rings: u32) -> Result<String, std::fmt::Error> {
    const SIDES: u32 = 64;
    let mut text = String::new();
    for ring in 0..2 * rings {
        let (rung, inset) = if ring < rings { (ring, 0.0) } else { (2 * rings - 1 - ring, 0.6) };
        let up = rung as f32 / (rings - 1) as f32;
        let radius = 3.5 + 2.0 * (up - 0.5) * (up - 0.5) - inset;
        for side in 0..SIDES {
            let (sine, cosine) = (side as f32 / SIDES as f32 * std::f32::consts::TAU).sin_cos();
            writeln!(text, "v {} {} {}", radius * sine, up * 12.0, radius * cosine)?;
        }
    }
    let vertex = |ring: u32, side: u32| 1 + ring % (2 * rings) * SIDES + side % SIDES;
    for (ring, side) in (0..2 * rings).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, round)| vertex(ring + up, side + round));
        writeln!(text, "f {a} {b} {c} {d}")?;
    }
    Ok(text)
}

/// Writes a wall of bricks in running bond, each as an object.
fn bricks(count: u32) -> Result<String, std::fmt::Error> {
    const SIZE: Vec3 = Vec3::new(0.25, 0.08, 0.12);
    let (mut text, across) = (String::new(), (count / 3).isqrt() + 1);
    let (corners, triangles) = Cuboid::new(SIZE / 2.0).to_trimesh();
    for brick in 0..count {
        let (course, place) = (brick / across, brick % across);
        let middle = Vec3::new(place as f32 + (course % 2) as f32 / 2.0, course as f32 + 0.5, 0.0) * SIZE;
        writeln!(text, "o brick {brick}")?;
        for Vec3 { x, y, z } in corners.iter().map(|corner| corner + middle) {
            writeln!(text, "v {x} {y} {z}")?;
        }
        for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|corner| brick * 8 + corner + 1)) {
            writeln!(text, "f {a} {b} {c}")?;
        }
    }
    Ok(text)
}
