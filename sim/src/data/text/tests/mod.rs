//! Small types shaped like the real files, shared by the tests.

mod editing;
mod errors;
mod files;
mod merging;
mod properties;
mod reading;

use super::{Diagnostic, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Building {
    version: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    support: Vec<Support>,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<FilePath>,
    parts: Vec<Part>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    materials: BTreeMap<String, Material>,
    budgets: Budgets,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Support {
    Upward,
    Margin {
        #[serde(default)]
        margin: f32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct FilePath(String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Part {
    name: String,
    shape: Shape,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cell: Option<Positive>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Box { min: [f32; 3], max: [f32; 3] },
    Sphere { radius: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32", into = "f32")]
struct Positive(f32);

impl From<Positive> for f32 {
    fn from(size: Positive) -> f32 {
        size.0
    }
}

impl TryFrom<f32> for Positive {
    type Error = &'static str;

    fn try_from(size: f32) -> Result<Self, Self::Error> {
        let positive = (size > 0.0).then_some(Self(size));
        positive.ok_or("a size must be more than zero")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Material {
    #[serde(skip_serializing_if = "Option::is_none")]
    like: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    density: Option<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Budgets {
    bodies: u32,
    sleeps: bool,
}

const HOUSE: &str = r#"// The corner house.
Building(
    version: 1,
    support: [Upward, /* tuned */ Margin],
    seed: 1_000, // lucky
    parts: [
        // The front.
        (name: "wall", shape: Box(min: (-3, 0, -.15), max: (3, 4.20, .15))), // thin

        (name: "cap", shape: Sphere(radius: 1),
         cell: Some(0.5)),
        /* last */ (name: "knob", shape: Sphere(radius: 2e-1)) // no comma
    ],
    materials: {
        "Glass": (density: 2.5e3), // float glass
    },
)
"#;

fn source(text: &str) -> Source {
    Source::from_bytes("a.ron", text.as_bytes()).unwrap()
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Building, Diagnostic> {
    Source::from_bytes("a.ron", bytes.as_ref())?.parse(1)
}

fn ball(name: &str, radius: f32) -> Part {
    Part { name: name.into(), shape: Shape::Sphere { radius }, cell: None }
}

fn dense(density: f32) -> Material {
    Material { like: None, density: Some(density) }
}

fn house() -> Building {
    let wall = Shape::Box { min: [-3.0, 0.0, -0.15], max: [3.0, 4.2, 0.15] };
    let mut parts = vec![ball("wall", 1.0), ball("cap", 1.0), ball("knob", 0.2)];
    parts[0].shape = wall;
    parts[1].cell = Some(Positive(0.5));
    Building {
        version: 1,
        support: vec![Support::Upward, Support::Margin { margin: 0.0 }],
        seed: 1000,
        parts,
        materials: [("Glass".into(), dense(2500.0))].into(),
        ..Building::default()
    }
}
