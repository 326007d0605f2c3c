//! Adds, copies and deletes buildings and their placements.

use super::expectations::Shift;
use super::{Body, free_name, parts, tidy};
use crate::disk::names;
use crate::project::document::location::{BUILDINGS_FOLDER, SCENARIOS_FOLDER};
use crate::project::document::{BakeCache, Document, File, PlacementIndex};
use std::collections::BTreeSet;
use topple_sim::design::{Building, Layout, Part, Placement, Rule, Scenario, Shape};
use topple_sim::math::{Aabb, Vec3};
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{Id, Name, PartId, Scene};

const STREET_METRES: f32 = 4.0;
/// The name that a new building starts with.
pub const UNTITLED: &str = "untitled";

/// A floor to build on.
pub fn plot() -> Building {
    let mut building = Building::default();
    let floor = Shape::Slab { min: Vec3::new(-4.0, 0.0, -3.0), max: Vec3::new(4.0, 0.2, 3.0), holes: Vec::new() };
    building.parts.push(Part::new("ground floor", floor, "concrete").with_layout(Layout::Grid { cell: 1.0 }));
    building.support.push(Rule::USUAL);
    building
}

/// The boxes around the placements that have been baked, in the world.
pub fn footprints(scene: &Scene) -> impl Iterator<Item = (PlacementIndex, Aabb)> {
    scene.project.placed.iter().enumerate().filter_map(|(index, placement)| {
        let blueprint = scene.buildings.get(&placement.building)?;
        Some((PlacementIndex(index), Body::of_placement(placement, &blueprint.archetype).bounds()))
    })
}

/// Returns a placement east of all the others, for a building whose west side is at `west`.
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

/// The name of a building or a scenario is its file's, so it must be one on every platform.
fn check_name(name: &Name) -> Result<(), Diagnostic> {
    names::check_stem(name.as_str()).map_err(|bad| Diagnostic::new(name.as_str(), bad.to_string()))
}

impl Document {
    pub fn free_building_name(&self, wanted: &str) -> Name {
        free_name(wanted.trim(), |name| self.buildings.contains_key(name))
    }

    /// Returns the floor that a new project starts with, if it is the only building and nothing has been done to it.
    pub fn placeholder(&self) -> Option<Name> {
        let name = Name::from(UNTITLED);
        let is_alone = self.buildings.len() == 1 && self.project.get().placed.len() == 1;
        (is_alone && *self.buildings.get(&name)?.get() == plot()).then_some(name)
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

    /// The scenario's file with this content, or a new one.
    pub fn scenario_file(&self, name: &Name, scenario: Scenario) -> Result<File<Scenario>, Diagnostic> {
        if let Some(mut file) = self.scenarios.get(name).cloned() {
            *file.edit() = scenario;
            return Ok(file);
        }
        check_name(name)?;
        let homeless = || Diagnostic::new(name.as_str(), "a building that is in no project has no place for scenarios");
        let folder = self.location.member(SCENARIOS_FOLDER).ok_or_else(homeless)?;
        File::parse(Source::new(folder.join(format!("{name}.ron")), &scenario)?)
    }

    /// Copies a scenario to a file of a free name, with its comments.
    pub fn copy_of_scenario(&self, of: &Name, wanted: &str) -> Result<(Name, File<Scenario>), Diagnostic> {
        let (name, original) = (free_name(wanted, |name| self.scenarios.contains_key(name)), &self.scenarios[of]);
        let fresh = self.scenario_file(&name, original.get().clone())?;
        Ok((name, File::parse(original.to_source()?.with_path(fresh.path().to_owned()))?))
    }

    /// Copies a building to another file, with its comments.
    pub fn copy_of_building(&self, of: &Name, name: &Name) -> Result<File<Building>, Diagnostic> {
        let file = self.buildings.get(of).ok_or_else(|| Diagnostic::new(of.as_str(), "there is no such building"))?;
        self.building_file(name, |path| Ok(file.to_source()?.with_path(path)))
    }

    /// `file` is its copy under the new name.
    pub fn rename_building(&mut self, old: &Name, new: Name, file: File<Building>) {
        self.shifting(&Shift::BuildingRenamed { old, new: &new }, |document| {
            document.buildings.remove(old);
            let placed = document.project.edit().placed.iter_mut().filter(|placement| placement.building == *old);
            placed.for_each(|placement| placement.building = new.clone());
            document.buildings.insert(new.clone(), file);
        });
    }

    pub fn rename_part(&mut self, building: &Name, id: PartId, wanted: &str) {
        let Some(mut design) = self.buildings.get(building).map(|file| file.get().clone()) else { return };
        let Some(old) = design.parts.get(id.index()).map(|part| part.name.clone()) else { return };
        parts::rename(&mut design, id, wanted);
        let new = design.parts[id.index()].name.clone();
        self.shifting(&Shift::PartRenamed { building, old: &old, new: &new }, |document| {
            document.change_design(building, |building| *building = design);
        });
    }

    pub fn change_building(&mut self, name: &Name, change: impl FnOnce(&mut Building)) {
        self.shifting(&Shift::None, |document| document.change_design(name, change));
    }

    pub fn change_placement(&mut self, id: PlacementIndex, change: impl FnOnce(&mut Placement)) {
        self.shifting(&Shift::None, |document| change(&mut document.project.edit().placed[id.0]));
    }

    /// Overrides of materials that the change takes out of the building go with them.
    fn change_design(&mut self, name: &Name, change: impl FnOnce(&mut Building)) {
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

    /// A design that has lost parts, without its settings for the storeys that went with them. Only a bake can tell which.
    pub fn without_lost_storeys(&self, name: &Name, mut design: Building) -> Building {
        if design.storeys.is_empty() {
            return design;
        }
        let mut trial = self.clone();
        trial.buildings.retain(|other, _| other == name);
        trial.scenarios.clear();
        trial.project.edit().placed.clear();
        trial.change_building(name, |building| {
            *building = design.clone();
            building.storeys.clear();
        });
        let Some(baked) =
            trial.bake(&mut BakeCache::default()).ok().and_then(|mut baked| baked.scene.buildings.remove(name))
        else {
            return design;
        };
        let mut storeys: Vec<_> =
            baked.archetype.storeys().iter().map(|storey| (storey.unit.clone(), storey.number)).collect();
        let is_solid_between = |floor, ceiling| {
            baked.archetype.chunks().iter().any(|chunk| (floor..ceiling).contains(&chunk.solid.centre().y))
        };
        let mut added: Vec<_> =
            design.storeys.iter().filter_map(|change| Some((change, change.floor?, change.ceiling?))).collect();
        added.sort_by_key(|(change, ..)| change.storey);
        for (change, floor, ceiling) in added {
            let own = (change.unit.clone(), change.storey);
            let is_in_turn = change.storey == 1 || storeys.contains(&(change.unit.clone(), change.storey - 1));
            storeys.retain(|storey| *storey != own);
            storeys.extend((is_in_turn && is_solid_between(floor, ceiling)).then_some(own));
        }
        design.storeys.retain(|change| storeys.contains(&(change.unit.clone(), change.storey)));
        design
    }

    pub fn delete_building(&mut self, name: &Name) {
        while let Some(index) = self.project.get().placed.iter().rposition(|placement| placement.building == *name) {
            self.delete_placement(PlacementIndex(index));
        }
        self.buildings.remove(name);
    }

    pub fn delete_placement(&mut self, id: PlacementIndex) {
        if id.0 < self.project.get().placed.len() {
            self.shifting(&Shift::PlacementRemoved(id.0), |document| drop(document.project.edit().placed.remove(id.0)));
        }
    }
}
