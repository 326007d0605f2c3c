use crate::support::cli::assert_mentions;
use crate::support::yard::{self, MATERIALS, PROJECT, SHOT, WALL};

/// Spoils one file. The `^` in `bad` marks where the error must point.
#[track_caller]
fn assert_refused(file: &str, good: &str, bad: &str, words: &[&str]) {
    let folder = yard::folder();
    folder.replace(file, good, bad);
    let text = folder.read(file);
    let (line, column) = text.lines().zip(1..).find_map(|(text, line)| Some((line, text.find('^')? + 1))).expect("a ^");
    folder.replace(file, "^", "");

    let error = folder.refusal("check yard");
    assert!(error["line"] == line && error["column"] == column, "`{bad}` is at {line}:{column}, not {error}");
    words.iter().for_each(|words| assert_mentions(&error, words));
    let plain = folder.topple("run yard").exits(2);
    assert!(plain.stdout.is_empty() && plain.stderr.replace('\\', "/").contains(&format!("{file}:{line}:{column}: ")));
}

#[test]
fn a_misspelt_name_is_pointed_at_with_the_one_that_was_meant() {
    assert_refused(WALL, "layout", "^layuot", &["`layuot`", "did you mean `layout`?"]);
    assert_refused(WALL, "Grid", "^Gird", &["`Gird`", "did you mean `Grid`?"]);
    assert_refused(WALL, r#""concrete""#, r#"^"concret""#, &["`concret`", "did you mean `concrete`?"]);
    assert_refused(PROJECT, r#""wall""#, r#"^"wal""#, &["`wal`", "did you mean `wall`?"]);
    assert_refused(MATERIALS, "break_speed: 8.0", r#"like: ^"stoen""#, &["`stoen`", "did you mean `stone`?"]);
    assert_refused(SHOT, "toward", "^towards", &["`towards`", "did you mean `toward`?"]);
}

#[test]
fn an_impossible_value_is_pointed_at() {
    for size in ["^0", "^-0.5", "^NaN", "^inf", "^1e39", r#"^"big""#] {
        assert_refused(WALL, "cell: 0.5", &format!("cell: {size}"), &[]);
    }
    assert_refused(SHOT, "seconds: 2.0", "seconds: ^1e9", &["seconds"]);
    assert_refused(PROJECT, "version: 1", "version: ^99", &["99"]);
}

#[test]
fn a_duplicate_key_and_a_missing_comma_are_pointed_at() {
    assert_refused(PROJECT, "bodies: 200", "bodies: 200, ^bodies: 300", &["bodies"]);
    assert_refused(MATERIALS, "8.0),", r#"8.0), ^"Concrete": (),"#, &["oncrete"]);
    assert_refused(SHOT, "time: 0.4, at_least", "time: 0.4^ at_least", &["comma is missing"]);
}

#[test]
fn a_layout_past_the_chunk_limit_is_refused() {
    let folder = yard::folder();
    folder.replace(WALL, "cell: 0.5", "cell: 0.01");
    assert_mentions(&folder.refusal("check yard")["cause"], "chunks");
}

#[test]
fn a_wrong_path_or_scenario_says_what_was_meant() {
    let folder = yard::folder();
    assert_mentions(&folder.refusal("check hous")["help"], "`house`");
    assert_mentions(&folder.refusal("check yard/buildings")["cause"], "project.ron");
    assert_mentions(&folder.refusal("run yard --scenario shoot")["help"], "`shot`");
}

#[test]
fn a_bad_flag_is_one_json_object_too() {
    let folder = yard::folder();
    for (line, words) in
        [("run yard --seconds NaN", "--seconds"), ("run yard --threads 0", "--threads"), ("run", "required")]
    {
        assert_mentions(&folder.refusal(line)["cause"], words);
    }
}

#[test]
fn an_error_shows_its_whole_line_and_no_control_character() {
    let folder = yard::folder();
    folder.replace(WALL, r#""concrete""#, "\"\u{1b}[2Jstoen\"");
    let stderr = folder.topple("check yard").exits(2).stderr;
    assert!(stderr.contains(r#"material: "?[2Jstoen""#) && !stderr.contains('\u{1b}'), "{stderr}");
}

#[test]
fn a_building_that_is_partly_under_the_ground_is_warned_of() {
    let folder = yard::folder();
    folder.replace(PROJECT, "version: 1", "version: 1, ground: 1.5");
    assert_mentions(&folder.json("check yard")["warnings"][0], "under the ground");
}

#[test]
fn an_exported_scene_finds_its_buildings_in_any_letter_case() {
    let folder = yard::folder();
    folder.topple("export yard -o out --unchecked").exits(0);
    let clean = folder.hash("out/scene.ron --scenario shot");
    folder.write("out/scene.ron", folder.read("out/scene.ron").replace("\"wall\"", "\"WALL\""));
    assert_eq!(folder.hash("out/scene.ron --scenario shot"), clean);
}
