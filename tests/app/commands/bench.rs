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
