use crate::support::cli::{assert_at, assert_mentions, assert_near, list, number};
use crate::support::needs::has_adapter;
use crate::support::yard;
use topple_sim::capture::Capture;

#[test]
fn a_run_reports_every_key() {
    let report = yard::folder().json("run yard --scenario shot");
    assert_eq!(report["steps"], 120);
    assert!(report["hash"].as_str().is_some_and(|hash| hash.len() >= 16));
    assert!(number(&report["bonds_broken"]) > 0.0);
    assert!((0.5..1.0).contains(&number(&report["standing"])));
    assert!(number(&report["peak_bodies"]) >= number(&report["moving_at_end"]).max(1.0));
    assert!(list(&report["violations"]).is_empty());
    assert!(["p50", "p99", "max"].map(|key| number(&report["step_ms"][key])).is_sorted());
    assert!(report.get("pieces").is_none());
}

#[test]
fn the_hash_follows_the_seed_and_not_the_threads() {
    let folder = yard::folder();
    let run = |flags: &str| folder.hash(&format!("house --scenario demolition --seconds 2 {flags}"));
    let hash = run("--threads 1");
    assert_eq!(run("--threads 4"), hash);
    assert_ne!(run("--seed 1"), hash);
}

#[test]
fn the_seed_never_changes_the_bake() {
    let folder = yard::folder();
    folder.replace(yard::WALL, "layout: Grid(cell: 0.5)", "");
    let pieces = |seed: u8| folder.json(&format!("run yard --seconds 0 --pieces --seed {seed}"))["pieces"].take();
    assert!(list(&pieces(1)).len() > 1);
    assert_eq!(pieces(1), pieces(2));
}

#[test]
fn pieces_account_for_all_the_volume_in_world_space() {
    let folder = yard::folder();
    folder.replace(yard::PROJECT, "],", r#"(building: "wall", at: (20.0, 0.0, 0.0), yaw_degrees: 90.0, scale: 2.0)],"#);
    let report = folder.json("run yard --scenario shot --seconds 1 --pieces");
    let (shot, far): (Vec<_>, Vec<_>) = list(&report["pieces"]).iter().partition(|piece| piece["instance"] == 0);

    assert_near(&shot.iter().map(|piece| number(&piece["volume"])).sum::<f64>().into(), 3.6, 0.01);
    assert!(shot.iter().any(|piece| piece["state"] == "moving" && number(&piece["end"][2]) < -0.5));
    for piece in &shot {
        assert!(piece["building"] == "wall" && piece["part"] == "panel", "{piece}");
        assert!(["standing", "moving", "resting", "dust"].contains(&piece["state"].as_str().unwrap()), "{piece}");
        assert!((0..3).all(|axis| ["min", "end", "max"].map(|key| number(&piece[key][axis])).is_sorted()), "{piece}");
        assert!(
            ["start", "end"].iter().all(|key| number(&piece[key][1]) <= number(&piece["peak_y"]) + 1e-4),
            "{piece}"
        );
    }

    assert_eq!(far.len(), 48);
    assert!(far.iter().all(|piece| piece["state"] == "standing" && piece["start"] == piece["end"]));
    let corner = far.iter().find(|piece| number(&piece["end"][1]) > 5.0 && number(&piece["end"][2]) > 3.0).unwrap();
    assert_at(&corner["min"], [19.7, 5.0, 3.0]);
    assert_at(&corner["max"], [20.3, 6.0, 4.0]);
    assert_near(&corner["volume"], 0.6, 1e-4);
}

#[test]
fn seconds_override_the_scenario_and_unchecked_expectations_are_warned_of() {
    let folder = yard::folder();
    assert_eq!(folder.json("run yard --scenario shot --seconds 3")["steps"], 180);
    let short = folder.json("run yard --scenario shot --seconds 0.45");
    assert!(short["steps"] == 27 && short["standing"] == 1.0, "{short}");
    assert_mentions(&short["warnings"], "1 of the expectations");
}

#[test]
fn a_scenario_is_a_name_or_a_file() {
    let folder = yard::folder();
    let hash = folder.hash("yard --scenario shot");
    for scenario in ["SHOT", "shot.ron", yard::SHOT] {
        assert_eq!(folder.hash(&format!("yard --scenario {scenario}")), hash, "{scenario}");
    }
    assert_ne!(folder.hash("yard --seconds 2"), hash);
}

#[test]
fn a_capture_holds_every_step_and_its_folder_is_made() {
    let folder = yard::folder();
    let hash = folder.hash("yard --scenario shot --capture runs/shot.capture");
    let capture = Capture::read(folder.path("runs/shot.capture")).unwrap();
    assert!(capture.steps.iter().map(|step| step.number).eq(1..=120));
    assert_eq!(capture.steps[119].hash.to_string(), hash);
}

#[test]
fn run_and_test_exit_with_1_when_an_expectation_fails() {
    let folder = yard::folder();
    let passing = folder.json("test yard");
    assert!(passing["passed"] == 2 && passing["failed"] == 0, "{passing}");

    folder.write("yard/scenarios/hope.ron", folder.read(yard::SHOT).replace("at_most: 0.995", "at_most: 0.1"));
    let failing = folder.topple("test yard --json").exits(1).json();
    assert!(failing["passed"] == 3 && failing["failed"] == 1, "{failing}");
    assert!(folder.topple("test yard").exits(1).stdout.contains("FAILED  hope: at most 10% stands at 2 s"));
    assert_eq!(folder.topple("run yard --scenario hope --json").exits(1).json()["steps"], 120);
}

#[test]
fn gpu_debris_moves_the_small_pieces_and_leaves_the_run_as_it_is() {
    if !has_adapter() {
        return;
    }
    let folder = yard::folder_of_voxels();
    let [plain, first, second] = ["", "--gpu-debris", "--gpu-debris"]
        .map(|flag| folder.json(&format!("run yard --scenario blast --pieces {flag}")));
    assert!(plain.get("gpu_debris").is_none() && list(&first["warnings"]).is_empty());
    assert_eq!((&first["hash"], &first["pieces"]), (&plain["hash"], &second["pieces"]));
    let (pieces, summary) = (list(&first["pieces"]), &first["gpu_debris"]);
    let cosmetic = pieces.iter().filter(|piece| piece["cosmetic"] == true).count();
    assert!(cosmetic > 50 && summary["pieces"] == cosmetic && summary["peak_awake"] == cosmetic, "{summary}");
    assert!(["p50", "p99", "max"].map(|key| number(&summary["step_ms"][key])).is_sorted());
    for (found, unaided) in pieces.iter().zip(list(&plain["pieces"])) {
        assert_eq!(found["end"] != unaided["end"], found["cosmetic"] == true, "{found}");
        assert!(found["cosmetic"] == false || (found["state"] == "resting" && number(&found["min"][1]) > -0.01));
    }
}

#[test]
#[cfg(unix)]
fn with_no_adapter_gpu_debris_warns_and_the_pieces_follow_paths() {
    let folder = yard::folder_of_voxels();
    let line = "run yard --scenario blast --pieces";
    let report = folder.shell(&format!("WGPU_BACKEND=none \"$TOPPLE\" {line} --gpu-debris --json")).exits(0).json();
    assert_mentions(&report["warnings"][0], "followed paths");
    assert_eq!(report["pieces"], folder.json(line)["pieces"]);
}
