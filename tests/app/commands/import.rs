use crate::support::cli::{Folder, assert_at, assert_mentions, assert_near, list, number};
use crate::support::needs::shared_model;
use crate::support::{glb, yard};
use serde_json::Value;

/// Three cubes on one another, which start above the ground.
fn with_pier(folder: Folder) -> Folder {
    folder.write("pier.glb", glb::cubes(&[[0.0, 5.0, 0.0], [0.0, 6.0, 0.0], [0.0, 7.0, 0.0]], "Stone_Dark"));
    folder
}

fn hut() -> Option<Folder> {
    let model = shared_model("blender/cell_fractured_hut.glb")?;
    let folder = Folder::empty();
    folder.topple_with(&["import", model.to_str().expect("a UTF-8 path"), "-o", "hut.ron"]).exits(0);
    Some(folder)
}

#[test]
fn each_object_becomes_a_bonded_chunk_and_the_building_stands_on_the_ground() {
    let folder = with_pier(Folder::empty());
    let report = folder.json("import pier.glb -o out/pier.ron");
    assert_eq!(report["triangles"], 36);
    assert_at(&report["min"], [0.0, 5.0, 0.0]);
    assert_at(&report["max"], [1.0, 8.0, 1.0]);
    assert!(list(&report["warnings"]).is_empty());

    let pier = folder.json("check out/pier.ron")["buildings"][0].take();
    assert_eq!(["chunks", "bonds", "anchors", "unsupported"].map(|key| number(&pier[key])), [3.0, 2.0, 1.0, 0.0]);
    assert_at(&pier["min"], [0.0; 3]);
    assert!(folder.read("out/pier.ron").contains(r#"material: "stone""#));
}

#[test]
fn height_and_material_change_the_building_and_not_the_report() {
    let folder = with_pier(Folder::empty());
    assert_at(&folder.json("import pier.glb -o pier.ron --height 6 --material Concrete")["max"], [1.0, 8.0, 1.0]);
    let pier = folder.json("check pier.ron")["buildings"][0].take();
    assert_at(&pier["max"], [2.0, 6.0, 2.0]);
    assert_near(&pier["mass"], 24.0 * 2400.0, 1.0);
}

#[test]
fn a_project_gets_its_own_copy_of_the_model_and_can_be_moved() {
    let folder = with_pier(yard::folder());
    folder.json("import pier.glb -o yard/buildings/pier.ron");
    std::fs::remove_file(folder.path("pier.glb")).unwrap();
    folder.rename("yard", "moved");
    folder.replace("moved/buildings/pier.ron", "../models/", r"..\models\");
    assert_eq!(folder.json("check moved")["buildings"][0]["chunks"], 3);
}

#[test]
fn a_refused_import_writes_nothing() {
    let folder = with_pier(yard::folder());
    folder.write("cut.glb", &glb::cubes(&[[0.0; 3]], "Stone")[..100]);
    let before = folder.files("");
    for (arguments, words) in [
        ("cut.glb -o new.ron", "cut.glb"),
        ("absent.glb -o new.ron", "absent.glb"),
        ("pier.glb -o new.ron --material stoen", "`stone`"),
        ("pier.glb -o yard/buildings/wall.ron", "exists"),
        ("pier.glb -o yard/buildings/pier", ".ron"),
    ] {
        assert_mentions(&folder.refusal(&format!("import {arguments}")), words);
    }
    assert!(folder.files("") == before);
}

#[test]
fn the_fractured_hut_keeps_its_pieces_and_stands_for_a_minute() {
    let Some(folder) = hut() else { return };
    let hut = folder.json("check hut.ron")["buildings"][0].take();
    assert!(hut["chunks"] == 156 && hut["unsupported"] == 0, "{hut}");
    assert_near(&hut["volume"], 18.65, 0.1865);
    let run = folder.json("run hut.ron --seconds 60");
    assert!(run["standing"] == 1.0 && run["bonds_broken"] == 0 && run["peak_bodies"] == 0, "{run}");
}

#[test]
fn the_fractured_hut_loses_its_roof_when_its_walls_are_shot_away() {
    let Some(folder) = hut() else { return };
    // Level shots well under the roof, each through the front and back walls or through both sides.
    let across = (-4..=4).map(|step| f64::from(step) * 0.7).map(|x| ((x, 1.1, 8.0), (x, 1.1, 0.0)));
    let along = (-2..=2).map(|step| f64::from(step) * 0.7).map(|z| ((9.0, 1.1, z), (0.0, 1.1, z)));
    let shots = across.chain(along).zip(1..).map(|((from, toward), count)| {
        format!("Shot(time: {}, from: {from:?}, toward: {toward:?}),", f64::from(count) / 4.0)
    });
    folder.write("volley.ron", format!("Scenario(seconds: 10.0, actions: [{}])", shots.collect::<String>()));

    let roof_after = |seconds: f32| -> Vec<Value> {
        let run = folder.json(&format!("run hut.ron --scenario volley.ron --pieces --seconds {seconds}"));
        list(&run["pieces"]).iter().filter(|piece| number(&piece["start"][1]) > 2.8).cloned().collect()
    };
    assert!(roof_after(0.7).iter().all(|piece| piece["state"] == "standing"));
    let roof = roof_after(10.0);
    assert!(roof.iter().all(|piece| piece["state"] != "standing"));
    let drop = |piece: &Value| number(&piece["start"][1]) - number(&piece["end"][1]);
    let volume: f64 = roof.iter().map(|piece| number(&piece["volume"])).sum();
    let mean_drop = roof.iter().map(|piece| drop(piece) * number(&piece["volume"])).sum::<f64>() / volume;
    assert!(mean_drop > 0.5, "the roof came down {mean_drop} m");
}

/// A wall of 4 by 0.5 by 2 units with z up, a texture, and no underside.
const WALL: &str = "mtllib wall.mtl\nv 0 0 0\nv 4 0 0\nv 4 0.5 0\nv 0 0.5 0\nv 0 0 2\nv 4 0 2\nv 4 0.5 2\nv 0 0.5 2\nvt 0.25 0.5\n\
                    usemtl Stone\nf 1/1 2/1 6/1 5/1\nf 2/1 3/1 7/1 6/1\nf 3/1 4/1 8/1 7/1\nf 4/1 1/1 5/1 8/1\nf 5/1 6/1 7/1 8/1\n";

/// Adds a wall whose texture is pure blue.
pub fn with_wall(folder: Folder) -> Folder {
    folder.write("kit/wall.obj", WALL);
    folder.write("kit/wall.mtl", "newmtl Stone\nmap_Kd maps/atlas.png\n");
    std::fs::create_dir(folder.path("kit/maps")).expect("a folder");
    image::RgbImage::from_pixel(4, 4, image::Rgb([0, 0, 255]))
        .save(folder.path("kit/maps/atlas.png"))
        .expect("an image");
    folder
}

#[test]
fn repairs_are_reported_and_kit_pieces_snap_into_one_building() {
    let folder = with_wall(Folder::empty());
    let repairs = folder.json("import kit/wall.obj -o fort.ron --up z --height 4")["repairs"].take();
    assert!(matches!(list(&repairs), [only] if only["kind"] == "capped" && only["object"] == "wall"), "{repairs}");
    assert_at(&repairs[0]["max"], [8.0, 0.0, 0.0]);
    folder.replace("fort.ron", "parts:", "// Keep this.\n    parts:");
    folder.json("import kit/wall.obj -o fort.ron --up z --add");
    folder.json("import kit/wall.obj -o fort.ron --up z --add --at 4,4,0");

    let fort = folder.json("check fort.ron")["buildings"][0].take();
    assert_at(&fort["max"], [16.0, 8.0, 0.0]);
    assert_near(&fort["volume"], 96.0, 0.01);
    assert!(fort["unsupported"] == 0 && folder.read("fort.ron").contains("// Keep this."));
}

#[test]
fn a_prop_has_no_anchors_and_no_warning() {
    let folder = with_pier(Folder::empty());
    folder.json("import pier.glb -o pier.ron --prop");
    let report = folder.json("check pier.ron");
    assert!(report["buildings"][0]["anchors"] == 0 && list(&report["warnings"]).is_empty(), "{report}");
}

#[test]
fn a_texture_goes_with_the_project_and_into_the_export() {
    let folder = with_wall(yard::folder());
    folder.json("import kit/wall.obj -o yard/buildings/fort.ron --up z");
    let atlas = std::fs::read(folder.path("kit/maps/atlas.png")).unwrap();
    std::fs::remove_dir_all(folder.path("kit")).unwrap();
    folder.json("export yard -o out");

    let file = gltf::Gltf::open(folder.path("out/fort.glb")).unwrap();
    let blob = file.blob.as_deref().unwrap();
    let (textured, cut): (Vec<_>, Vec<_>) = (file.meshes().flat_map(|mesh| mesh.primitives())).partition(|primitive| {
        let texture = primitive.material().pbr_metallic_roughness().base_color_texture();
        texture.is_some_and(|own| own.texture().source().index() == 0)
    });
    assert!(!textured.is_empty() && cut.iter().all(|primitive| primitive.material().name() == Some("stone interior")));
    for primitive in textured {
        let mut uvs = primitive.reader(|_| Some(blob)).read_tex_coords(0).unwrap().into_f32();
        assert!(uvs.all(|[u, v]| (u - 0.25).abs() + (v - 0.5).abs() < 1e-5));
    }
    let gltf::image::Source::View { view, .. } = file.images().next().unwrap().source() else { panic!("not embedded") };
    assert!(blob[view.offset()..][..view.length()] == atlas);

    std::fs::remove_file(folder.path("yard/models/maps/atlas.png")).unwrap();
    assert_mentions(&folder.json("check yard")["warnings"], "atlas.png");
}

#[test]
fn a_models_looks_and_line_endings_leave_the_run_as_it_is() {
    let folder = with_wall(Folder::empty());
    folder.json("import kit/wall.obj -o fort.ron --up z");
    folder.write(
        "shot.ron",
        "Scenario(seconds: 0.5, actions: [Shot(time: 0.0, from: (2.0, 1.0, 2.0), toward: (2.0, 1.0, 0.0))])",
    );
    let clean = folder.hash("fort.ron --scenario shot.ron");
    folder.write("kit/wall.obj", format!("\u{feff}{}", WALL.replace('\n', "\r\n").replace("vt 0.25", "vt 0.75")));
    std::fs::remove_file(folder.path("kit/wall.mtl")).unwrap();
    assert_eq!(folder.hash("fort.ron --scenario shot.ron"), clean);
}
