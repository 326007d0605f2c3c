//! Adds, copies and deletes buildings and their placements.

use super::{Body, free_name, tidy};
use crate::document::location::BUILDINGS_FOLDER;
use crate::document::{Document, File};
use std::collections::BTreeSet;
use topple_sim::design::{Building, Layout, Part, Placement, Rule, Shape};
use topple_sim::math::{Aabb, Vec3};
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{Name, Scene};

const STREET_METRES: f32 = 4.0;

/// Which of the project's `placed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlacementId(pub usize);

/// A floor to build on.
pub fn plot() -> Building {
    let mut building = Building::default();
    let floor = Shape::Slab { min: Vec3::new(-4.0, 0.0, -3.0), max: Vec3::new(4.0, 0.2, 3.0), holes: Vec::new() };
    building.parts.push(Part::new("ground floor", floor, "concrete").with_layout(Layout::Grid { cell: 1.0 }));
    building.support.push(Rule::Margin { margin: Rule::DEFAULT_MARGIN });
    building
}

/// The boxes around the placements that have been baked, in the world.
pub fn footprints(scene: &Scene) -> impl Iterator<Item = (PlacementId, Aabb)> {
    scene.project.placed.iter().enumerate().filter_map(|(index, placement)| {
        let blueprint = scene.buildings.get(&placement.building)?;
        Some((PlacementId(index), Body::of_placement(placement, &blueprint.archetype).bounds()))
    })
}

/// East of all the others, for a building whose west side is at `west`.
pub fn beside_the_others(scene: &Scene, name: Name, west: f32) -> Placement {
    let mut placement = Placement::new(name);
    let others = footprints(scene).map(|(_, bounds)| bounds.maxs.x).reduce(f32::max);
    placement.at.x = others.map_or(0.0, |east| (east + STREET_METRES - west).ceil());
    placement
}

/// The nearest free place east of the original.
pub fn next_door(scene: &Scene, original: &Placement) -> Placement {
    let mut copy = original.clone();
    let Some(blueprint) = scene.buildings.get(&original.building) else { return copy };
    let mut others: Vec<Aabb> = footprints(scene).map(|(_, bounds)| bounds).collect();
    others.sort_by(|a, b| a.mins.x.total_cmp(&b.mins.x));
    for other in others {
        let own = Body::of_placement(&copy, &blueprint.archetype).bounds();
        if own.mins.cmplt(other.maxs).all() && own.maxs.cmpgt(other.mins).all() {
            copy.at.x = tidy(copy.at.x + (other.maxs.x + STREET_METRES - own.mins.x).ceil());
        }
    }
    copy
}

/// A building's name is its file's, so it must be one on every platform.
fn check_name(name: &Name) -> Result<(), Diagnostic> {
    let text = name.as_str();
    if text.is_empty()
        || text.starts_with('.')
        || text.len() > 200
        || text.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
    {
        let error = Diagnostic::new(text, "this cannot be the name of a building's file");
        return Err(error.with_help(r#"leave out / \ : * ? " < > | and a leading dot"#));
    }
    Ok(())
}

impl Document {
    pub fn free_building_name(&self, wanted: &str) -> Name {
        free_name(wanted.trim(), |name| self.buildings.contains_key(name))
    }

    /// A file for a building that the project does not have yet.
    pub fn building_file(
        &self,
        name: &Name,
        source: impl FnOnce(std::path::PathBuf) -> Result<Source, Diagnostic>,
    ) -> Result<File<Building>, Diagnostic> {
        check_name(name)?;
        let folder = self.location.member(BUILDINGS_FOLDER).unwrap_or_default();
        File::parse(source(folder.join(format!("{name}.ron")))?)
    }

    /// The same building in another file, with its comments.
    pub fn copy_of_building(&self, of: &Name, name: &Name) -> Result<File<Building>, Diagnostic> {
        let file = self.buildings.get(of).ok_or_else(|| Diagnostic::new(of.as_str(), "there is no such building"))?;
        self.building_file(name, |path| Ok(file.to_source()?.with_path(path)))
    }

    /// `file` is its copy under the new name.
    pub fn rename_building(&mut self, old: &Name, new: Name, file: File<Building>) {
        self.buildings.remove(old);
        let placed = self.project.edit().placed.iter_mut().filter(|placement| placement.building == *old);
        placed.for_each(|placement| placement.building = new.clone());
        self.buildings.insert(new, file);
    }

    /// Overrides of materials that the change takes out of the building go with them.
    pub fn change_building(&mut self, name: &Name, change: impl FnOnce(&mut Building)) {
        let Some(building) = self.buildings.get_mut(name).map(File::edit) else { return };
        let mut gone: BTreeSet<Name> = building.materials().cloned().collect();
        change(building);
        building.materials().for_each(|kept| _ = gone.remove(kept));
        if !gone.is_empty() {
            let placed = self.project.edit().placed.iter_mut().filter(|placement| placement.building == *name);
            for overrides in placed.map(|placement| &mut placement.overrides).chain([&mut building.overrides]) {
                overrides.materials.retain(|material, _| !gone.contains(material));
            }
        }
    }

    pub fn delete_building(&mut self, name: &Name) {
        self.buildings.remove(name);
        while let Some(index) = self.project.get().placed.iter().rposition(|placement| placement.building == *name) {
            self.delete_placement(PlacementId(index));
        }
    }

    pub fn delete_placement(&mut self, id: PlacementId) {
        if id.0 < self.project.get().placed.len() {
            self.project.edit().placed.remove(id.0);
        }
    }
}
