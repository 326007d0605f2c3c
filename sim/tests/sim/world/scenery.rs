//! Buildings on a project's meshes, heightmaps and turned boxes, and vehicles that drive among them.

use super::*;
use topple_sim::capture::{Capture, Playback, Recorder, Rerun, Setup};
use topple_sim::design::{Actor, ActorShape, FilePath, Scenario, Scenery, Waypoint};
use topple_sim::math::Vec2;
use topple_sim::{Blueprint, Scene, Surface};

/// The ground rises by this many metres for each along x, and is at 1 m where x is 0.
const SLOPE: f32 = 0.2;

/// A brick wall that the same slope buries in part, as a heightmap, as a mesh wound either way, and as a turned box.
fn slopes() -> Vec<Scene> {
    let file = FilePath::new("hill".as_ref());
    let corners = [[-50.0, -50.0], [50.0, -50.0], [50.0, 50.0], [-50.0, 50.0]].map(|[x, z]| at(x, 1.0 + x * SLOPE, z));
    let model: Scenery = from_ron::<topple_sim::design::Project>(r#"(scenery: [Model(file: "hill")])"#)
        .expect("valid")
        .scenery
        .remove(0);
    let mesh = |triangles: [[u32; 3]; 2]| (model.clone(), Surface::mesh(corners.into(), triangles.into()).ok());
    let heightmap =
        Scenery::Heightmap { name: None, group: None, file: file.clone(), min: corners[0], max: corners[2] };
    let (middle, half) = (Vec3::Y - at(-SLOPE, 1.0, 0.0).normalize() * 5.0, at(50.0, 5.0, 50.0));
    let turned = Scenery::Box {
        name: None,
        group: None,
        min: middle - half,
        max: middle + half,
        rotation_degrees: Vec3::Z * SLOPE.atan().to_degrees(),
    };
    let heights = Surface::heights(2, vec![0, u16::MAX, 0, u16::MAX]).ok();
    let blueprint = Blueprint::new(baked(&wall("brick")));
    let scene = |(scenery, surface): (Scenery, Option<Surface>)| {
        let mut scene = Scene::of("wall", blueprint.clone());
        (scene.project.ground, scene.project.scenery) = (None, vec![scenery]);
        scene.surfaces.extend(surface.map(|surface| (file.clone(), surface.into())));
        scene
    };
    [(heightmap, heights), mesh([[0, 2, 1], [0, 3, 2]]), mesh([[0, 1, 2], [0, 2, 3]]), (turned, None)].map(scene).into()
}

#[test]
fn what_touches_scenery_is_an_anchor_and_what_it_buries_stays_whatever_happens() {
    for scene in slopes() {
        let mut yard = Yard::playing(&scene, None);
        let height = |piece: &topple_sim::Piece| piece.solid.centre().y - (1.0 + piece.solid.centre().x * SLOPE);
        assert!(
            yard.building()
                .pieces()
                .all(|piece| height(&piece).abs() < 0.13 || piece.anchored == (height(&piece) < 0.0))
        );
        assert!(yard.run(0.5).building().is_intact());
        [-2.4, -0.8, 0.8, 2.4].into_iter().for_each(|x| _ = yard.damage(Blast::new(at(x, 1.5 + x * SLOPE, 0.2))));
        yard.run(4.0);
        let buried: Vec<_> = yard.building().pieces().filter(|piece| height(piece) < 0.0).collect();
        assert!(buried.len() > 100 && buried.iter().all(|piece| piece.state == PieceState::Standing));
        assert!(yard.fixed() < 0.5, "{}", yard.fixed());
        assert!(yard.building().islands().all(|island| island.centre.y > 1.0 + island.centre.x * SLOPE));
    }
}

#[test]
fn a_tilted_placement_leans_and_scenery_survives_an_export() {
    let (mut scene, folder) = (slopes().remove(0), tempfile::tempdir().unwrap());
    scene.project.placed[0].tilt_degrees = Vec2::new(0.0, 10.0);
    scene
        .to_files()
        .unwrap()
        .into_iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let read = Scene::read(folder.path().join(Scene::FILE_NAME)).unwrap();
    let [mut own, mut exported] = [&scene, &read].map(|scene| Yard::playing(scene, None));
    assert_near((own.building().pose().rotation * Vec3::X).y, 10.0_f32.to_radians().sin(), 1e-6);
    assert_eq!(undercut(&mut own).run(1.0).destruction().hash(), undercut(&mut exported).run(1.0).destruction().hash());

    scene.surfaces.clear();
    assert!(scene.validate().unwrap_err().to_string().contains("scenery[0].file"));
}

#[test]
fn a_heightmap_is_drawn_where_it_collides() {
    let mut scene = slopes().remove(0);
    let heights = Surface::heights(3, vec![0, 9000, 60_000, 30_000, 0, 500]).unwrap();
    *scene.surfaces.values_mut().next().unwrap() = heights.into();
    let ground = scene.obstacles().unwrap().remove(0);
    let (corners, triangles) = ground.triangles().unwrap();
    for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|corner| ground.pose * corners[corner as usize])) {
        let middle = (a + b + c) / 3.0;
        let (hit, normal) = ground.cast_ray(middle + Vec3::Y * 40.0, middle - Vec3::Y).unwrap();
        assert!(hit.distance(middle) < 1e-3 && normal.dot((b - a).cross(c - a).normalize()) > 0.999);
    }
    // The image's top right corner is its lightest.
    assert!(ground.cast_ray(at(49.9, 40.0, -49.9), at(49.9, -40.0, -49.9)).unwrap().0.y > 9.0);
}

/// A vehicle that starts 12 m from a wall and drives at it.
fn driving(mass: f32, speed: f32, ground: f32) -> Scenario {
    let path = [12.0, -30.0].map(|z| Waypoint::new(0.0, at(0.0, ground, z)));
    let mut actor = Actor::new("truck", ActorShape::Box { size: TRUCK * 2.0 }, path.into());
    (actor.mass, actor.speed) = (Some(mass), Some(speed));
    let mut scenario = Scenario::default();
    scenario.actors.push(actor);
    scenario
}

fn vehicle_at(runner: &topple_sim::Runner) -> Vec3 {
    runner.actors().next().expect("it has appeared").1.translation
}

#[test]
fn a_wall_stops_a_light_vehicle_and_a_heavy_one_drives_through_and_brakes_past_its_last_waypoint() {
    let scene = Scene::of("wall", Blueprint::new(baked(&wall("reinforced concrete"))));
    let [light, heavy] = [(1500.0, 6.0), (20_000.0, 12.0)]
        .map(|(mass, speed)| vehicle_at(&Yard::start(&scene, &driving(mass, speed, 0.0), 0, 60.0).run(10.0).runner));
    assert!(light.z > TRUCK.z - 0.5 && (-50.0..-30.0).contains(&heavy.z) && heavy.x.abs() < 2.0, "{light} and {heavy}");
    assert_near(heavy.y, TRUCK.y, 0.1);
}

#[test]
fn a_capture_shows_a_vehicle_on_terrain_where_it_was_and_runs_again() {
    let (scene, scenario) = (slopes().remove(0), driving(9000.0, 12.0, 1.2));
    let mut yard = Yard::start(&scene, &scenario, 0, 60.0);
    let mut recorder = Recorder::with_setup(Vec::new(), "hill", Setup::new(&scene, &scenario, 0)).unwrap();
    (0..120).for_each(|_| recorder.record(yard.step().destruction()).unwrap());
    let capture = Capture::from_bytes(&recorder.finish().unwrap()).unwrap();
    assert_eq!(capture.rerun(|_| {}), Rerun::Same);
    let mut playback = Playback::new(capture.into());
    while playback.step() {}
    assert!(vehicle_at(playback.runner()) == vehicle_at(&yard.runner) && vehicle_at(&yard.runner).z < -3.0);
    assert_eq!(playback.runner().obstacles().len(), 1);
}

#[test]
fn a_run_takes_in_new_budgets() {
    let old = Scene::of("wall", Blueprint::new(baked(&wall("concrete"))));
    let (mut yard, mut new) = (Yard::playing(&old, None), old.clone());
    new.project.budgets.bodies = 7;
    yard.run(0.1);
    yard.runner.retune(&mut yard.world, &old, &new).unwrap();
    assert!((1..=7).contains(&undercut(&mut yard).run(0.5).destruction().counters().bodies()));
}
