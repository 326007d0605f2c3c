//! Damage and support, tried on a building's state alone, with no physics world.

use super::building::Instance;
use super::building::causes::Reason;
use super::building::state::Holder;
use super::commands::{FractureBatch, FractureCommand};
use super::damage::chunks;
use super::damage::explosion::Explosion;
use super::damage::impact::Impact;
use super::damage::landing::Landing;
use super::support::overload::{self, AtRest};
use super::support::{islands, release, storeys, upward};
use crate::data::design::damage::Blast;
use crate::data::design::{Building, Layout, MaterialLibrary, Part, Rule, Shape};
use crate::data::id::{ChunkId, PartId, PieceId};
use crate::data::math::{Pose, Vec3};
use crate::data::motion::Motion;
use crate::data::tuned::Tuned;
use std::sync::Arc;

/// An active building of concrete boxes, each given by two corners and cut into cubes of one metre.
fn cubes(boxes: &[[[f32; 3]; 2]], support: Vec<Rule>) -> Instance {
    let part = |&[min, max]: &[[f32; 3]; 2]| {
        let shape = Shape::Box { min: min.into(), max: max.into() };
        Part::new("cubes", shape, "concrete").with_layout(Layout::Grid { cell: 1.0 })
    };
    let design = Building { parts: boxes.iter().map(part).collect(), support, ..Building::default() };
    let archetype = Arc::new(crate::bake(&design, &MaterialLibrary::default(), &mut ()).expect("it bakes").archetype);
    let tuned = Tuned::new(archetype.tuning(), &archetype).expect("its own tuning fits");
    let mut instance = Instance::new(archetype, Pose::IDENTITY, tuned.into(), Vec::new());
    instance.activate();
    instance
}

fn column(height: f32) -> Instance {
    cubes(&[[[0.0; 3], [1.0, height, 1.0]]], Vec::new())
}

/// A slab on three posts.
fn table(rule: Rule) -> Instance {
    let post = |x: f32| [[x, 0.0, 0.0], [x + 1.0, 3.0, 1.0]];
    cubes(&[post(0.0), post(3.0), post(6.0), [[0.0, 3.0, -2.0], [7.0, 3.3, 3.0]]], vec![rule])
}

fn chunk_at(instance: &Instance, x: f32, y: f32) -> ChunkId {
    let point = Vec3::new(x, y, 0.5);
    let mut chunks = instance.archetype.chunks().entries();
    chunks.find(|(_, chunk)| chunk.solid.distance_to_point(point) == 0.0).expect("a chunk there").0
}

fn destroy(instance: &mut Instance, chunk: ChunkId) {
    let mut batch = FractureBatch { commands: vec![FractureCommand::Pulverize(chunk)], ..FractureBatch::default() };
    batch.detach_destroyed(instance, Holder::Standing);
    instance.state.chunk_mut(chunk).holder = Holder::Dust;
}

/// The sizes of the islands that have no anchor, from the smallest.
fn loose_islands(instance: &mut Instance) -> Vec<usize> {
    let islands = islands::find_unanchored(&instance.archetype, &mut instance.state, 0);
    let mut sizes: Vec<usize> = islands.iter().map(Vec::len).collect();
    sizes.sort_unstable();
    sizes
}

/// The commands for a hit at a height of the column, with this many times the energy that breaks concrete.
fn strike(instance: &Instance, height: f32, overkill: f32) -> (FractureBatch, chunks::DamageResult) {
    let at = Vec3::new(0.5, height, 0.5);
    let joules = instance.tuned.materials[instance.material_id(ChunkId(0).into())].break_energy() * overkill;
    let damaged = Impact { from: at, to: at, radius: 0.01, joules, is_sharp: true }.damage(instance, Holder::Standing);
    let mut batch = FractureBatch::default();
    let result = chunks::fracture(instance, Holder::Standing, &damaged, &mut batch);
    (batch, result)
}

#[test]
fn a_hit_changes_nothing_until_its_commands_are_applied() {
    let mut column = column(9.0);
    let (mut batch, result) = strike(&column, 4.5, 1.01);
    assert!(batch.commands.contains(&FractureCommand::KnockOut(chunk_at(&column, 0.5, 4.5))));
    assert_eq!(
        (result.joules, result.mass),
        (column.material(ChunkId(0)).break_energy(), column.material(ChunkId(0)).density)
    );
    assert!(loose_islands(&mut column).is_empty());

    batch.apply_to_graph(&mut column, 0);
    assert!(batch.commands.is_empty());
    assert_eq!(loose_islands(&mut column), [1, 4]);
}

#[test]
fn weak_hits_add_up_and_a_hard_one_shatters() {
    let mut column = column(9.0);
    let struck = chunk_at(&column, 0.5, 4.5);
    let (mut first, result) = strike(&column, 4.5, 0.8);
    assert!(!result.gave_way);
    first.apply_to_graph(&mut column, 0);
    let (second, result) = strike(&column, 4.5, 0.8);
    assert!(result.gave_way && second.destroyed_chunks().next().is_none());
    assert!(strike(&column, 4.5, 2.5).0.destroyed_chunks().eq([struck]));
}

#[test]
fn a_blast_breaks_what_is_within_its_radius_and_cracks_what_is_beyond() {
    let column = column(12.0);
    let mut blast = Blast::new(Vec3::new(0.5, 6.0, 0.5));
    blast.radius *= 2.0 / blast.radius_for(column.material(ChunkId(0)).hardness);
    let damaged = Explosion(blast).damage(&column, Holder::Standing, |_| true).chunks;
    let count = |is_broken: bool| damaged.iter().filter(|hit| (hit.damage >= 1.0) == is_broken).count();
    assert_eq!((count(true), count(false)), (4, 2));
}

#[test]
fn a_hard_landing_breaks_bonds_and_a_soft_one_does_not() {
    let column = column(4.0);
    let pieces: Vec<PieceId> = column.archetype.chunks().ids().map(Into::into).collect();
    let broken_at = |speed: f32| {
        let change = Motion { linear: Vec3::Y * speed, ..Motion::default() };
        let (pose, at, normal) = (Pose::IDENTITY, Vec3::ZERO, Vec3::Y);
        let mut batch = FractureBatch::default();
        Landing { pieces: &pieces, pose, radius: 2.0, is_coarse: false, change, at, normal }
            .fracture(&column, &mut batch);
        let mut landed = column.clone();
        batch.apply_to_graph(&mut landed, 0);
        landed.state.bonds_broken
    };
    assert_eq!((broken_at(0.5), broken_at(100.0)), (0, 3));
}

#[test]
fn what_is_protected_takes_no_commands() {
    let mut column = column(4.0);
    column.state.hooks.protect(&column.archetype, &[PartId(0)], true);
    assert_eq!(strike(&column, 2.5, 100.0).0, FractureBatch::default());
    let mut batch = FractureBatch::default();
    release::cut_loose(&column, &[chunk_at(&column, 0.5, 2.5)], &mut batch);
    release::crumble(&column, Holder::Standing, &mut batch);
    assert_eq!(batch, FractureBatch::default());
}

#[test]
fn a_storey_fails_when_less_is_left_than_its_margin_allows() {
    let mut table = table(Rule::Margin { margin: 2.0 });
    let [west, middle] = [0.5, 3.5].map(|x| chunk_at(&table, x, 1.5));
    destroy(&mut table, west);
    assert!(storeys::failures(&table).is_empty());
    destroy(&mut table, middle);
    let [(_, Reason::Margin { area, .. })] = storeys::failures(&table)[..] else { panic!("one storey should fail") };
    assert!((area.share() - 1.0 / 3.0).abs() < 0.02, "{area:?}");
}

#[test]
fn what_stood_on_a_lost_chunk_has_no_upward_support_even_if_it_hangs_on() {
    let mut table = table(Rule::Upward);
    let [lost, above] = [1.5, 2.5].map(|y| chunk_at(&table, 0.5, y));
    destroy(&mut table, lost);
    assert!(loose_islands(&mut table).is_empty());
    assert!(upward::find_unsupported(&table.archetype, &mut table.state).contains(&above));
}

#[test]
fn an_overloaded_cantilever_breaks_at_its_root() {
    let mut gallows = cubes(&[[[0.0; 3], [1.0, 1.0, 1.0]], [[1.0, 0.5, 0.0], [15.0, 1.0, 1.0]]], vec![Rule::Stress]);
    let failures = AtRest::of(&gallows).failures;
    overload::break_bonds(&gallows, &failures[..1]).apply_to_graph(&mut gallows, 0);
    assert_eq!(loose_islands(&mut gallows), [14]);
}
