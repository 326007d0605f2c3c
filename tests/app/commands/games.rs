//! Programs that have only exported files and Topple's libraries.

#[path = "../../../examples/game/src/connection.rs"]
mod connection;
#[path = "../../../examples/game/src/intent.rs"]
mod intent;
#[path = "../../../examples/game/src/play.rs"]
mod play;
#[expect(dead_code, reason = "the example's `main` is not called")]
#[path = "../../../sim/examples/play_scene.rs"]
mod play_scene;
#[path = "../../../examples/game/src/server.rs"]
mod server;
#[path = "../../../examples/game/src/truck.rs"]
mod truck;

use crate::support::cli::{Folder, number};
use crate::support::driver::Driver;
use crate::support::needs::{example, has_adapter, skip};
use play::{Controls, Game};
use topple::editor::Question;
use topple::project::document::Sample;
use topple_render::{Gpu, Quality};
use topple_sim::math::Vec2;
use topple_view::SceneRenderer;

fn exported(sample: &str) -> Folder {
    let folder = Folder::empty();
    folder.json(&format!("export {sample} -o exported --unchecked"));
    folder
}

fn scenarios(folder: &Folder) -> Vec<String> {
    let scene = topple_sim::Scene::read(folder.path("exported/scene.ron")).expect("the export");
    scene.scenarios.keys().map(ToString::to_string).collect()
}

/// In the editor, with `topple run` on one thread, and in a world of the game's on all.
fn reaches_one_hash(sample: &str) {
    let (folder, mut editor) = (exported(sample), Driver::open(sample));
    for scenario in scenarios(&folder) {
        let run = folder.json(&format!("run {sample} --scenario {scenario} --threads 1"));
        let hash = play_scene::play(&folder.path("exported/scene.ron"), &scenario).expect("it plays").to_string();
        assert_eq!(run["hash"], hash, "{sample} {scenario}");
        editor.play_to(&scenario, number(&run["steps"]) as u64);
        assert_eq!(editor.hash(), hash, "{sample} {scenario}");
    }
}

#[test]
fn the_editor_the_command_and_a_game_reach_one_hash() {
    reaches_one_hash("bridge");
}

#[test]
#[ignore = "it runs every sample scenario three times"]
fn they_do_so_in_every_sample_scenario() {
    Sample::all().for_each(|sample| reaches_one_hash(sample.name()));
}

/// Its expectations pass, and what stands agrees with 60 steps a second.
fn holds_at(sample: &str, rates: &[u32]) {
    let folder = exported(sample);
    for scenario in scenarios(&folder) {
        let standing = |rate: u32, seed: u32| {
            number(&folder.json(&format!("run exported --scenario {scenario} --rate {rate} --seed {seed}"))["standing"])
        };
        let usual = standing(60, 0);
        // Whether the top of a wall stays on its stump can hang on the seed. Then the means must agree.
        let mean = |rate| (0..4).map(|seed| standing(rate, seed)).sum::<f64>() / 4.0;
        for &rate in rates {
            let agrees = (standing(rate, 0) - usual).abs() <= 0.1 || (mean(rate) - mean(60)).abs() <= 0.1;
            assert!(agrees, "{sample} {scenario} at {rate}");
        }
    }
}

#[test]
fn a_sample_holds_from_30_to_240_steps_a_second() {
    holds_at("bridge", &[30, 240]);
}

#[test]
#[ignore = "it runs every sample scenario for seven times its steps"]
fn every_sample_does() {
    Sample::all().for_each(|sample| holds_at(sample.name(), &[30, 90, 240]));
}

#[test]
fn the_examples_do_what_they_say() {
    let folder = exported("house");
    let says = |name: &str, arguments: &[&str]| {
        let output =
            std::process::Command::new(example(name)?).args(arguments).current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).ok()
    };
    let Some(minimal) = says("minimal", &[]) else { return };
    assert!(minimal.starts_with("The house came down"), "{minimal}");
    let vehicle = says("vehicle", &[]).unwrap();
    assert!(
        !vehicle.contains("dealt 0 kJ") && !vehicle.contains("broke 0") && !vehicle.contains("nothing"),
        "{vehicle}"
    );
    let figures: Vec<f32> = vehicle.lines().nth(1).unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(matches!(figures[..], [slowest, on_rubble] if slowest > 5.0 && on_rubble > 10.0), "{vehicle}");
    let tuning = says("live_tuning", &["1"]).unwrap();
    assert!(tuning.starts_with("The shot broke") && !tuning.contains("broke 0"), "{tuning}");
    let saved = says("save_and_load", &[]).unwrap();
    let shares: Vec<_> = saved.split_whitespace().filter(|word| word.ends_with('%')).collect();
    assert!(shares.len() == 2 && shares[0] == shares[1] && shares[0] != "100.0%", "{saved}");
}

#[test]
fn the_guide_s_program_is_the_minimal_example() {
    let (_, program) = include_str!("../../../sim/examples/minimal.rs").split_once("\n\n").unwrap();
    assert!(include_str!("../../../docs/guide.md").contains(program));
}

/// Starts the example game in front of an imported wall with a blue texture.
fn game_with_textured_wall() -> Option<(Folder, Game, SceneRenderer)> {
    if !has_adapter() {
        return None;
    }
    let folder = super::import::with_wall(Folder::empty());
    folder.json("import kit/wall.obj -o fort.ron --up z --height 4");
    folder.json("export fort.ron -o exported --unchecked");
    let game = Game::new(&folder.path("exported/scene.ron"), &folder.path("game.capture")).expect("a game");
    let mut scene_renderer = Gpu::headless().and_then(SceneRenderer::new).expect("a renderer");
    scene_renderer.renderer.quality = Quality::Low;
    Some((folder, game, scene_renderer))
}

/// Draws what the player sees, and returns the share of it that is pure blue.
fn draw_blue_share(game: &Game, scene_renderer: &mut SceneRenderer) -> f32 {
    scene_renderer.draw(&game.draw_request(Vec2::ZERO), [160, 120].into()).expect("a frame");
    let image = scene_renderer.renderer.read_pixels().expect("a frame");
    let blue = image.rgba.chunks(4).filter(|pixel| pixel[2] > 100 && pixel[0].max(pixel[1]) < 60).count();
    blue as f32 / image.size.element_product() as f32
}

fn shoot_the_wall(game: &mut Game) {
    for step in 0..30 {
        game.step(Controls { shoots: step == 0, ..Controls::default() }).expect("a step");
    }
    assert!(game.destruction.buildings().all(|wall| !wall.is_intact()));
}

#[test]
fn the_game_draws_a_model_s_texture_whole_and_broken() {
    let Some((_folder, mut game, mut scene_renderer)) = game_with_textured_wall() else { return };
    let whole = draw_blue_share(&game, &mut scene_renderer);
    shoot_the_wall(&mut game);
    let broken = draw_blue_share(&game, &mut scene_renderer);
    assert!(whole > 0.1 && broken > 0.05, "{whole} and {broken}");
}

#[test]
fn the_game_frees_the_models_and_textures_of_a_building_that_has_gone() {
    let Some((_folder, mut game, mut scene_renderer)) = game_with_textured_wall() else { return };
    let count_meshes_and_textures = |scene_renderer: &SceneRenderer| {
        let report = scene_renderer.renderer.gpu().device.generate_allocator_report()?;
        Some(["vertices", "image"].map(|label| report.allocations.iter().filter(|block| block.name == label).count()))
    };
    let Some(empty) = count_meshes_and_textures(&scene_renderer) else {
        return skip("this backend does not report its memory");
    };
    shoot_the_wall(&mut game);
    draw_blue_share(&game, &mut scene_renderer);
    let shown = count_meshes_and_textures(&scene_renderer).unwrap();
    assert!(shown[0] > empty[0] && shown[1] == empty[1] + 1, "{shown:?} against {empty:?}");

    let wall = game.destruction.buildings().next().unwrap().id();
    game.destruction.despawn(&mut game.world, wall);
    assert_eq!(draw_blue_share(&game, &mut scene_renderer), 0.0);
    // The truck's mesh is all that is left.
    assert_eq!(count_meshes_and_textures(&scene_renderer), Some([empty[0] + 1, empty[1]]));
}

#[test]
fn the_game_s_player_is_stopped_by_a_wall_charges_through_it_climbs_the_rubble_and_the_editor_opens_the_capture() {
    let folder = exported("house");
    let mut game = Game::new(&folder.path("exported/scene.ron"), &folder.path("game.capture")).unwrap();
    let hold = |game: &mut Game, controls: Controls, steps: u32| {
        (0..steps).map(|_| game.step(controls).map(|()| game.at.y).unwrap()).fold(0.0, f32::max)
    };
    let (idle, forward) = (Controls::default(), Controls { walk: Vec2::Y, ..Controls::default() });
    hold(&mut game, Controls { walk: Vec2::X, ..idle }, 16);
    let on_the_ground = hold(&mut game, forward, 150);
    assert!(game.at.z > 2.0 && game.destruction.counters().bonds_broken == 0, "{}", game.at);

    hold(&mut game, Controls { charges: true, ..idle }, 70);
    assert!(game.at.z < -5.0, "{}", game.at);
    let back = Vec2::new(std::f32::consts::PI, 0.0);
    for yaw in [-0.2, 0.2, 0.4] {
        hold(&mut game, Controls { look: back + Vec2::X * yaw, shoots: true, ..idle }, 1);
        hold(&mut game, idle, 30);
    }
    hold(&mut game, idle, 360);
    assert_eq!(game.score[0], 1);
    assert!(hold(&mut game, Controls { look: back, jumps: true, ..forward }, 150) > on_the_ground + 0.5);
    let heights = (0..8).map(|_| hold(&mut game, idle, 10));
    assert!(heights.last().unwrap() > on_the_ground + 0.3 || game.at.z > 4.0, "{}", game.at);

    let (steps, standing) = (game.destruction.steps(), game.destruction.buildings().next().unwrap().standing());
    game.finish().unwrap();
    let mut editor = Driver::open("bridge");
    editor.answer(Question::OpenCapture, Some(folder.path("game.capture")));
    editor.choose(&["Profiler", "Open capture…"]);
    assert!(editor.shows(&format!("{steps} steps of the example game")));
    let track = editor.rect_of("Playhead");
    editor.click_on(track.right_center());
    assert!((editor.building().standing() - standing).abs() < 1e-4);
}

#[test]
fn the_game_s_player_stands_on_the_hillside_and_drives_up_it_into_the_cottage() {
    let folder = exported("hillside");
    let mut game = Game::new(&folder.path("exported/scene.ron"), &folder.path("game.capture")).unwrap();
    let start = game.at;
    (0..60).for_each(|_| game.step(Controls::default()).unwrap());
    assert!(start.y > 3.0 && game.at.distance(start) < 0.3, "{start} and {}", game.at);
    for step in 0..300 {
        game.step(Controls { boards: step == 0, walk: Vec2::Y, ..Controls::default() }).unwrap();
    }
    assert!(game.at.z < 8.0 && game.destruction.counters().bonds_broken > 0, "{}", game.at);
}

#[test]
fn players_on_the_loopback_address_see_the_hole_that_one_of_them_shot() {
    let folder = exported("house");
    let scene = folder.path("exported/scene.ron");
    let mut host = server::Host::new(&scene, None, ([127, 0, 0, 1], 0).into()).unwrap();
    let (address, mut players) = (host.addresses()[0], Vec::new());
    for step in 0..900 {
        if [0, 1, 200].contains(&step) {
            let mut game = Game::new(&scene, &folder.path(&format!("{step}.capture"))).unwrap();
            players.push((connection::Connection::open(&mut game, address).unwrap(), game));
        }
        host.step().unwrap();
        for (place, (connection, game)) in players.iter_mut().enumerate() {
            connection.step(game, Controls { shoots: place == 0 && step == 100, ..Controls::default() }).unwrap();
        }
    }
    let fixed = |world: &topple_sim::Destruction| -> Vec<bool> {
        let pieces = world.buildings().flat_map(|building| building.pieces());
        pieces.map(|piece| piece.state == topple_sim::PieceState::Standing).collect()
    };
    let truth = fixed(host.runner.destruction());
    assert!(truth.contains(&false) && players.iter().all(|(_, game)| fixed(&game.destruction) == truth));
}

#[test]
fn a_run_is_replicated_to_clients_and_keeps_its_hash() {
    let folder = Folder::empty();
    let run = "run house --scenario three-shots --seconds 4";
    let report =
        folder.json(&format!("{run} --clients 3 --loss 0.05 --latency-ms 100 --join-at 3 --capture a.capture"));
    let replication = &report["replication"];
    assert_eq!((&report["hash"], &replication["states_match"]), (&folder.json(run)["hash"], &true.into()));
    let [mean, peak] = ["mean_kbit_per_s", "peak_kbit_per_s"].map(|key| number(&replication[key]));
    assert!(0.0 < mean && mean < peak && peak <= 175.0, "{replication}");
    assert!(
        number(&replication["worst_rest_error"]) <= 0.01 && number(&replication["join_bytes"]) > 100.0,
        "{replication}"
    );
    let capture = topple_sim::capture::Capture::read(folder.path("a.capture")).unwrap();
    let recorded = capture.steps.iter().map(|step| f64::from(step.kbit_per_sec)).fold(0.0, f64::max);
    assert!((peak / 2.0..peak * 1.5).contains(&recorded), "{recorded} against {peak}");
}
