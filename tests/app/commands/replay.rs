use crate::support::cli::{assert_mentions, list};
use crate::support::yard;
use serde_json::{Value, json};
use topple_sim::capture::Capture;

#[test]
fn a_capture_runs_again_and_one_that_goes_another_way_names_the_step() {
    let folder = yard::folder();
    folder.json("run yard --scenario shot --seed 5 --capture shot.capture");
    let report = folder.json("replay shot.capture");
    assert_eq!(
        [&report["steps"], &report["rerun"], &report["first_difference"]],
        [&json!(120), &json!(true), &Value::Null]
    );

    let mut capture = Capture::read(folder.path("shot.capture")).unwrap();
    *capture.setup.as_mut().unwrap().scenario.actions[0].time_mut() = 0.6;
    folder.write("late.capture", capture.write(Vec::new()).unwrap());
    assert_eq!(folder.topple("replay late.capture --json").exits(1).json()["first_difference"], 31);

    capture.setup = None;
    folder.write("game.capture", capture.write(Vec::new()).unwrap());
    assert_mentions(&folder.json("replay game.capture")["reason"], "a game recorded it");
}

#[test]
fn one_that_is_cut_off_opens_up_to_its_last_whole_step_and_another_file_is_refused() {
    let folder = yard::folder();
    folder.json("run yard --scenario shot --capture shot.capture");
    let bytes = std::fs::read(folder.path("shot.capture")).unwrap();
    folder.write("cut.capture", &bytes[..bytes.len() - 7]);
    let report = folder.json("replay cut.capture");
    assert_eq!([&report["steps"], &report["cut_off"]], [&json!(119), &json!(true)]);
    assert_mentions(&folder.refusal("replay yard/project.ron")["cause"], "not a Topple capture");
}

#[test]
fn the_trace_nests_its_slices_and_the_table_keeps_names_as_text() {
    let folder = yard::folder();
    folder.rename(yard::WALL, "yard/buildings/=1+1, é.ron");
    folder.replace(yard::PROJECT, r#""wall""#, r#""=1+1, é""#);
    folder.json("run yard --scenario shot --capture shot.capture");
    folder.json("replay shot.capture --trace out/trace.json --csv out/table.csv");

    let trace: Value = serde_json::from_str(&folder.read("out/trace.json")).unwrap();
    let events = list(&trace["traceEvents"]);
    assert!(events.iter().any(|event| event["name"] == "=1+1, é") && events.iter().any(|event| event["ph"] == "C"));
    let (mut steps, mut step_ends) = (0, 0.0);
    for slice in events.iter().filter(|event| event["ph"] == "X" && event["tid"] == 1) {
        let [start, length] = ["ts", "dur"].map(|key| slice[key].as_f64().unwrap());
        if slice["name"] == "Step" {
            assert!(start >= step_ends);
            steps += 1;
            step_ends = start + length;
        }
        assert!(start + length <= step_ends);
    }
    assert_eq!(steps, 120);

    let table = folder.read("out/table.csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let column = reader.headers().unwrap().iter().position(|name| name == "costliest_building").unwrap();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][column], &rows[60][column], &rows[45][2]), (120, "", "'=1+1, é", "destruction"));
}

#[test]
fn a_capture_is_named_after_its_project_however_the_path_is_spelt() {
    let folder = yard::folder();
    folder.json("run yard/buildings/.. --scenario shot --seconds 0.1 --capture a.capture");
    assert_eq!(Capture::read(folder.path("a.capture")).unwrap().title, "yard shot");
}
