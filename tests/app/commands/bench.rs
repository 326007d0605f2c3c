use crate::support::cli::{Folder, list, number};
use crate::support::needs::has_adapter;

#[test]
fn it_reports_each_case_against_the_yardstick() {
    let report = Folder::empty().json("bench reset --threads 1 --rounds 1");
    let run = &list(&report["runs"])[0];
    let [yardstick, reset] = list(&run["cases"]) else { panic!("{run}") };
    assert!(yardstick["name"] == "yardstick" && number(&reset["peak_bytes"]) > 1e6);
    let ratio = number(&reset["ms"]["step"]["max"]) / number(&yardstick["ms"]["step"]["p99"]);
    assert!((number(&run["reaches"][0]["ratio"]) / ratio - 1.0).abs() < 1e-6);
}

#[test]
fn the_gpu_group_times_each_pile_beside_rapier() {
    if !has_adapter() {
        return;
    }
    let report = Folder::empty().json("bench gpu --most-pieces 1000 --threads 1 --rounds 1");
    let [boxes, hulls] = list(&report["gpu"]["cases"]) else { panic!("{report}") };
    assert!(boxes["name"] == "1000 boxes" && hulls["name"] == "1000 hulls" && number(&hulls["pairs"]) > 1000.0);
    assert!(["awake", "cpu", "asleep", "rapier"].iter().all(|key| number(&hulls["ms"][key]) > 0.0));
}

#[test]
#[ignore = "it draws three samples at full size, which takes a software adapter half a minute"]
fn the_draw_group_times_the_frames_of_each_collapse() {
    if !has_adapter() {
        return;
    }
    let report = Folder::empty().json("bench draw --frames 1 --threads 1 --rounds 1");
    let cases = list(&report["draw"]["cases"]);
    assert_eq!(cases.iter().map(|case| &case["name"]).collect::<Vec<_>>(), ["office", "town-block", "district"]);
    for case in cases {
        let [frame, picture] = ["frame", "picture_cpu"].map(|part| number(&case["ms"][part]["max"]));
        assert!(picture > 0.0 && frame > picture && number(&case["peak_triangles"]) > 1000.0, "{case}");
    }
}
