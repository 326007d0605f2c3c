//! Exported tuning reaches a running game.

use super::*;
use std::path::Path;
use std::time::{Duration, Instant};
use topple_sim::design::Rule;
use topple_sim::text::Diagnostic;
use topple_sim::{LiveTuning, Shot};

fn replace(path: &Path, old: &str, new: &str) {
    let text = std::fs::read_to_string(path).expect("a file");
    assert!(text.contains(old), "{text}");
    std::fs::write(path, text.replace(old, new)).expect("a written file");
}

fn next_news(live: &mut LiveTuning, yard: &mut Yard) -> Result<Vec<Name>, Diagnostic> {
    let started = Instant::now();
    loop {
        let news = live.apply(&mut yard.world, yard.runner.destruction_mut());
        if news != Ok(Vec::new()) {
            return news;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "no change was seen");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_saved_file_retunes_its_buildings_under_their_own_overrides_and_a_bad_one_is_placed() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = Scene::of("wall", Blueprint::new(baked(&wall("concrete"))));
    scene.project = from_ron(
        r#"(placed: [(building: "wall"),
        (building: "wall", at: (20, 0, 0), overrides: (materials: {"concrete": (break_speed: 9, damage_speed: 4)}))])"#,
    )
    .unwrap();
    scene
        .to_files()
        .unwrap()
        .into_iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let (mut yard, file) = (Yard::playing(&scene, None), folder.path().join("wall.tuning.ron"));
    let mut live = LiveTuning::new(folder.path()).unwrap();

    replace(&file, "break_speed: 8.0", "break_speed: fast");
    assert!(next_news(&mut live, &mut yard).unwrap_err().place.is_some());
    replace(&file, "break_speed: fast", "break_speed: 500.0");
    assert_eq!(next_news(&mut live, &mut yard), Ok(vec!["wall".into()]));
    yard.damage(Shot::default()).damage(Shot::new(at(20.0, 2.0, 6.0), at(20.0, 2.0, 0.0))).run(0.5);
    let whole: Vec<bool> = yard.destruction().buildings().map(|building| fixed(building) == 1.0).collect();
    assert_eq!(whole, [true, false]);
}

#[test]
fn tuning_still_arrives_after_the_folder_is_deleted_or_moved_and_made_again() {
    let scratch = tempfile::tempdir().unwrap();
    let (parent, folder) = (scratch.path().join("assets"), scratch.path().join("assets/export"));
    let mut scene = Scene::of("wall", Blueprint::new(baked(&wall("concrete"))));
    let mut yard = Yard::playing(&scene, None);
    assert!(LiveTuning::new(&folder).is_err());
    std::fs::create_dir_all(&folder).unwrap();
    let mut live = LiveTuning::new(&folder).unwrap();

    let removals: [&dyn Fn(); 3] = [
        &|| std::fs::remove_dir_all(&folder).unwrap(),
        &|| std::fs::rename(&folder, scratch.path().join("old export")).unwrap(),
        &|| std::fs::rename(&parent, scratch.path().join("old assets")).unwrap(),
    ];
    for (margin, remove) in [2.0, 3.0, 4.0].into_iter().zip(removals) {
        remove();
        std::fs::create_dir_all(&folder).unwrap();
        scene.buildings.values_mut().for_each(|wall| wall.tuning.support = vec![Rule::Margin { margin }]);
        scene
            .to_files()
            .unwrap()
            .into_iter()
            .for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
        let mut await_margin = |margin| {
            while yard.building().rules() != [Rule::Margin { margin }] {
                next_news(&mut live, &mut yard).unwrap();
            }
        };
        await_margin(margin);
        replace(&folder.join("wall.tuning.ron"), &format!("margin: {margin:?}"), "margin: 9.0");
        await_margin(9.0);
    }
}

#[test]
fn the_file_says_what_each_number_is() {
    let mut scene = hut_scene();
    // A ductility of nothing is left out of the file.
    scene.buildings.values_mut().flat_map(|own| own.tuning.materials.values_mut()).for_each(|own| own.ductility = 10.0);
    let files = scene.to_files().unwrap();
    let (_, bytes) = files.into_iter().find(|(name, _)| name.ends_with("hut.tuning.ron")).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    for property in topple_sim::design::Property::ALL.iter().map(|property| property.info()) {
        let explains = |line: &&str| line.trim_start().starts_with(property.name) && line.ends_with(property.help);
        assert_eq!(text.lines().filter(explains).count(), 3, "{text}");
    }
    assert!(text.contains("// The reasons to fall"));
}
