//! Topple and the `ron` crate agree: each reads what the other writes, to the same value.

use crate::scenes::sample_scene;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRng};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::path::Path;
use topple_sim::design::{Building, Design, Materials, Project, Scenario, VERSION};
use topple_sim::text::Source;
use topple_sim::{Name, Tuning};

fn source(text: &str) -> Source {
    Source::from_bytes("test.ron", text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn read<T: Design>(text: &str) -> T {
    source(text).parse(VERSION).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Compares the values as they print, because names are equal whatever their letter case.
#[track_caller]
fn assert_both_read<T: Design + Debug>(text: &str, expected: &T) {
    let by_ron: T = ron::from_str(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(format!("{by_ron:?}"), format!("{expected:?}"), "as ron reads\n{text}");
    assert_eq!(format!("{:?}", read::<T>(text)), format!("{expected:?}"), "as Topple reads\n{text}");
}

#[track_caller]
fn assert_read_alike<T: Design + Debug>(text: &str) {
    assert_both_read(text, &read::<T>(text));
}

/// Checks a whole file of a project, and returns whether the text is one.
fn check_project_file(text: &str) -> bool {
    match text.lines().find(|line| !line.starts_with(['/', '#'])) {
        Some("Project(") => assert_read_alike::<Project>(text),
        Some("Materials(") => assert_read_alike::<Materials>(text),
        Some("Building(") => assert_read_alike::<Building>(text),
        Some("Scenario(") => assert_read_alike::<Scenario>(text),
        _ => return false,
    }
    true
}

fn texts_under(folder: &Path, ending: &str) -> Vec<String> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).expect("a folder") {
        let path = entry.expect("an entry").path();
        if path.is_dir() {
            texts.extend(texts_under(&path, ending));
        } else if path.extension().is_some_and(|found| found == ending) {
            texts.push(fs::read_to_string(path).expect("text"));
        }
    }
    texts
}

#[test]
fn ron_reads_every_sample() {
    let samples = texts_under("../projects".as_ref(), "ron");
    assert!(samples.len() >= 37);
    for text in samples {
        assert!(text.contains("#![enable(") && check_project_file(&text), "{text}");
    }
}

#[test]
fn ron_reads_every_whole_file_in_the_docs() {
    let pages = texts_under("../docs".as_ref(), "md");
    let examples =
        pages.iter().flat_map(|page| page.split("```ron\n").skip(1)).filter_map(|rest| rest.split("```").next());
    assert!(examples.filter(|example| check_project_file(example)).count() >= 5);
}

#[test]
fn ron_reads_an_export_and_the_text_in_an_archetype() {
    #[derive(serde::Deserialize)]
    struct Scene {
        project: Project,
        scenarios: BTreeMap<Name, Scenario>,
    }
    let mut scene = sample_scene("five-walls");
    let tuning = &mut scene.buildings.get_mut(&"brick".into()).unwrap().tuning;
    tuning.collapse_energy = Some(5e6);
    tuning.overrides.pin_lod0 = Some(true);
    let tuning: Tuning = tuning.clone();
    let files: BTreeMap<_, _> = scene.to_files().unwrap().into_iter().collect();
    let text_of = |name: &str| String::from_utf8_lossy(&files[Path::new(name)]);

    let listed: Scene = ron::from_str(&text_of("scene.ron")).unwrap();
    assert_eq!((listed.project, listed.scenarios), (scene.project, scene.scenarios));
    assert_both_read(&text_of("brick.tuning.ron"), &tuning);
    let archetype = text_of("brick.topple");
    let text = &archetype[archetype.rfind("#![enable(").unwrap()..];
    // Another record follows the bracket that closes the tuning.
    assert_both_read(&text[..text.find("\n)").unwrap() + 2], &tuning);
}

#[test]
fn a_fresh_file_differs_from_what_ron_writes_only_in_its_line_breaks_and_its_first_name() {
    let tokens = |text: &str| {
        let value: String =
            text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect();
        value.replace(",)", ")").replace(",]", "]").replace(",}", "}")
    };
    let house: Building = read(include_str!("../../../projects/house/buildings/house.ron"));
    let fresh = Source::new("house.ron", &house).unwrap();
    let style = PrettyConfig::new().extensions(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_NEWTYPES);
    let by_ron = ron::ser::to_string_pretty(&house, style).unwrap();
    assert_eq!(tokens(fresh.text()), format!("Building{}", tokens(&by_ron)));
    assert!(fresh.text().lines().all(|line| line.len() <= 110));
}

#[test]
fn rare_spellings_mean_what_they_mean_to_ron() {
    let plain = r#"#![enable(implicit_some, unwrap_newtypes)]
        Building(seed: 7, paint: [(brush: Anchor, color: (97, 39, 255))], parts: [(
            name: "café door", material: "wood", shape: Model(file: "bob's.glb", scale: 20.0, hollow: (walls: 0.5)),
        )])"#;
    for (usual, rare) in [
        ("#![enable(", "# /* ] */ ! // ]\n [ enable ( "),
        ("#![", "#![type = \"a[0]\"]\n#![schema = r#\"\"]\"#] #!["),
        ("Building(seed:", "r#Building(r#seed\u{200e}:\u{2028}"),
        ("Anchor", "r#Anchor"),
        ("seed: 7,", "seed: 7u64,"),
        ("seed: 7,", "seed: +0b1_11_u64,"),
        ("seed: 7,", "seed: 0x1f32,"),
        ("20.0", "20f32"),
        ("20.0", "2.e_+1_f32"),
        ("97, 39, 255", r"b'a', b'\'', b'\xff'"),
        ("97, 39, 255", r#"b'"', b')', 0xffu8"#),
        ("café", r"caf\xc3\xa9 \xf0\x9f\x8f\xa0\x21"),
        ("café door", "café \\\n \t door"),
        ("café door", "café \\\r\n\r\n door"),
        ("café door", "café\r\ndoor"),
        ("bob's", r"bob\'s"),
        ("bob's", r"models\\tower"),
    ] {
        assert!(plain.contains(usual));
        assert_read_alike::<Building>(&plain.replace(usual, rare));
    }
    let unwrapped = plain.replace("implicit_some", "unwrap_variant_newtypes").replace("color: ", "color: Some");
    assert_both_read(&unwrapped.replace("hollow: ", "hollow: Some"), &read::<Building>(plain));
}

#[test]
fn a_save_writes_some_only_where_ron_needs_it() {
    let saved = |text: &str| {
        let old: Building = read(text);
        let mut new = old.clone();
        new.collapse_energy = Some(5.0);
        source(text).edited(&old, &new).unwrap().text().to_owned()
    };
    assert_eq!(saved("(seed: 1)"), "(collapse_energy: Some(5.0), seed: 1)");
    assert_eq!(saved("#![enable(implicit_some)] ()"), "#![enable(implicit_some)] (collapse_energy: 5.0)");
    // The first release wrote no header, so `ron` never read this one.
    assert_eq!(saved("(overrides: (pin_lod0: true))"), "(collapse_energy: 5.0, overrides: (pin_lod0: true))");
}

/// Patterns for random files. `<a|b>` is a choice, and `$name` is another pattern.
const PATTERNS: &[(&str, &str)] = &[
    ("number", "<0|1|-2.5|0.1|3e10|1e-7|16777217|3.4e38|1e-45>"),
    ("count", "<0|1|13|4294967295>"),
    ("point", "($number, $number, $number)"),
    ("corners", "min: $point, max: $point"),
    ("word", r##"<a|Wall|bob's| é|e\u{301}|家|\"#|\\|\t|\r\n|\0|//|/*|)>"##),
    ("text", r#""<|$word|$word$word>""#),
    ("path", r##"<"a.glb"|"../bob's café.gltf"|r"models\tower.glb"|r"\\host\x64.obj"|r#"a"b.vox"#>"##),
    ("region", "<Box($corners)|Sphere(at: $point, radius: $number)>"),
    ("layout", "<Whole|Grid(cell: $number)|Voronoi|Bricks(height: $number)|Pane>"),
    ("hollow", "<|hollow: (),|hollow: (walls: $number),>"),
    ("openings", "[<|(at: $number, width: 1, height: 2, <|times: $count>), $openings_tail>]"),
    ("openings_tail", "<|(at: 1, sill: $number, width: 1, height: 2)>"),
    (
        "shape",
        "<Box($corners)|Wall($corners, windows: $openings)|Glazing|Stairs($corners, <|steps: $count>)\
         |Slab($corners, holes: [(at: (1, $number), size: (1, 1))])|Beam($corners, profile: <Round|I(thickness: 1)>)\
         |Model(file: $path, $hollow <|up: Z,> <|materials: {$text: $text}>)|Voxels(file: $path, $hollow)>",
    ),
    (
        "parts",
        "<|(name: $text, shape: $shape, material: $text, <|layout: $layout,> <|openings: [($corners)],> \
         <|after: $text,> <|tags: [$text, $text],> <|seed: 18446744073709551615>), $parts>",
    ),
    (
        "material",
        "(<|like: $text,> <|density: $number,> <|layout: $layout,> <|color: (1, <2|255>, 3),> <|joints: Ductile>)",
    ),
    ("materials", r#"{<|"a$word": $material,> <|"b$word": $material>}"#),
    ("lifecycle", "(<|preset: Cover,> <|proxy: Box,> <|merge: <true|false>>)"),
    ("overrides", "(materials: $materials, lifecycle: $lifecycle, <|lod: (lod1: $number),> <|pin_lod0: true>)"),
    (
        "building",
        "(support: [<|Upward,> <|Margin|Counter(threshold: $number)>], <|collapse_energy: $number,> parts: [$parts], \
         <|repeats: {$text: (times: $count, step: $point)},> <|storeys: [(storey: 1, <|floor: $number>)],> \
         <|paint: [(brush: <Anchor|Material(name: $text)>, <|color: (9, 9, <0|9>),> <|region: $region>)],> \
         <|overrides: $overrides>)",
    ),
    ("placed", "<|(building: $text, <|at: $point,> <|overrides: $overrides>), $placed>"),
    (
        "project",
        "(placed: [$placed], budgets: (bodies: $count, <|when_full: Evict>), lifecycle: $lifecycle, \
         ground: <None|$number>, <|scenery: [Box($corners), Model(file: $text, <|up: Z>), Heightmap(file: $text, $corners)],> <|platforms: {$text: (debris: $number)}>)",
    ),
    (
        "actions",
        "<|Shot(time: $number), $actions|Blast(at: $point, <|soft_radius: $number>), $actions|Settle,\
         |Sweep(ends: ($point, $point), by: $point),|Protect(part: $text, <|placement: $count>),|Clear(region: $region),>",
    ),
    (
        "scenario",
        "(seconds: $number, actions: [$actions], expect: [<|NoEvictions,> <|Standing(time: 1, <|at_most: $number>)>], \
         <|actors: [(shape: Box(size: $point), <|mass: $number,> path: [(at: $point)])]>)",
    ),
    ("library", "(materials: $materials)"),
];

fn expand(pattern: &str, random: &mut TestRng) -> String {
    // The last `<` opens a choice that holds no other.
    let mut text = pattern.to_owned();
    while let Some(start) = text.rfind('<') {
        let end = start + text[start..].find('>').expect("a closed choice");
        let choices: Vec<&str> = text[start + 1..end].split('|').collect();
        let chosen = choices[random.next_u32() as usize % choices.len()].to_owned();
        text.replace_range(start..=end, &chosen);
    }
    let mut stretches = text.split('$');
    let mut expanded = stretches.next().unwrap_or_default().to_owned();
    for stretch in stretches {
        let rest = stretch.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
        let name = &stretch[..stretch.len() - rest.len()];
        let (_, inner) = PATTERNS.iter().find(|(known, _)| *known == name).expect("a known pattern");
        expanded += &(expand(inner, random) + rest);
    }
    expanded
}

/// Returns one of the styles that `ron` can write in, with any set of extensions.
fn any_style(random: &mut TestRng) -> PrettyConfig {
    let extensions = Extensions::from_bits_truncate(random.next_u32() as usize);
    let mut toss = || random.next_u32().is_multiple_of(2);
    PrettyConfig::new()
        .extensions(extensions)
        .struct_names(toss())
        .number_suffixes(toss())
        .escape_strings(toss())
        .enumerate_arrays(toss())
        .separate_tuple_members(toss())
        .compact_structs(toss())
        .compact_arrays(toss())
        .compact_maps(toss())
        .new_line(if toss() { "\r\n" } else { "\n" })
        .separator(if toss() { " " } else { "" })
}

fn check_both_ways<T: Design + Debug>(pattern: &str, random: &mut TestRng) {
    let old: T = read(&expand(pattern, random));
    let new: T = read(&expand(pattern, random));
    let fresh = Source::new("test.ron", &old).expect("it can be written");
    let by_ron = ron::ser::to_string_pretty(&old, any_style(random)).expect("ron can write it");
    for text in [fresh.text(), &by_ron] {
        assert_both_read(text, &old);
        let saved = source(text).edited(&old, &new).unwrap_or_else(|error| panic!("{error}\n{text}\n{new:?}"));
        assert_both_read(saved.text(), &new);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_reads_what_the_other_writes_and_a_save_keeps_it_so(mut random in Just(()).prop_perturb(|(), rng| rng)) {
        check_both_ways::<Building>("$building", &mut random);
        check_both_ways::<Project>("$project", &mut random);
        check_both_ways::<Materials>("$library", &mut random);
        check_both_ways::<Scenario>("$scenario", &mut random);
    }
}
