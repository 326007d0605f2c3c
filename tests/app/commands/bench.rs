use crate::support::cli::{Folder, list, number};

#[test]
fn it_reports_each_case_against_the_yardstick() {
    let report = Folder::empty().json("bench reset --threads 1 --rounds 1");
    let run = &list(&report["runs"])[0];
    let [yardstick, reset] = list(&run["cases"]) else { panic!("{run}") };
    assert!(yardstick["name"] == "yardstick" && number(&reset["peak_bytes"]) > 1e6);
    let ratio = number(&reset["ms"]["step"]["max"]) / number(&yardstick["ms"]["step"]["p99"]);
    assert!((number(&run["reaches"][0]["ratio"]) / ratio - 1.0).abs() < 1e-6);
}
