//! The samples, set up as the benchmarks run them.

use super::kit::sample::Failure;
use crate::project::document::{BakeCache, Document};
use topple_sim::Scene;
use topple_sim::design::{Action, Budgets, Layout, Region, Scenario};
use topple_sim::math::Vec3;

/// A collapse runs long enough for the rubble to settle, and to be timed lying there.
const COLLAPSE_SECS: f32 = 40.0;

pub fn open(sample: &str) -> Result<Document, Failure> {
    let sample = crate::project::document::Sample::named(sample).ok_or("a sample is missing")?;
    Ok(Document::read(crate::project::document::Location::Sample(sample))?)
}

/// Bakes a sample with the default budgets, whatever the sample's own.
pub fn bake(document: &Document) -> Result<Scene, Failure> {
    let mut scene = document.bake(&mut BakeCache::default())?.scene;
    scene.project.budgets = Budgets::default();
    Ok(scene)
}

pub fn scenario(scene: &Scene, name: &str) -> Result<Scenario, Failure> {
    let mut scenario = scene.scenarios.get(&name.into()).ok_or("a sample's scenario is missing")?.clone();
    scenario.expect.clear();
    Ok(scenario)
}

pub fn house() -> Result<(Scene, Scenario), Failure> {
    let scene = bake(&open("house")?)?;
    let mut scenario = scenario(&scene, "demolition")?;
    scenario.seconds = COLLAPSE_SECS;
    Ok((scene, scenario))
}

pub fn office(is_voronoi: bool) -> Result<(Scene, Scenario), Failure> {
    let mut document = open("office")?;
    let library = document.library()?;
    if is_voronoi {
        for part in document.buildings.values_mut().flat_map(|file| &mut file.edit().parts) {
            let layout = part.layout.or(library.get(&part.material).map(|material| material.layout));
            if let Some(Layout::Grid { cell }) = layout {
                part.layout = Some(Layout::Voronoi { cell, unevenness: 0.6 });
            }
        }
    }
    let scene = bake(&document)?;
    let mut scenario = scenario(&scene, "topple")?;
    scenario.seconds = COLLAPSE_SECS;
    Ok((scene, scenario))
}

/// The office is felled onto the flats, as the first building of each other kind loses most of its ground storey.
/// There is no viewer, so all are in full detail.
pub fn five_collapses(district: &Scene) -> Result<Scenario, Failure> {
    let mut scenario = scenario(district, "neighbour")?;
    scenario.actions.retain(|action| matches!(action, Action::Remove { .. }));
    for (name, blueprint) in district.buildings.iter().filter(|(name, _)| name.as_str() != "office") {
        let mut others = district.project.placed.iter().skip(2);
        let placement = others.find(|placement| placement.building == *name).ok_or("a building is not placed")?;
        let bounds = blueprint.archetype.bounds().scaled(Vec3::splat(placement.scale)).transform_by(&placement.pose());
        let min = bounds.mins.with_x(bounds.mins.x + bounds.extents().x / 4.0);
        scenario
            .actions
            .push(Action::new(1.5, topple_sim::Damage::Remove(Region::Box { min, max: bounds.maxs.with_y(2.5) })));
    }
    scenario.seconds = COLLAPSE_SECS;
    Ok(scenario)
}

/// Repeats the district this many times over, side by side.
pub fn repeated(district: &Scene, times: u32) -> Scene {
    let mut scene = district.clone();
    let copies = (0..times).flat_map(|copy| district.project.placed.iter().map(move |placement| (copy, placement)));
    let moved = copies.map(|(copy, placement)| {
        let mut placement = placement.clone();
        placement.at.z += copy as f32 * 420.0;
        placement
    });
    scene.project.placed = moved.collect();
    scene
}

/// Returns a scenario in which a viewer walks through and nothing else happens.
pub fn stroll() -> Scenario {
    let mut scenario = Scenario::default();
    let viewer = |time: f32| Action::Viewer { time, at: Vec3::new(15.0 + time * 5.0, 2.0, 12.0) };
    scenario.seconds = 10.0;
    scenario.actions = vec![viewer(0.0), viewer(10.0)];
    scenario
}
