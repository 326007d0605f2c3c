use super::read;
use crate::Model;
use std::collections::BTreeMap;
use topple_sim::archetype::Alpha;
use topple_sim::math::{Vec2, Vec3};
use topple_sim::text::Diagnostic;

const SQUARE: &str = "mtllib my house.mtl\no North wall\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
                      vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Old stone\nf 1/1 2/2 3/3 4/4\n";
const STONE: &str = "newmtl Old stone\nKd 0.5 0.25 0\n";

fn read_files(obj: impl AsRef<[u8]>, others: &[(&str, &[u8])]) -> Result<Model, Diagnostic> {
    let files = others.iter().copied().chain([("house.obj", obj.as_ref())]);
    let files: BTreeMap<_, _> = files.map(|(name, bytes)| (name.into(), bytes.to_vec())).collect();
    read(obj.as_ref(), "house", &files).map_err(|error| error.in_file("house.obj".as_ref()))
}

fn with_mtl(obj: impl AsRef<[u8]>, mtl: &str) -> Model {
    let mut png = Vec::new();
    image::RgbaImage::new(2, 2).write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
    read_files(obj, &[("my house.mtl", mtl.as_bytes()), ("maps/old wall.png", &png)]).unwrap()
}

#[test]
fn every_way_to_save_a_file_gives_the_same_model() {
    let clean = with_mtl(SQUARE, STONE);
    assert_eq!((clean.objects[0].name.as_str(), clean.triangles()), ("North wall", 2));
    assert_eq!((clean.finishes[0].name.as_str(), clean.finishes[0].color), ("Old stone", [0.5, 0.25, 0.0, 1.0]));
    assert!(clean.warnings.is_empty());

    let forms = [
        SQUARE.replace('\n', "\r\n"),
        SQUARE.replace('\n', "\r"),
        format!("\u{feff}{SQUARE}"),
        SQUARE.replace("1/1 2/2 3/3 4/4", "-4/-4 -3/-3 -2/-2 -1/-1"),
        SQUARE.replace("2/2 ", "2/2 \\\n  "),
        SQUARE.replace("v 1 1 0", "\tv\t1.0e0  1,0 +0 # a corner"),
        SQUARE.replace('\n', "\r") + "\n",
        SQUARE.replace("v 1 1 0", "v 1 1 0 # from C:\\models\\"),
        SQUARE.replace("my house.mtl", "\"My House.MTL\""),
        SQUARE.replace("my house.mtl", "my house.mtl # stone"),
        SQUARE.replace("vt 0 0", "vt nan nan").replace("1/1", "1/1/0"),
        SQUARE.replace("usemtl", "g faces\ns off\nusemtl"),
        SQUARE.trim_end().to_owned(),
    ];
    for form in forms {
        assert_eq!(with_mtl(&form, STONE), clean, "{form:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(with_mtl(utf16, &format!("\u{feff}{}", STONE.replace('\n', "\r\n"))), clean);
}

#[test]
fn a_concave_face_covers_its_own_area_and_no_more() {
    let corners = [(3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3), (0, 0), (3, 0)];
    let vertices: String = corners.iter().map(|(x, y)| format!("v {x} {y} 0\n")).collect();
    let model = read_files(vertices + "f 1 2 3 4 5 6 7 8", &[]).unwrap();
    let object = &model.objects[0];
    let points =
        object.triangles.iter().map(|triangle| triangle.corners.map(|corner| object.positions[corner as usize]));
    let areas: Vec<f32> = points.map(|[a, b, c]| (b - a).cross(c - a).dot(Vec3::Z) / 2.0).collect();
    assert!(areas.len() == 6 && areas.iter().all(|&area| area >= 0.0), "{areas:?}");
    assert_eq!(areas.iter().sum::<f32>(), 7.0);
}

#[test]
fn a_texture_is_found_past_its_options_and_lies_as_they_say() {
    let model = with_mtl(SQUARE, &format!("{STONE}d 0.5\nmap_Kd -s 2 4 1 -o 0.5 -bm 1 maps\\old wall.png"));
    assert_eq!((model.images.len(), model.side_files.len(), model.warnings.len()), (1, 2, 0));
    assert_eq!((model.finishes[0].color, model.finishes[0].alpha), ([1.0, 1.0, 1.0, 0.5], Alpha::Blend));
    assert_eq!(model.objects[0].shading[2].uv, Vec2::new(2.5, -3.0));
}

#[test]
fn what_is_missing_from_the_materials_is_a_warning() {
    let warning = |model: Model| {
        assert_eq!((model.triangles(), model.finishes[0].name.as_str()), (2, "Old stone"));
        model.warnings.join("\n")
    };
    assert!(warning(read_files(SQUARE, &[]).unwrap()).contains("\"my house.mtl\" is missing"));
    assert!(warning(with_mtl(SQUARE, "newmtl other")).contains("defines `Old stone`"));
    assert!(warning(with_mtl(SQUARE, &format!("{STONE}map_Kd gone.png"))).contains("line 3: the texture \"gone.png\""));
    assert!(warning(with_mtl(SQUARE, &format!("{STONE}map_Kd house.obj"))).contains("not a PNG, JPEG"));
    assert!(warning(with_mtl(SQUARE, "newmtl Old stone\nKd red")).contains("line 2: `red`"));
}

#[test]
fn vertex_colours_are_kept_without_a_material() {
    let model = read_files("v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3", &[]).unwrap();
    assert_eq!(model.objects[0].shading[1].color, [0, 255, 0, 255]);
    assert_eq!((model.finishes[0].color, model.warnings.len()), ([1.0; 4], 0));
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (old, new, words) in [
        ("v 1 1 0", "v 1 1", ":5:1: `v` needs 3 numbers"),
        ("v 1 1 0", "v 1 nan 0", ":5:1: `nan` is not a finite number"),
        ("v 1 1 0", "v 1 1.#INF00 0", ":5:1: `1.#INF00` is not a finite number"),
        ("4/4", "5/4", ":12:1: a face uses vertex 5"),
        ("4/4", "0/4", ":12:1: a face uses vertex 0"),
        ("4/4", "4/-9223372036854775808", ":12:1: a face uses UV"),
        ("4/4", "four", ":12:1: `four`"),
        (SQUARE, "\u{1}\u{2}ELF", "not a Wavefront OBJ"),
    ] {
        let cause = read_files(SQUARE.replace(old, new), &[]).unwrap_err().to_string();
        assert!(cause.contains(words), "{cause}");
    }
}

#[test]
fn no_cut_or_stray_byte_makes_it_panic() {
    let mtl = format!("{STONE}map_Kd -s 2 4 1 -clamp on maps/old wall.png");
    for at in 0..SQUARE.len() {
        for stray in [&b""[..], b"/", b"\\\n", b"-", b"\xff", b"\n"] {
            let spoilt = |text: &str| {
                [&text.as_bytes()[..at % text.len()], stray, &text.as_bytes()[at % text.len() + 1..]].concat()
            };
            if let Ok(model) = read_files(spoilt(SQUARE), &[("my house.mtl", &spoilt(&mtl))]) {
                model.into_mesh().unwrap();
            }
        }
    }
}

#[test]
fn marked_utf16_and_stray_latin1_are_read_and_unmarked_utf16_is_refused() {
    let big_endian: Vec<u8> = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin1 = ["\u{feff}".as_bytes(), SQUARE.as_bytes(), b"# caf\xe9"].concat();
    for form in [&big_endian, &latin1] {
        assert_eq!(with_mtl(form, STONE), with_mtl(SQUARE, STONE));
    }
    let unmarked = read(&big_endian[2..], "house", &BTreeMap::new()).unwrap_err();
    assert!(matches!(unmarked.cause, crate::Cause::NotObj), "{unmarked}");
}

#[test]
fn groups_that_are_sides_of_one_solid_are_joined_and_closed_ones_are_not() {
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 0 -1\n";
    let sizes = |faces: &str| -> Vec<usize> {
        let model = read_files(format!("{corners}{faces}"), &[]).unwrap();
        model.objects.iter().map(|object| object.triangles.len()).collect()
    };
    assert_eq!(sizes("g a\nf 1 3 2\ng b\nf 1 2 4\ng c\nf 2 3 4\ng d\nf 3 1 4\n"), [4]);
    assert_eq!(sizes("g a\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\ng b\nf 1 2 3\nf 2 1 5\nf 3 2 5\nf 1 3 5\n"), [4, 4]);
}
