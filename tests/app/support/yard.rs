//! The small project that most tests use: one concrete wall of 8 by 6 chunks, and one shot at it.

use super::cli::Folder;

pub const PROJECT: &str = "yard/project.ron";
pub const MATERIALS: &str = "yard/materials.ron";
pub const WALL: &str = "yard/buildings/wall.ron";
pub const SHOT: &str = "yard/scenarios/shot.ron";

const PROJECT_TEXT: &str = r#"Project(
    version: 1,
    placed: [
        (building: "wall"),
    ],
    budgets: (bodies: 200), // plenty
)
"#;

const MATERIALS_TEXT: &str = r#"Materials(
    version: 1,
    materials: {
        "concrete": (break_speed: 8.0), // as poured
    },
)
"#;

const WALL_TEXT: &str = r#"// A garden wall.
Building(
    version: 1,
    support: [Margin(margin: 10.0)], // generous
    parts: [
        (name: "panel", shape: Box(min: (-2.0, 0.0, -0.15), max: (2.0, 3.0, 0.15)), material: "concrete",
         layout: Grid(cell: 0.5)),
    ],
)
"#;

const SHOT_TEXT: &str = "Scenario(
    version: 1,
    seconds: 2.0,
    actions: [
        Shot(time: 0.5, from: (0.2, 1.4, 6.0), toward: (0.2, 1.4, 0.0)),
    ],
    expect: [
        Standing(time: 0.4, at_least: 1.0),
        Standing(time: 2.0, at_most: 0.995),
    ],
)
";

/// A temporary folder with the project in `yard/`.
pub fn folder() -> Folder {
    let folder = Folder::empty();
    for (name, text) in [(PROJECT, PROJECT_TEXT), (MATERIALS, MATERIALS_TEXT), (WALL, WALL_TEXT), (SHOT, SHOT_TEXT)] {
        folder.write(name, text);
    }
    folder
}

/// The same with a wall of voxels and hardly any bodies, and a scenario `blast` that leaves cosmetic debris.
pub fn folder_of_voxels() -> Folder {
    let folder = folder();
    folder.replace(WALL, "Grid(cell: 0.5)", "Voxels(cell: 0.15)");
    folder.replace(PROJECT, "bodies: 200", "bodies: 8");
    let blast = "Blast(time: 0.5, at: (0.0, 1.5, 0.0), radius: 0.55, hard_radius: 0.55, core: 0.0, push: 3.0)";
    folder.write("yard/scenarios/blast.ron", format!("Scenario(version: 1, seconds: 6.0, actions: [{blast}])"));
    folder
}
