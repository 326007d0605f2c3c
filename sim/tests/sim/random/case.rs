//! Everything that one run is made of, as data that can be written to a file.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use topple_sim::design::{
    Action, Budgets, Building, LifecycleChange, MaterialLibrary, Project, Rule, Scenario, Scenery,
};
use topple_sim::math::Vec3;
use topple_sim::{Blueprint, Name, Scene, Surface};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub seed: u64,
    pub steps_per_second: f32,
    pub buildings: BTreeMap<Name, Building>,
    pub project: Project,
    pub scenario: Scenario,
    /// Each has its time.
    pub changes: Vec<(f32, Change)>,
}

/// What a game or a designer does while the run goes on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    SaveAndLoad,
    /// Multiplies one number of every material.
    Retune {
        property: String,
        factor: f32,
    },
    Rules(Vec<Rule>),
    Budgets(Budgets),
    Lifecycle(LifecycleChange),
}

/// The terrain has this many points along each side.
const GRID: u32 = 33;

/// The height of the terrain, from 0 to 1, at a point whose coordinates are from 0 to 1.
pub fn hills(x: f32, z: f32) -> f32 {
    0.5 + 0.3 * libm::sinf(x * 17.0 + 1.0) * libm::cosf(z * 13.0) + 0.2 * libm::sinf(x * 7.0 + z * 29.0)
}

/// Scenery's files all hold the same hills. As a model they are 1 m wide and 4 cm high, with a corner at the origin.
fn surface(scenery: &Scenery) -> Surface {
    let points =
        (0..GRID * GRID).map(|place| [place % GRID, place / GRID].map(|index| index as f32 / (GRID - 1) as f32));
    let surface = if matches!(scenery, Scenery::Heightmap { .. }) {
        Surface::heights(GRID, points.map(|[x, z]| (hills(x, z) * f32::from(u16::MAX)) as u16).collect())
    } else {
        let cells = (0..GRID * (GRID - 1)).filter(|place| place % GRID != GRID - 1);
        let triangles = cells.flat_map(|a| [[a, a + GRID, a + 1], [a + 1, a + GRID, a + GRID + 1]]);
        Surface::mesh(points.map(|[x, z]| Vec3::new(x, hills(x, z) * 0.04, z)).collect(), triangles.collect())
    };
    surface.expect("good terrain")
}

impl Case {
    fn ron() -> ron::Options {
        use ron::extensions::Extensions;
        ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_NEWTYPES)
    }

    pub fn from_ron(text: &str) -> Self {
        Self::ron().from_str(text).unwrap_or_else(|error| panic!("{error} in {text}"))
    }

    pub fn to_ron(&self) -> String {
        let layout = ron::ser::PrettyConfig::default().depth_limit(4).indentor("  ");
        Self::ron().to_string_pretty(self, layout).expect("it can be written") + "\n"
    }

    /// Fails if a design is not valid, as one that has been shrunk may not be.
    pub fn scene(&self) -> Result<Scene, String> {
        let mut scene = Scene::default();
        scene.project = self.project.clone();
        for (name, design) in &self.buildings {
            let bake =
                topple_sim::bake(design, &MaterialLibrary::default(), &mut ()).map_err(|error| error.to_string())?;
            scene.buildings.insert(name.clone(), Blueprint::new(bake.archetype));
        }
        let with_file = |scenery: &Scenery| Some((scenery.file()?.clone(), Arc::new(surface(scenery))));
        scene.surfaces = self.project.scenery.iter().filter_map(with_file).collect();
        Ok(scene)
    }

    /// The time of the last thing that is done to the buildings.
    pub fn last_blow_secs(&self) -> f32 {
        let actions = self.scenario.actions.iter().map(Action::time);
        let keys = self.scenario.actors.iter().flat_map(|actor| &actor.path).map(|key| key.time);
        actions.chain(keys).chain(self.changes.iter().map(|change| change.0)).fold(0.0, f32::max)
    }
}
