//! Scenery from files: models and heightmaps.

use crate::support::cli::{Folder, assert_mentions, list, number};
use crate::support::yard;
use image::{GrayImage, ImageBuffer, Luma};

/// An open square at a height of 2 m, whose one face points down.
const TERRACE: &str = "v -40 2 -40\nv 40 2 -40\nv 40 2 40\nv -40 2 40\nf 1 2 3 4\n";
const HEIGHTMAP: &str = r#"Heightmap(file: "models/hill.png", min: (-40, 0, -40), max: (40, 10, 40))"#;

/// The yard with no ground, and its wall at a height of 2 m.
fn yard_on(scenery: &str) -> Folder {
    let folder = yard::folder();
    folder.write("yard/models/terrace.obj", TERRACE);
    GrayImage::from_pixel(5, 4, Luma([51])).save(folder.path("yard/models/hill.png")).expect("an image");
    let project =
        format!(r#"Project(ground: None, scenery: [{scenery}], placed: [(building: "wall", at: (0, 2, 0))])"#);
    folder.write(yard::PROJECT, project);
    folder.write(yard::SHOT, "Scenario(seconds: 3, actions: [Blast(at: (0, 3.5, 0.3))])");
    folder
}

fn assert_debris_lies_at_two_metres(folder: &Folder, path: &str) {
    let run = folder.json(&format!("run {path} --scenario shot --pieces"));
    let resting = list(&run["pieces"]).iter().filter(|piece| piece["state"] != "dust");
    let lowest = resting.map(|piece| number(&piece["end"][1])).fold(f64::MAX, f64::min);
    assert!(number(&run["standing"]) < 0.95 && (2.0..2.3).contains(&lowest), "{path}: {lowest}");
}

#[test]
fn a_model_and_a_heightmap_bear_debris_in_the_project_and_in_its_export() {
    for scenery in [r#"Model(file: "models\Terrace.obj")"#, HEIGHTMAP] {
        let folder = yard_on(scenery);
        assert!(list(&folder.json("check yard")["warnings"]).is_empty());
        assert_debris_lies_at_two_metres(&folder, "yard");
        let hash = folder.hash("yard --scenario shot");
        (0..2).for_each(|_| _ = folder.json("export yard -o exported"));
        std::fs::remove_dir_all(folder.path("yard")).unwrap();
        assert_eq!(folder.hash("exported --scenario shot"), hash);
    }
}

#[test]
fn a_heightmap_of_16_bits_is_the_same_as_one_of_8() {
    let folder = yard_on(HEIGHTMAP);
    let hash = folder.hash("yard --scenario shot");
    ImageBuffer::from_pixel(5, 4, Luma([51_u16 * 257])).save(folder.path("yard/models/hill.png")).unwrap();
    assert_eq!(folder.hash("yard --scenario shot"), hash);
}

#[test]
fn a_file_that_is_missing_or_no_image_or_too_small_is_named_with_its_cause() {
    let folder = yard_on(HEIGHTMAP);
    let refusal = || folder.refusal("check yard").to_string();
    GrayImage::new(1, 1).save(folder.path("yard/models/hill.png")).unwrap();
    assert!(refusal().contains("1 by 1 pixels"), "{}", refusal());
    folder.write("yard/models/hill.png", TERRACE);
    assert!(refusal().contains("cannot be read as an image"), "{}", refusal());
    folder.rename("yard/models/hill.png", "yard/models/gone.png");
    assert!(refusal().contains("hill.png") && refusal().contains("project.ron"), "{}", refusal());
}

#[test]
fn a_building_that_floats_over_its_scenery_gets_a_warning() {
    let folder = yard_on(HEIGHTMAP);
    folder.replace(yard::PROJECT, "(0, 2, 0)", "(0, 2.5, 0)");
    assert_mentions(&folder.json("check yard")["warnings"], "it floats");
}

#[test]
fn a_new_project_from_the_hillside_has_its_own_heightmap_which_no_output_replaces() {
    let folder = Folder::empty();
    folder.json("new hills --from hillside");
    assert_eq!(folder.hash("hills --scenario truck --seconds 1"), folder.hash("hillside --scenario truck --seconds 1"));
    let before = folder.files("hills");
    folder.refusal("render hills -o hills/models/hill.png");
    assert!(folder.files("hills") == before);
}
