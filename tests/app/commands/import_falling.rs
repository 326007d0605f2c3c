//! How a house falls when it is imported with nothing tuned.

use crate::support::cli::{Folder, list, number};
use crate::support::obj::boxes;
use serde_json::Value;
use topple_sim::math::Vec3;

/// A pitched timber roof on the box of `cottage`, whose eight corners come first.
const ROOF: &str = "o Roof\nusemtl Wood\n\
                    v -2.6 3 -2.6\nv 2.6 3 -2.6\nv 0 6 -2.6\nv -2.6 3 2.6\nv 2.6 3 2.6\nv 0 6 2.6\n\
                    f 9 11 10\nf 12 13 14\nf 9 10 13 12\nf 10 11 14 13\nf 11 9 12 14\n";

/// Imports a stone cottage, 4.4 m square, as `a.ron`.
fn cottage(flags: &str) -> Folder {
    let folder = Folder::empty();
    let walls = boxes(&[("Walls", [-2.2, 0.0, -2.2], [2.2, 3.0, 2.2])]);
    folder.write("a.mtl", "newmtl Stone\nnewmtl Wood\n");
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl Stone\n{walls}\n{ROOF}"));
    folder.json(&format!("import a.obj -o a.ron --hollow 0.3 {flags}"));
    folder
}

fn play(folder: &Folder, seconds: f32, actions: &[String]) -> Value {
    folder.write("s.ron", format!("Scenario(seconds: {seconds:?}, actions: [{}])", actions.join(", ")));
    folder.json("run a.ron --scenario s.ron --pieces")
}

fn shot(time: f32, x: f32) -> String {
    format!("Shot(time: {time:?}, from: ({x:?}, 1.6, 10.0), toward: ({x:?}, 1.6, 0.0))")
}

#[test]
fn a_stone_cottage_stands_any_one_cannonball_and_falls_to_a_few() {
    let folder = cottage("");
    for x in [-1.5, -0.7, 0.0, 0.7, 1.5] {
        let standing = number(&play(&folder, 1.5, &[shot(0.0, x)])["standing"]);
        assert!((0.9..0.995).contains(&standing), "{standing} stands after a shot at {x}");
    }
    let volley = [shot(0.0, -1.5), shot(0.3, 1.5), shot(0.6, -0.5), shot(0.9, 0.5)];
    let standing = number(&play(&folder, 3.0, &volley)["standing"]);
    assert!(standing < 0.5, "{standing} stands");
}

#[test]
fn a_large_import_keeps_the_usual_margin() {
    assert!(cottage("--height 12").read("a.ron").contains("Margin(margin: 1.32)"));
}

#[test]
fn a_modelled_roof_breaks_up_as_it_lands() {
    let cut = "Remove(time: 0.0, region: Box(min: (-3.0, 1.0, 0.0), max: (3.0, 2.0, 3.0)))";
    let run = play(&cottage(""), 5.0, &[cut.into()]);
    let point = |json: &Value| Vec3::from_array([0, 1, 2].map(|axis| number(&json[axis]) as f32));
    let places = list(&run["pieces"]).iter().map(|piece| [point(&piece["start"]), point(&piece["end"])]);
    let roof: Vec<[Vec3; 2]> = places.filter(|[start, _]| start.y > 3.5).collect();
    // Pieces of one rigid body stay as far apart as they began.
    let fellows =
        |a: &[Vec3; 2]| roof.iter().filter(|b| (a[0].distance(b[0]) - a[1].distance(b[1])).abs() < 0.01).count();
    let largest = roof.iter().map(fellows).max().unwrap();
    assert!(largest * 4 < roof.len(), "{largest} of the roof's {} pieces are still one", roof.len());
}
