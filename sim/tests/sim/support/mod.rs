//! Why buildings stand and fall, and what they can say about it.

mod closed_forms;
mod connectivity;
mod explaining;
mod hinges;
mod samples;
mod spans;
mod storeys;
mod stress;

use crate::scenes::*;
use std::sync::Arc;
use topple_sim::design::{Brush, Building, Layout, Materials, Part, Region, Rule, Stroke};
use topple_sim::math::Vec3;
use topple_sim::{Archetype, Damage, Event, Structure};

/// The weight of a cubic metre of concrete, in newtons.
const CONCRETE_WEIGHT: f32 = 2400.0 * GRAVITY;

fn gridded(material: &str, min: [f32; 3], max: [f32; 3], cell: f32) -> Part {
    block(material, min, max).with_layout(Layout::Grid { cell })
}

fn ruled(rule: Rule, mut design: Building) -> Building {
    design.support = vec![rule];
    design
}

fn anchored(mut design: Building, region: Region) -> Building {
    design.paint.push(Stroke::new(Brush::Anchor, region));
    design
}

/// `changes` are the entries of a `materials.ron`.
fn baked_with(design: &Building, changes: &str) -> Arc<Archetype> {
    baked_in(design, &format!("Materials(version: 1, materials: {{ {changes} }})"))
}

fn baked_in(design: &Building, materials: &str) -> Arc<Archetype> {
    let library = from_ron::<Materials>(materials).expect("good text").resolve().expect("good materials");
    Arc::new(topple_sim::bake(design, &library, &mut ()).expect("the design bakes").archetype)
}

fn structure(archetype: &Arc<Archetype>) -> Structure {
    Structure::new(archetype.clone(), archetype.tuning()).expect("its own tuning fits")
}

/// A concrete beam of half-metre cubes, 3 m up, from an anchor that ends at x = 0.
fn cantilever(length: f32) -> Building {
    let beam = gridded("concrete", [-0.5, 3.0, 0.0], [length, 3.5, 0.5], 0.5);
    anchored(ruled(Rule::Stress, building([beam])), region([-1.0; 3], [0.0, 9.0, 1.0]))
}

/// The tension at a [`cantilever`]'s root, in Pa.
fn root_tension(length: f32) -> f32 {
    3.0 * CONCRETE_WEIGHT * length * length / 0.5
}

fn remove_at(centre: Vec3) -> Damage {
    Damage::Remove(Region::Sphere { at: centre, radius: 0.01 })
}

fn damaged_bonds(yard: &Yard) -> usize {
    let building = yard.building();
    building.archetype().bonds().ids().filter(|&bond| building.bond_health(bond) < 1.0).count()
}

fn failed_storeys(yard: &Yard) -> Vec<u32> {
    let storeys = yard.building().archetype().storeys();
    let number = |event: &Event| match *event {
        Event::StoreyFailed { storey, .. } => Some(storeys[storey].number),
        _ => None,
    };
    yard.events.iter().filter_map(number).collect()
}

/// The seconds that pass until it holds, or nothing if `most` are too few.
fn seconds_until(yard: &mut Yard, most: f32, holds: impl Fn(&Yard) -> bool) -> Option<f32> {
    (1..=yard.runner.step_at(most)).find(|_| holds(yard.step())).map(|steps| steps as f32 / 60.0)
}
