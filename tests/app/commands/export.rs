use crate::support::cli::{assert_mentions, list};
use crate::support::yard;

#[test]
fn an_export_is_three_files_a_building_and_a_scene_with_the_same_bytes_each_time() {
    let folder = yard::folder();
    folder.write("yard/buildings/mur d'été v1.2.ron", folder.read(yard::WALL).replace("layout: Grid(cell: 0.5)", ""));
    folder.json("export yard -o first");
    folder.json("export yard -o deep/second");
    let files = folder.files("first");
    let of = |name| ["glb", "topple", "tuning.ron"].map(|ending| format!("{name}.{ending}"));
    assert!(
        files.keys().eq(of("mur d'été v1.2").iter().chain(&["scene.ron".into()]).chain(&of("wall"))),
        "{:?}",
        files.keys()
    );
    assert!(files == folder.files("deep/second"));
    assert_eq!(folder.json("check first/scene.ron")["buildings"], folder.json("check yard")["buildings"]);
}

#[test]
fn an_export_checks_and_runs_as_its_project_does() {
    let folder = yard::folder();
    folder.json("export yard -o game");
    let hash = folder.hash("yard --scenario shot");
    assert_eq!(folder.hash("game/scene.ron --scenario shot"), hash);
    assert_eq!(folder.hash(&format!("game/wall.topple --scenario {}", yard::SHOT)), hash);
    assert_eq!(folder.json("check game/wall.topple"), folder.json("check yard"));
    assert_eq!(folder.json("test game/scene.ron")["passed"], 2);
}

#[test]
fn an_edited_tuning_file_is_used_and_checked() {
    let folder = yard::folder();
    folder.json("export yard -o game");
    folder.replace("game/wall.tuning.ron", "break_speed: 8.0", "break_speed: 900.0");
    folder.replace("game/wall.tuning.ron", "damage_speed: 4.0", "damage_speed: 800.0");
    for path in ["game/scene.ron", "game/wall.topple"] {
        let report = folder.topple(&format!("run {path} --scenario {} --json", yard::SHOT)).exits(1).json();
        assert_eq!(report["bonds_broken"], 0, "{path}");
    }

    folder.replace("game/wall.tuning.ron", "friction", "fiction");
    let error = folder.refusal("check game/scene.ron");
    assert_mentions(&error["file"], "wall.tuning.ron");
    assert_mentions(&error["help"], "`friction`");
}

#[test]
fn a_cut_off_archetype_is_refused() {
    let folder = yard::folder();
    folder.json("export yard -o game");
    folder.write("game/wall.topple", &folder.files("game")["wall.topple"][..200]);
    assert_mentions(&folder.refusal("run game/scene.ron")["file"], "wall.topple");
}

#[test]
fn an_export_is_refused_where_the_project_would_read_it_as_a_design() {
    let folder = yard::folder();
    let before = folder.files("yard");
    for place in ["yard/buildings", "yard/scenarios"] {
        folder.refusal(&format!("export yard -o {place}"));
    }
    assert!(folder.files("yard") == before);
}

#[test]
fn it_warns_about_a_building_that_does_not_stand_and_a_scenario_that_fails() {
    let folder = yard::folder();
    assert!(list(&folder.json("export yard -o game")["warnings"]).is_empty());
    let beam = r#"(support: [Stress], parts: [(shape: Box(min: (0, 0, 0), max: (1, 3, 1)), material: "brick", layout: Grid(cell: 1)),
        (shape: Box(min: (1, 2, 0), max: (15, 3, 1)), material: "brick", layout: Grid(cell: 1))])"#;
    folder.write("yard/buildings/gallows.ron", beam);
    folder.replace(yard::SHOT, "at_most: 0.995", "at_most: 0.1");
    let warnings = folder.json("export yard -o game")["warnings"].take();
    assert_mentions(&warnings, "building `gallows`: it does not stand");
    assert_mentions(&warnings, "scenario `shot`: it misses an expectation: at most 10% stands at 2 s");
    assert!(!folder.json("export yard -o game --unchecked")["warnings"].to_string().contains("it fails"));
}

#[test]
fn an_export_that_fails_at_its_last_file_leaves_the_one_before_it_whole() {
    let folder = yard::folder();
    folder.json("export yard -o game");
    std::fs::remove_file(folder.path("game/scene.ron")).unwrap();
    folder.write("game/scene.ron/in the way", "");
    let before = folder.files("game");
    folder.replace(yard::WALL, "cell: 0.5", "cell: 1.0");
    folder.write("yard/buildings/new.ron", folder.read(yard::WALL));
    assert_mentions(&folder.refusal("export yard -o game")["file"], "scene.ron");
    assert!(folder.files("game") == before);
}

fn names(scene: gltf::Scene) -> Vec<String> {
    scene.nodes().flat_map(|root| root.children()).map(|node| node.name().unwrap_or_default().to_owned()).collect()
}

#[test]
fn the_glb_has_every_chunk_and_fragment_by_id_with_lods_bonds_and_anchors() {
    let folder = yard::folder();
    folder.replace(yard::WALL, "layout: Grid(cell: 0.5)", r#"tags: ["front"]"#);
    folder.json("export yard -o game --unchecked");
    let archetype = topple_sim::Archetype::read(folder.path("game/wall.topple")).unwrap();
    let file = gltf::Gltf::open(folder.path("game/wall.glb")).unwrap();
    let [chunks, fragments, lods] = file.scenes().map(names).collect::<Vec<_>>().try_into().unwrap();
    assert!(chunks.into_iter().eq((0..archetype.chunks().len()).map(|id| format!("chunk_{id}"))));
    let baked = archetype.chunks().iter().enumerate().flat_map(|(id, chunk)| {
        (0..archetype.fragments(chunk).len()).map(move |index| format!("chunk_{id}_fragment_{index}"))
    });
    assert!(!fragments.is_empty() && fragments.into_iter().eq(baked));
    assert_eq!(lods, ["wall_LOD0", "wall_LOD1"]);
    assert!(file.materials().map(|material| material.name().unwrap()).eq(["concrete", "concrete interior"]));
    // A break has the colour that the editor shows: the material's, mixed with a fifth of pale dust.
    let broken = file.materials().last().unwrap().pbr_metallic_roughness().base_color_factor();
    let own = archetype.materials().iter().next().unwrap().look.color;
    let mixed = [(0, 236.0), (1, 230.0), (2, 218.0)].map(|(at, pale)| (f32::from(own[at]) * 0.8 + pale * 0.2) as u8);
    assert_eq!(broken[..3], mixed.map(topple_sim::math::linear_from_srgb));

    let root = file.default_scene().unwrap().nodes().next().unwrap();
    let extras =
        |node: &gltf::Node| serde_json::from_str::<serde_json::Value>(node.extras().as_ref().unwrap().get()).unwrap();
    let anchors = root.children().enumerate().filter(|(_, chunk)| extras(chunk)["anchor"] == true).map(|(id, _)| id);
    assert_eq!(extras(&root)["anchors"], serde_json::json!(anchors.collect::<Vec<_>>()));
    assert_eq!(list(&extras(&root)["bonds"]).len(), archetype.bonds().len());
    assert_eq!(extras(&root.children().next().unwrap())["tags"][0], "front");
}

#[test]
fn a_set_piece_is_exported_with_an_animation_that_ends_where_the_run_does() {
    use gltf::animation::util::ReadOutputs;
    let folder = yard::folder();
    folder.replace(yard::SHOT, "seconds: 2.0,", "seconds: 12.0, set_piece: true,");
    folder.json("export yard -o first");
    folder.json("export yard -o second");
    assert!(folder.files("first") == folder.files("second") && folder.files("first").contains_key("shot.setpiece"));
    let run = folder.json("run yard --scenario shot --pieces");
    let ends: Vec<[f32; 3]> =
        list(&run["pieces"]).iter().map(|piece| serde_json::from_value(piece["end"].clone()).unwrap()).collect();

    let file = gltf::Gltf::open(folder.path("first/shot.setpiece.glb")).unwrap();
    let mut moved = 0;
    for channel in file.animations().next().unwrap().channels() {
        if let Some(ReadOutputs::Translations(keys)) = channel.reader(|_| file.blob.as_deref()).read_outputs() {
            let last = topple_sim::math::Vec3::from(keys.last().unwrap());
            moved += usize::from(ends.iter().any(|&end| last.distance(end.into()) < 0.01));
        }
    }
    let fallen = list(&run["pieces"]).iter().filter(|piece| piece["state"] == "resting").count();
    assert!(fallen > 5 && moved >= fallen, "{moved} of {fallen}");

    folder.replace(yard::SHOT, "toward: (0.2, 1.4, 0.0)", "toward: (0.2, 9.4, 9.0)");
    assert_mentions(&folder.json("export yard -o third")["warnings"], "nothing falls");
}

#[test]
fn no_glb_leaves_out_the_glb_files_and_changes_no_other() {
    let folder = yard::folder();
    folder.replace(yard::SHOT, "seconds: 2.0,", "seconds: 12.0, set_piece: true,");
    folder.json("export yard -o whole --unchecked");
    folder.json("export yard -o lean --unchecked --no-glb");
    let (glb, rest): (Vec<_>, Vec<_>) = folder.files("whole").into_iter().partition(|(name, _)| name.ends_with(".glb"));
    assert_eq!(glb.len(), 2);
    assert!(folder.files("lean").into_iter().eq(rest));
    folder.json("run lean --seconds 0.1");
}
