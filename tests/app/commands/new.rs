use crate::support::cli::{Folder, assert_mentions};
use crate::support::yard;

#[test]
fn a_new_project_is_the_house_unless_another_sample_is_named() {
    let folder = Folder::empty();
    folder.topple_with(&["new", "deep/mon café"]).exits(0);
    assert_eq!(
        folder.read("deep/mon café/buildings/house.ron"),
        include_str!("../../../projects/house/buildings/house.ron")
    );

    folder.json("new walls --from Five-Walls");
    assert_eq!(folder.json("check walls"), folder.json("check five-walls"));
}

#[test]
fn a_new_project_never_replaces_one() {
    let folder = yard::folder();
    let before = folder.files("yard");
    assert_mentions(&folder.refusal("new yard")["cause"], "project.ron");
    assert_eq!(folder.files("yard"), before);
}

#[test]
fn a_misspelt_sample_gets_a_suggestion_and_makes_nothing() {
    let folder = Folder::empty();
    assert_mentions(&folder.refusal("new town --from huose")["help"], "`house`");
    assert!(!folder.path("town").exists());
}

#[test]
fn an_empty_project_places_its_first_import_and_no_other() {
    let folder = Folder::empty();
    folder.write("a.obj", crate::support::obj::boxes(&[("Wall", [0.0; 3], [2.0, 1.0, 0.25])]));
    folder.json("new town --empty");
    assert_eq!(folder.json("check town")["buildings"], serde_json::json!([]));
    folder.json("import a.obj -o town/buildings/first.ron");
    folder.json("import a.obj -o town/buildings/second.ron");
    let project = folder.read("town/project.ron");
    assert!(project.contains(r#"building: "first""#) && !project.contains(r#"building: "second""#), "{project}");
    assert_mentions(&folder.refusal("new town --empty")["cause"], "project.ron");
}
