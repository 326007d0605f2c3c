//! The placed building that the gizmo, the build tool and the section work on.

use super::State;
use crate::project::document::{Item, PlacementIndex};
use crate::project::edits::Space;
use std::sync::Arc;
use topple_sim::archetype::Chunk;
use topple_sim::design::Building;
use topple_sim::{Archetype, BuildingId, BuildingView, Name, RayHit};

#[derive(Clone, Copy)]
pub struct Focus<'a> {
    pub index: PlacementIndex,
    pub name: &'a Name,
    pub design: &'a Building,
    /// The archetype is at the design's own scale. It may be a bake behind the design.
    pub archetype: &'a Arc<Archetype>,
    pub instance: BuildingView<'a>,
    pub space: Space,
}

impl State {
    pub fn placed(&self, index: PlacementIndex) -> Option<Focus<'_>> {
        let placement = self.run.scene.project.placed.get(index.0)?;
        let (name, file) = self.session.document().buildings.get_key_value(&placement.building)?;
        Some(Focus {
            index,
            name,
            design: file.get(),
            archetype: &self.run.scene.buildings.get(name)?.archetype,
            instance: self.run.destruction().building(*self.run.runner.placed().get(index.0)?)?,
            space: Space::of(placement),
        })
    }

    pub fn placed_as(&self, building: BuildingId) -> Option<Focus<'_>> {
        self.placed(PlacementIndex(self.run.runner.placed().iter().position(|&placed| placed == building)?))
    }

    /// Returns the building that a ray has hit, and the chunk of it.
    pub fn chunk_at(&self, hit: RayHit) -> Option<(Focus<'_>, &Chunk)> {
        let focus = self.placed_as(hit.building)?;
        Some((focus, focus.archetype.chunks().get(focus.instance.piece(hit.piece)?.chunk)?))
    }

    /// Returns the selection's placement, or else the one that was last chosen, or else the first.
    pub fn focus(&self) -> Option<Focus<'_>> {
        let placed = |item: &Item| if let Item::Placement(index) = *item { self.placed(index) } else { None };
        let last = placed(self.selected()).or_else(|| placed(self.session.history().item(self.view.placement?)?));
        let Some(name) = self.selected().building() else { return last.or_else(|| self.placed(PlacementIndex(0))) };
        last.filter(|last| last.name == name).or_else(|| {
            let first = self.run.scene.project.placed.iter().position(|placement| placement.building == *name)?;
            self.placed(PlacementIndex(first))
        })
    }
}

impl Focus<'_> {
    /// The floor and ceiling of each storey, from the ground up. A building with no storeys is one.
    pub fn levels(&self) -> Vec<[f32; 2]> {
        let mut levels: Vec<[f32; 2]> =
            self.archetype.storeys().iter().map(|storey| [storey.floor, storey.ceiling]).collect();
        levels.sort_by(|a, b| a[0].total_cmp(&b[0]));
        // Units of collapse that stand side by side share their levels.
        levels.dedup_by(|later, earlier| later[0] < earlier[0].midpoint(earlier[1]));
        let bounds = self.archetype.bounds();
        if levels.is_empty() { vec![[bounds.mins.y, bounds.maxs.y]] } else { levels }
    }
}
