//! Files as people save them give what clean ones give.

use crate::support::cli::{Folder, assert_mentions};
use crate::support::yard::{self, MATERIALS, PROJECT, SHOT, WALL};

/// With a material that matters, so that a file that goes unread changes the hash.
fn tuned_yard() -> Folder {
    let folder = yard::folder();
    folder.replace(MATERIALS, "break_speed: 8.0", "break_speed: 5.0, density: 1000.0");
    folder
}

fn hash_after(change: impl Fn(&Folder)) -> String {
    let folder = tuned_yard();
    change(&folder);
    folder.hash("yard --scenario shot")
}

fn hash_when_saved_as<Bytes: AsRef<[u8]>>(save: impl Fn(&str) -> Bytes) -> String {
    hash_after(|folder| {
        [PROJECT, MATERIALS, WALL, SHOT].iter().for_each(|file| folder.write(file, save(&folder.read(file))))
    })
}

#[test]
fn encodings_and_line_endings_do_not_matter() {
    let clean = hash_after(|_| {});
    assert_eq!(hash_when_saved_as(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))), clean);
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>();
        assert_eq!(hash_when_saved_as(utf16), clean);
    }
}

#[test]
fn ways_of_typing_the_same_thing_do_not_matter() {
    let clean = hash_after(|_| {});
    for (usual, other) in [
        ("    ", "\t"),
        (": ", " /* café */ : "),
        (")", ",)"),
        (".0,", ","),
        ("Building(", "("),
        ("Grid(cell: 0.5)", "Some(Grid(cell: 0.5))"),
        (r#""concrete":"#, r#""CONCRETE":"#),
        (r#""wall""#, r#""Wall""#),
    ] {
        let retype = |text: &str| text.replace(usual, other).replace(",),)", "),)").replace("\n,)", "\n)");
        assert_eq!(hash_when_saved_as(retype), clean, "`{other}` for `{usual}`");
    }
}

#[test]
fn accents_and_spaces_in_names_do_not_matter() {
    let renamed = hash_after(|folder| {
        // Decomposed in the file's name, as macOS has it, and composed in the text.
        folder.rename(WALL, "yard/buildings/Mur d'e\u{301}te\u{301}.RON");
        folder.replace(PROJECT, r#""wall""#, r#""mur d'été""#);
        folder.write("yard/buildings/._wall.ron", [0, 5, 22, 7]);
    });
    assert_eq!(renamed, hash_after(|_| {}));
}

#[test]
fn the_letter_case_of_a_project_s_own_files_does_not_matter() {
    let clean = hash_after(|_| {});
    for (usual, other) in [
        (MATERIALS, "yard/Materials.ron"),
        (PROJECT, "yard/Project.RON"),
        ("yard/buildings", "yard/Buildings"),
        ("yard/scenarios", "yard/Scenarios"),
    ] {
        assert_eq!(hash_after(|folder| folder.rename(usual, other)), clean, "{other}");
    }
}

#[test]
fn a_file_that_would_go_unread_for_its_name_is_warned_of() {
    for (usual, other) in
        [(MATERIALS, "yard/materials.ron.txt"), (MATERIALS, "yard/material.ron"), (SHOT, "yard/scenarios/shot.ron.txt")]
    {
        let folder = yard::folder();
        folder.rename(usual, other);
        assert_mentions(&folder.json("check yard")["warnings"], other.rsplit('/').next().unwrap());
    }
}
