use crate::support::cli::{Folder, assert_mentions, number};
use crate::support::yard;

#[test]
fn it_finds_a_margin_at_which_the_house_survives_two_shots_and_falls_on_the_third() {
    let folder = Folder::empty();
    folder.json("new town --from house");
    for name in folder.files("town/scenarios").keys().filter(|name| !name.contains("three-shots")) {
        std::fs::remove_file(folder.path("town/scenarios").join(name.trim_start_matches('/'))).unwrap();
    }
    folder.replace("town/buildings/house.ron", "margin: 1.32", "margin: 3.0");
    folder.topple("test town").exits(1);
    let found =
        folder.json("tune town --scenario three-shots --vary margin=1..2 --seeds 2 --write")["fields"][0].take();
    let [low, middle, high] = ["low", "middle", "high"].map(|key| number(&found[key]));
    assert!(1.0 < low && low < middle && middle < high && high < 2.0, "{found}");
    assert!(folder.read("town/buildings/house.ron").contains(&format!("margin: {middle}")));
    folder.topple("test town").exits(0);
}

#[test]
fn it_varies_several_fields_and_says_so_when_nothing_passes() {
    let folder = yard::folder();
    folder.replace(yard::SHOT, "at_most: 0.995", "at_least: 0.5, at_most: 0.995");
    let found =
        folder.json("tune yard --scenario shot --vary Concrete.break_speed=4..100 --vary wall.margin=1..3 --seeds 1");
    assert!(
        number(&found["fields"][0]["high"]) < 45.0 && number(&found["fields"][1]["low"]) > 1.0,
        "{}",
        found["fields"]
    );
    let before = folder.files("yard");
    let nothing =
        folder.topple("tune yard --scenario shot --vary concrete.break_speed=200..300 --write --json").exits(1).json();
    assert!(nothing["found"] == false && folder.files("yard") == before);
}

#[test]
fn a_field_or_a_range_that_makes_no_sense_is_refused() {
    let folder = yard::folder();
    let refusal = |vary: &str| folder.refusal(&format!("tune yard --scenario shot --vary {vary}"));
    assert_mentions(&refusal("margn=1..2")["help"], "margin");
    assert_mentions(&refusal("threshold=0..1")["cause"], "nothing that stands here");
    assert_mentions(&refusal("margin=2..1")["cause"], "a range that rises");
    assert_mentions(&refusal("margin=NaN..2")["cause"], "a range that rises");
    assert_mentions(&refusal("margin")["cause"], "FIELD=LOW..HIGH");
}
