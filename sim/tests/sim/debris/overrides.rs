//! Values that an archetype or a placement sets for itself.

use super::*;
use topple_sim::design::{Policy, Project, ProxyShape};
use topple_sim::{Blueprint, Lod, Scene};

const WALL: &str = r#"(
    parts: [(shape: Box(min: (-3, 0, -0.15), max: (3, 4.2, 0.15)), material: "concrete")],
    overrides: (materials: {"Concrete": (break_speed: 30)}, lifecycle: (preset: Cover, sleep_seconds: 9), lod: (lod1: 20)),
)"#;

fn scene(placed: &str) -> Scene {
    let mut scene = Scene::of("wall", Blueprint::new(baked(&from_ron(WALL).expect("a good wall"))));
    let project = format!("(placed: [{placed}], lod: (lod2: 150), lifecycle: (calm_checks: 3))");
    scene.project = from_ron::<Project>(&project).expect("a good project");
    scene
}

#[test]
fn a_placement_overrides_its_archetype_which_overrides_the_project() {
    let mut yard = Yard::playing(
        &scene(
            r#"(building: "wall"),
            (building: "wall", at: (10, 0, 0), overrides: (
                materials: {"concrete": (break_speed: 5)}, lifecycle: (proxy: Hull), lod: (lod2: 40))),
            (building: "wall", at: (20, 0, 0), overrides: (lifecycle: (preset: Physical), pin_lod0: true))"#,
        ),
        None,
    );
    [0.0, 10.0].into_iter().for_each(|x| _ = yard.damage(point_blank(at(x, 2.0, 0.15), 12.0)));
    let walls: Vec<_> = yard.view_from(at(10.0, 0.0, 100.0)).run(0.3).destruction().buildings().collect();
    assert!(fixed(walls[0]) == 1.0 && fixed(walls[1]) < 1.0);
    assert_eq!(walls.iter().map(|wall| wall.lod()).collect::<Vec<_>>(), [Lod::Coarse, Lod::Far, Lod::Full]);
    let lifecycles = walls.iter().map(|wall| wall.lifecycle()).map(|own| (own.policy, own.proxy, own.sleep_seconds));
    let expected = [
        (Policy::SleepThenDisable, ProxyShape::Box, 9.0),
        (Policy::SleepThenDisable, ProxyShape::Hull, 9.0),
        (Policy::EngineSleep, ProxyShape::Nothing, 3.0),
    ];
    assert_eq!(lifecycles.collect::<Vec<_>>(), expected);
}

#[test]
fn overrides_that_cannot_hold_are_refused_with_their_place() {
    let refusal = |overrides: &str| {
        scene(&format!(r#"(building: "wall"), (building: "wall", overrides: ({overrides}))"#))
            .validate()
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(r#"materials: {"brick": (density: 1)}"#).starts_with("placed[1].overrides.materials"));
    assert!(refusal("reserved_bodies: 601").contains("601 reserved bodies, of 600"));
    assert!(refusal(r#"materials: {"concrete": (damage_speed: 31)}"#).contains("not be above `break_speed`"));
    let needs_bake = from_ron::<Building>(&WALL.replace("break_speed: 30", "layout: Whole")).unwrap_err();
    assert!(needs_bake.cause.contains("needs a bake"), "{needs_bake}");
}

#[test]
fn a_turned_and_scaled_instance_breaks_into_pieces_that_fill_exactly_the_intact_one() {
    let archetype = baked(&wall("concrete"));
    let mut yard = Yard::with(&archetype, 0, |project| {
        let placement = &mut project.placed[0];
        (placement.at, placement.yaw_degrees, placement.scale) = (at(7.0, 0.0, -3.0), 37.0, 1.7);
    });
    let pose = yard.building().pose();
    let mut blast = topple_sim::Blast::new(pose.transform_point(at(0.0, 3.0, 0.3)));
    (blast.radius, blast.core) = (6.0, 0.3);
    yard.damage(blast).step_watching(|yard| {
        let pieces: Vec<_> = yard.building().pieces().filter(|piece| piece.state != PieceState::Split).collect();
        assert!(pieces.len() > archetype.chunks().len() && yard.building().islands().count() > 30);
        let volume: f32 = pieces.iter().map(|piece| piece.solid.volume()).sum();
        assert_near(volume, 6.0 * 4.2 * 0.3 * 1.7_f32.powi(3), 0.01);
        // Points in the wall lie in one piece each, and points just outside it in none.
        let half = at(3.0, 2.1, 0.15) * 1.7;
        for index in 0..4000_u16 {
            let unit = (at(0.819_172_5, 0.671_043_6, 0.549_700_5) * f32::from(index)).fract() * 2.4 - 1.2;
            let point = pose.transform_point(unit * half + Vec3::Y * half.y);
            let depths = pieces.iter().map(|piece| {
                let (hull, local) = (piece.solid.hull(), piece.pose.inverse_transform_point(point));
                let height = |face: &topple_sim::geometry::Face| {
                    (local - hull.corners(face).next().expect("a face has corners")).dot(face.normal)
                };
                hull.faces().iter().map(height).fold(f32::MIN, f32::max)
            });
            let (surely, maybe) =
                depths.fold((0, 0), |(a, b), out| (a + i32::from(out < -1e-3), b + i32::from(out < 1e-3)));
            let inside = i32::from(unit.abs().max_element() < 1.0);
            assert!(surely <= inside && maybe >= inside, "{unit}: in {surely} to {maybe} pieces");
        }
    });
}
