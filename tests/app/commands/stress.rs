use crate::support::beam;
use crate::support::cli::{Folder, assert_at, assert_mentions, assert_near, list, number};

#[test]
fn stress_lists_each_bond_s_loads_in_pascals_whatever_the_rules() {
    let folder = beam::folder();
    folder.replace(beam::BEAM, "[Stress]", "[]");
    let report = folder.json("stress site");
    assert_eq!(list(&report["bonds"]).len(), 12);
    for bond in list(&report["bonds"]) {
        let x = (number(&bond["at"][0]) * 2.0).round() / 2.0;
        let shear = 2400.0 * 9.81 * (6.0 - x);
        let bending = shear * (6.0 - x) * 3.0 / 0.5;
        assert_at(&bond["at"], [x, 2.25, 0.0]);
        for (key, expected) in [
            ("area", 0.25),
            ("compression", bending),
            ("tension", bending),
            ("shear", shear),
            ("utilisation", bending / 3e6),
        ] {
            assert_near(&bond[key], expected, expected * 0.03);
        }
    }
}

#[test]
fn check_reports_an_overload_with_its_file_line_and_place() {
    let folder = beam::folder();
    let warnings = folder.json("check site")["warnings"].take();
    assert_eq!(list(&warnings).len(), 1);
    for words in ["beam.ron:6:", "`arm`", "(0.00, 2.25, 0.00)", "5.09 MPa of tension", "3.00"] {
        assert_mentions(&warnings[0], words);
    }
    folder.replace(beam::BEAM, "(6.0,", "(4.5,");
    assert!(list(&folder.json("check site")["warnings"]).is_empty());
}

#[test]
fn the_office_falls_the_same_way_twice_and_on_any_number_of_threads() {
    let run = |threads| Folder::empty().json(&format!("run office --scenario topple --seconds 4 --threads {threads}"));
    let [first, again, parallel] = [1, 1, 4].map(run);
    assert!(number(&first["standing"]) < 0.5, "{first}");
    assert_eq!([&again["hash"], &parallel["hash"]], [&first["hash"]; 2]);
}

#[test]
fn check_refuses_a_margin_for_a_storey_that_is_not_there() {
    for rules in ["[Stress]", "[Margin]"] {
        let folder = beam::folder();
        folder.replace(beam::BEAM, "[Stress],", &format!("{rules},\n    storeys: [(storey: 9, margin: 2.0)],"));
        let error = folder.refusal("check site");
        assert_mentions(&error["cause"], "no storey 9");
        assert_eq!(error["line"], 4);
    }
}
