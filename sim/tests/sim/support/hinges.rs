//! Bonds that yield before they part.

use super::*;
use topple_sim::math::Pose;
use topple_sim::{Blast, Blueprint, PieceState, Save, Scene};

const HEIGHT: f32 = 14.0;

/// A square beam in one-metre chunks, clamped at x = 0 and, if `is_held_twice`, at its other end.
fn beam(material: &str, depth: f32, length: f32, is_held_twice: bool) -> Building {
    let bar = |from: f32, to: f32| gridded(material, [from, HEIGHT, 0.0], [to, HEIGHT + depth, depth], 1.0);
    let clamps = [-1.0, length].into_iter().take(1 + usize::from(is_held_twice));
    clamps.fold(ruled(Rule::Stress, building([bar(0.0, length)])), |mut design, x| {
        design.parts.push(bar(x, x + 1.0));
        anchored(design, region([x + 0.3, 0.0, -1.0], [x + 0.7, 20.0, 1.0]))
    })
}

/// The length at which w·L² / `divisor` is `load` times the plastic moment of a steel beam this deep.
fn steel_length(depth: f32, load: f32, divisor: f32) -> f32 {
    let steel = physical("steel");
    (load * divisor * steel.tension * depth / 4.0 / (steel.density * GRAVITY)).sqrt()
}

fn steel_cantilever(load: f32) -> Building {
    beam("steel", 0.05, steel_length(0.05, load, 2.0), false)
}

/// How far the chunk at a beam's root has turned.
fn root_degrees(yard: &Yard) -> f32 {
    let Pose { rotation, .. } = yard.chunk_at(at(0.5, HEIGHT, 0.0)).pose;
    2.0 * rotation.w.abs().min(1.0).acos().to_degrees()
}

fn yields_and_partings(yard: &Yard) -> [usize; 2] {
    [
        yard.count(|event| matches!(event, Event::Yielded { .. })),
        yard.count(|event| matches!(event, Event::Parted { .. })),
    ]
}

#[test]
fn steel_bears_its_plastic_moment() {
    let mut yard = Yard::new(&steel_cantilever(0.9));
    assert_eq!((yard.run(2.0).fixed(), yields_and_partings(&yard)), (1.0, [0, 0]));
}

#[test]
fn past_that_it_bends_until_its_hinge_has_taken_the_energy_of_the_fall_and_then_hangs_and_sleeps() {
    let mut yard = Yard::new(&steel_cantilever(1.2));
    // The work of the weight is 1.2·Mp·sin θ and that of the hinge Mp·θ, which are equal at 58.8°.
    assert_near(root_degrees(yard.run(16.0)), 58.8, 2.0);
    assert_eq!((yields_and_partings(&yard), yard.building().islands().count()), ([1, 0], 1));
    assert_eq!((yard.destruction().counters().moving, yard.building().yielded().count()), (0, 1));
}

#[test]
fn a_beam_hangs_from_carved_voxels_for_as_long_as_those_at_its_root_are_there() {
    let mut design = steel_cantilever(1.2);
    let (min, max) = ([-0.4, HEIGHT, 0.0], [0.0, HEIGHT + 0.2, 0.4]);
    design.parts[1] = block("steel", min, max).with_layout(Layout::Voxels { cell: 0.2 });
    let mut yard = Yard::new(&anchored(design, region(min, max)));
    let bite = |x, z| {
        let mut blast = Blast::new(at(x, HEIGHT + 0.1, z));
        (blast.radius, blast.push) = (0.05, 0.0);
        blast
    };
    assert_eq!(yard.run(16.0).building().yielded().count(), 1);

    yard.damage(bite(-0.3, 0.3)).run(1.0);
    assert_eq!(yard.pieces(PieceState::Standing).filter(|piece| piece.id != piece.chunk.into()).count(), 3);
    assert_eq!((yard.building().yielded().count(), yard.building().bars().len()), (1, 4));

    yard.damage(bite(-0.1, 0.1)).run(3.0);
    assert!(yard.pieces(PieceState::Standing).next().is_some());
    assert!(yard.chunk_at(at(0.5, HEIGHT, 0.0)).centre().y < HEIGHT / 2.0);
}

#[test]
fn a_beam_that_is_clamped_twice_stands_until_it_has_three_hinges() {
    // Its ends yield at w·L² / 12, and it falls only at w·L² / 16.
    let stands = [0.9, 1.25]
        .map(|load| Yard::new(&beam("steel", 0.05, steel_length(0.05, load, 16.0), true)).run(3.0).fixed() == 1.0);
    assert_eq!(stands, [true, false]);
}

#[test]
fn reinforced_concrete_swings_by_its_bars_and_wood_sags_and_parts() {
    let mut concrete = Yard::new(&beam("reinforced concrete", 0.2, 7.0, false));
    assert!(seconds_until(&mut concrete, 4.0, |yard| root_degrees(yard) > 70.0).is_some());
    assert_eq!(yields_and_partings(&concrete), [1, 0]);
    assert!(concrete.building().bars().iter().any(|bar| bar.is_reinforcement));

    let mut wood = Yard::new(&beam("wood", 0.05, 8.5, false));
    assert!(seconds_until(&mut wood, 4.0, |yard| yields_and_partings(yard)[1] > 0).is_some());
    assert_near(root_degrees(&wood), physical("wood").ductility, 3.0);
}

#[test]
fn with_no_joint_to_spare_a_hinge_parts() {
    let mut yard = Yard::with(&baked(&steel_cantilever(1.2)), 0, |project| project.budgets.joints = 0);
    assert_eq!(yields_and_partings(yard.run(3.0))[1], 1);
    assert!(yard.world.impulse_joints.is_empty() && yard.chunk_at(at(5.0, HEIGHT, 0.0)).centre().y < 1.0);
}

#[test]
fn a_hinge_that_is_saved_in_mid_swing_or_at_rest_ends_at_the_same_angle() {
    let scene = Scene::of("beam", Blueprint::new(baked(&steel_cantilever(1.2))));
    for seconds in [1.0, 12.0] {
        let (mut host, mut guest) = (Yard::playing(&scene, None), Yard::playing(&scene, None));
        let save = Save::from_bytes(&host.run(seconds).destruction().save().to_bytes()).unwrap();
        guest.runner.destruction_mut().load(&mut guest.world, &save).unwrap();
        assert_near(root_degrees(guest.run(8.0)), root_degrees(host.run(8.0)), 2.0);
        assert_eq!((guest.building().yielded().count(), guest.pieces(PieceState::Moving).count()), (1, 0));
    }
}
