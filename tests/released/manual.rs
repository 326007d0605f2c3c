//! Uses every Rust name that the first release's manual gives, as a program of that time did.
//!
//! `.ci/released` builds it beside that manual's snippets, and runs it beside exports of the release's samples.

use std::error::Error;
use std::sync::Arc;
use topple_sim::capture::{Capture, Recorder, Setup};
use topple_sim::design::{Building, FilePath, Materials, Part, Region, Shape};
use topple_sim::draw::{Lines, Mesh};
use topple_sim::effects::{CueKind, Cues};
use topple_sim::math::{Aabb, IVec3, Pose, Vec3};
use topple_sim::rapier3d::prelude::{InteractionGroups, PhysicsWorld, RigidBodyBuilder};
use topple_sim::voxels::{Cells, Grid, Swatch};
use topple_sim::{
    Allocation, Blueprint, Damage, Destruction, Event, Instigator, Lod, Models, Oven, PieceState, Progress, Ray,
    RunOptions, Runner, Save, Scene, SetPiece, Settings, Spawn, Sweep, Watcher, copy_of, mesh,
};

type Outcome = Result<(), Box<dyn Error>>;

const PLAYER: Instigator = Instigator(7);

fn step(destruction: &mut Destruction, world: &mut PhysicsWorld) {
    destruction.before_step(&mut *world);
    world.step();
    destruction.after_step(world);
}

fn damages_and_asks_a_building() -> Outcome {
    let (mut world, mut settings) = (PhysicsWorld::new(), Settings::default());
    settings.budgets.bodies = 300;
    settings.lod.lod1 = 80.0;
    settings.lifecycle.merge = false;
    settings.seed = 3;
    settings.projectile_groups = InteractionGroups::all();
    settings.monitor = true;
    let mut destruction = Destruction::new(settings)?;
    destruction.set_settings(&settings)?;

    let mut spawn = Spawn::from(&Blueprint::read("exported/house.topple")?);
    spawn.name = "house".into();
    spawn.pose = Pose::IDENTITY;
    spawn.scale = 1.0;
    spawn.groups = InteractionGroups::all();
    spawn.debris_groups = InteractionGroups::all();
    spawn.anchor_to = vec![Aabb::new(Vec3::new(-9.0, -1.0, -9.0), Vec3::new(9.0, 0.01, 9.0))];
    let archetype = spawn.archetype.clone();
    let house = destruction.spawn(&mut world, spawn)?;
    destruction.set_tuning(&mut world, house, archetype.tuning())?;
    destruction.set_viewers(&[Vec3::new(0.0, 2.0, 10.0)]);
    destruction.credit(world.bodies.insert(RigidBodyBuilder::fixed()), Some(PLAYER));
    step(&mut destruction, &mut world);
    assert!(!Mesh::intact(&archetype, Lod::Coarse).is_empty());

    let (from, to) = (Vec3::new(-1.1, 1.6, 10.0), Vec3::new(-1.1, 1.6, 0.0));
    let hit = destruction.cast_ray(from, to).ok_or("the ray missed")?;
    let (collider, _) = world.colliders.iter().next().ok_or("the house has no collider")?;
    let (_, piece) = destruction.piece_at(collider, hit.at).ok_or("no piece is where the ray hit")?;
    let wall = archetype.parts()[archetype.chunks()[piece.chunk].part].name.clone();
    assert!(!Mesh::of_piece(&archetype, &piece).is_empty());

    destruction.protect(house, &wall, true)?;
    destruction.queue_by(Ray::new(from, to), PLAYER)?;
    step(&mut destruction, &mut world);
    assert_eq!(destruction.building(house).and_then(|house| house.standing_of(&wall)), Some(1.0));

    destruction.protect(house, &wall, false)?;
    destruction.release(house, &wall, Some(PLAYER))?;
    destruction.queue(Sweep::new([Vec3::new(4.0, 1.0, 4.0), Vec3::new(4.0, 2.0, 4.0)], Vec3::NEG_Z * 2.0))?;
    let corner = Region::Sphere { at: Vec3::new(-4.0, 1.0, -3.0), radius: 1.0 };
    destruction.queue(Damage::Remove(corner))?;
    step(&mut destruction, &mut world);
    assert!(!destruction.moved().is_empty() && destruction.counters().bonds_broken > 0);
    destruction.set_display_lag(0.01);
    let building = destruction.building(house).ok_or("the house has gone")?;
    let loose = building.pieces().find(|piece| piece.state == PieceState::Moving).ok_or("nothing came loose")?;
    assert!(building.piece(loose.id).is_some() && !building.why(loose.id).is_empty());
    assert!(!building.is_intact() && building.islands().count() > 0 && building.storeys().count() > 0);
    assert!(building.pieces().any(|piece| matches!(piece.state, PieceState::Dust | PieceState::Split)));
    assert!(!Lines::Bonds.of(&building).is_empty());
    assert_eq!(destruction.proxies().filter(|proxy| proxy.navigation).count(), 0);
    assert!(destruction.violations().is_empty() && !destruction.costs().is_empty());
    let _ = (destruction.timings(), destruction.projectiles().count(), Allocation::current());

    destruction.settle_resting();
    destruction.clear_debris(corner)?;
    destruction.reset(&mut world, house);
    assert!(destruction.building(house).is_some_and(|house| house.is_intact()));
    destruction.despawn(&mut world, house);
    assert!(destruction.building(house).is_none());
    Ok(())
}

/// Returns whom an event blames. It names each event, and each field that the manual gives.
fn blamed(event: &Event) -> Option<Instigator> {
    match *event {
        Event::Hit { material: _, joules: _, broke: _, by, .. }
        | Event::PartLost { by, .. }
        | Event::StoreyFailed { by, .. }
        | Event::Collapsed { by, .. }
        | Event::Debris { state: _, by, .. } => by,
        Event::Shattered { fragments: _, first: _, .. }
        | Event::Dust { velocity: _, .. }
        | Event::Impact { .. }
        | Event::Evicted { .. }
        | Event::Loosened { .. }
        | Event::StoreyGroans { .. }
        | Event::Overloaded { .. }
        | Event::Felled { .. }
        | Event::LodChanged { .. }
        | Event::Resisted { impulse: _, .. } => None,
        _ => None,
    }
}

fn plays_a_set_piece_with_its_events_and_cues() -> Outcome {
    let (scene, mut world) = (Scene::read("exported-bridge/scene.ron")?, PhysicsWorld::new());
    let mut destruction = Destruction::new(Settings::of(&scene.project))?;
    let (bridge, player) = (destruction.spawn_scene(&mut world, &scene)?[0], PLAYER);
    include!("games.snippet");

    let mut tuned = Cues::default();
    tuned.merge_metres = 2.0;
    tuned.per_second = 20.0;
    let (mut is_blamed, mut played) = (false, 0);
    let mut play = |_, _, _, _, _| played += 1;
    for _ in 0..180 {
        step(&mut destruction, &mut world);
        is_blamed |= destruction.events().iter().any(|event| blamed(event) == Some(PLAYER));
        include!("picture.snippet");
        for cue in tuned.step(&destruction) {
            use CueKind::{Break, Collapse, Crumble, Groan, Impact};
            assert!(matches!(cue.kind, Break | Impact | Crumble | Groan | Collapse));
            assert!((cue.volume + cue.spread + cue.seconds + cue.velocity.length()).is_finite());
        }
    }
    assert!(is_blamed && played > 0 && destruction.building(bridge).is_some_and(|bridge| bridge.standing() < 1.0));
    Ok(())
}

fn records_copies_and_saves_a_run() -> Outcome {
    let (scene, mut world) = (Scene::read("exported/scene.ron")?, PhysicsWorld::new());
    let scenario = &scene.scenarios[&"demolition".into()];
    let mut runner = Runner::new(&mut world, &scene, scenario, RunOptions::default())?;
    let mut recorder = Recorder::with_setup(Vec::new(), "demolition", Setup::new(&scene, scenario, 0))?;
    for _ in 0..40 {
        runner.step(&mut world);
        recorder.record(runner.destruction())?;
    }
    assert_eq!(Capture::from_bytes(&recorder.finish()?)?.steps.len(), 40);

    let (mut snapshot, mut its_world) = (runner.clone(), copy_of(&world));
    runner.step(&mut world);
    snapshot.step(&mut its_world);
    assert_eq!(runner.destruction().hash(), snapshot.destruction().hash());
    let save = Save::from_bytes(&runner.destruction().save().to_bytes())?;
    snapshot.destruction_mut().load(&mut its_world, &save)?;
    Watcher::new(|| {})?.watch("exported".as_ref())?;
    Ok(())
}

struct Grids;

impl Models for Grids {
    fn voxels(&mut self, _: &FilePath) -> Result<Arc<Grid>, String> {
        let cube = Cells::new(IVec3::ZERO, IVec3::splat(6));
        let mut grid = Grid::new(cube, vec![Swatch::colored("grey", [99; 3])])?;
        grid.fill(cube, Some(0));
        Ok(Arc::new(grid))
    }
}

#[expect(unused_variables, reason = "the snippet does not use its bake")]
fn bakes_voxels_and_a_mesh() -> Outcome {
    let (mut building, library) = (Building::default(), Materials::default().resolve()?);
    include!("voxels.snippet");
    let cube = Oven::default().bake(&building, &library, &mut Grids, &Progress::default())?.archetype;
    assert!(cube.chunks().iter().flat_map(|chunk| chunk.solid.facets()).any(|facet| facet.covered_by.is_some()));

    let corners = vec![Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 2.0, Vec3::Z * 2.0];
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(|corners| mesh::Triangle::new(corners, None));
    let spike = mesh::Mesh::new(vec![mesh::Object::new("spike", corners, faces.into())], Vec::new(), Vec::new())?;
    building.parts = vec![Part::new("spike", Shape::model(FilePath::new("spike".as_ref())), "stone")];
    let spike = topple_sim::bake(&building, &library, &mut Arc::new(spike))?.archetype;
    let (chunk, _) = spike.chunks().entries().next().ok_or("the mesh gave no chunk")?;
    assert!(spike.damaged(chunk).is_none() && spike.stand_ins().is_empty());
    assert!(spike.finishes().is_empty() && spike.images().is_empty());
    Ok(())
}

fn main() -> Outcome {
    damages_and_asks_a_building()?;
    plays_a_set_piece_with_its_events_and_cues()?;
    records_copies_and_saves_a_run()?;
    bakes_voxels_and_a_mesh()
}
