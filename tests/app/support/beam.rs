//! A project of one concrete cantilever, 6 m long, that its own weight overloads by 70%.

use super::cli::Folder;

pub const BEAM: &str = "site/buildings/beam.ron";

const BEAM_TEXT: &str = r#"Building(
    version: 1,
    support: [Stress],
    parts: [
        (name: "post", shape: Box(min: (-0.5, 0.0, -0.25), max: (0.0, 2.5, 0.25)), material: "steel", layout: Whole),
        (name: "arm", shape: Box(min: (0.0, 2.0, -0.25), max: (6.0, 2.5, 0.25)), material: "concrete",
         layout: Grid(cell: 0.5)),
    ],
)
"#;

/// A temporary folder with the project in `site/`.
pub fn folder() -> Folder {
    let folder = Folder::empty();
    folder.write("site/project.ron", r#"Project(version: 1, placed: [(building: "beam")])"#);
    folder.write(BEAM, BEAM_TEXT);
    folder
}
