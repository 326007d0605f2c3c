use crate::support::cli::{Folder, list, number};
use topple::project::document::Sample;

#[test]
fn every_sample_checks_without_warnings() {
    assert!(Sample::all().count() >= 2);
    for sample in Sample::all() {
        let report = Folder::empty().json(&format!("check {}", sample.name()));
        assert!(list(&report["warnings"]).is_empty(), "{report}");
        assert!(list(&report["buildings"]).iter().all(|building| building["unsupported"] == 0), "{report}");
    }
}

#[test]
fn every_sample_passes_its_scenarios() {
    for sample in Sample::all() {
        let report = Folder::empty().json(&format!("test {}", sample.name()));
        assert!(number(&report["passed"]) > 0.0 && report["failed"] == 0, "{}: {report}", sample.name());
    }
}
