use crate::support::cli::{Folder, assert_mentions, assert_near, number};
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

#[test]
fn it_names_the_scenarios_that_a_value_breaks_and_can_tune_for_several() {
    let folder = yard::folder();
    folder.replace(yard::WALL, "margin: 10.0", "margin: 1.2");
    let cut = |name: &str, east: f32, expect: &str| {
        let action = format!("Remove(time: 0.0, region: Box(min: (-3.0, 1.0, -1.0), max: ({east:?}, 1.5, 1.0)))");
        let scenario = format!("Scenario(seconds: 2.0, actions: [{action}], expect: [{expect}])");
        folder.write(&format!("yard/scenarios/{name}.ron"), scenario);
    };
    // The wall stands the loss of a quarter from a margin of 1.33, and falls with half gone up to a margin of 2.
    cut("stands", -1.05, "Standing(time: 2.0, at_least: 0.9)");
    cut("falls", -0.05, "Collapses(within: 2.0)");
    cut("hopeless", -0.05, "Standing(time: 2.0, at_least: 1.0)");

    let one = folder.json("tune yard --scenario stands --vary margin=1..5 --seeds 1");
    assert_eq!(one["breaks"], serde_json::json!(["falls"]), "{}", one["fields"]);
    assert_mentions(&one["warnings"][0], "falls");

    let both = folder.json("tune yard --scenario stands --scenario falls --vary margin=1..5 --seeds 1");
    assert_near(&both["fields"][0]["low"], 4.0 / 3.0, 0.05);
    assert_near(&both["fields"][0]["high"], 2.0, 0.05);
    assert_eq!(both["breaks"], serde_json::json!([]));
}
