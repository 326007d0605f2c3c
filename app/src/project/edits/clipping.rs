//! What is on the clipboard: parts, openings, strokes, placements and scenery as RON, with all that they need in another project.

use super::change::tidy_part;
use super::openings::Opening;
use super::{fittings, parts, tidy};
use crate::paths::folder_of;
use crate::project::document::{Document, Item, PlacementIndex, SceneryIndex, StrokeIndex};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::mem::discriminant;
use std::path::{Path, PathBuf};
use topple_sim::design::{Building, Design, FilePath, MaterialChange, Part, Placement, Repeat, Scenery, Shape, Stroke};
use topple_sim::math::Vec3;
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{Id, Name, PartId};

const NAME: &str = "the clipboard";

/// Its files are named by whole paths.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clipping {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    paint: Vec<Stroke>,
    /// These strokes and openings were copied without their parts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strokes: Vec<Stroke>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    openings: Vec<Opening>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    repeats: BTreeMap<Name, Repeat>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    buildings: BTreeMap<Name, Building>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    placed: Vec<Placement>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scenery: Vec<Scenery>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    materials: BTreeMap<Name, MaterialChange>,
}

fn model_files(parts: &mut [Part]) -> impl Iterator<Item = &mut FilePath> {
    parts.iter_mut().filter_map(|part| match &mut part.shape {
        Shape::Model { file, .. } | Shape::Voxels { file, .. } => Some(file),
        _ => None,
    })
}

fn scenery_files(scenery: &mut [Scenery]) -> impl Iterator<Item = &mut FilePath> {
    scenery.iter_mut().filter_map(|one| match one {
        Scenery::Model { file, .. } | Scenery::Heightmap { file, .. } => Some(file),
        _ => None,
    })
}

fn make_whole<'a>(files: impl Iterator<Item = &'a mut FilePath>, folder: &Path) {
    for file in files {
        let path = file.from_folder(folder);
        *file = FilePath::new(&std::path::absolute(&path).unwrap_or(path));
    }
}

/// Returns whether an item comes with a part that is among the items: its own, or the model that it is of.
fn is_carried(item: &Item, items: &[&Item], document: &Document) -> bool {
    let Some(name) = item.building() else { return false };
    let design = document.buildings[name].get();
    let holder = match item {
        Item::Part(_, id) => design.owner_of(&design.parts[id.index()]),
        Item::Opening(_, id, _) => Some(id.index()),
        Item::Stroke(_, index) => {
            design.parts.iter().position(|part| Some(&part.name) == design.paint[index.0].part.as_ref())
        }
        _ => None,
    };
    let holder = holder.map(|index| Item::Part(name.clone(), PartId::from_index(index)));
    holder.is_some_and(|holder| items.contains(&&holder) || is_carried(&holder, items, document))
}

impl Clipping {
    /// Returns nothing if none of the items can be copied.
    pub fn of<'a>(document: &Document, items: impl Iterator<Item = &'a Item>) -> Option<Self> {
        let (mut clipping, project) = (Self::default(), document.project.get());
        let items: Vec<&Item> = items.collect();
        for item in items.iter().filter(|item| !is_carried(item, &items, document)) {
            match item {
                Item::Part(name, id) => clipping.add_part(document, name, id.index()),
                Item::Opening(name, id, index) => {
                    clipping.openings.extend(Opening::of(&document.buildings[name].get().parts[id.index()], *index))
                }
                Item::Stroke(name, index) => {
                    clipping.strokes.push(document.buildings[name].get().paint[index.0].clone())
                }
                Item::Building(name) => clipping.add_building(document, name),
                Item::Placement(index) => {
                    clipping.add_building(document, &project.placed[index.0].building);
                    clipping.placed.push(project.placed[index.0].clone());
                }
                Item::Scenery(index) => clipping.scenery.push(project.scenery[index.0].clone()),
                Item::Material(name) => clipping.add_material(document, name),
                _ => {}
            }
        }
        let mut loose = Building::default();
        (loose.parts, loose.paint) = (clipping.parts.clone(), [&clipping.paint[..], &clipping.strokes].concat());
        let used: Vec<Name> =
            clipping.buildings.values().chain([&loose]).flat_map(Building::materials).cloned().collect();
        used.iter().for_each(|name| clipping.add_material(document, name));
        make_whole(scenery_files(&mut clipping.scenery), document.texture_root());
        make_whole(clipping.textures(), document.texture_root());
        (clipping != Self::default()).then_some(clipping)
    }

    fn textures(&mut self) -> impl Iterator<Item = &mut FilePath> {
        self.materials.values_mut().flat_map(|change| &mut change.textures).flat_map(|own| own.files_mut())
    }

    /// A model goes with the parts that are pieces of it, and one of those alone becomes a model of its own.
    fn add_part(&mut self, document: &Document, building: &Name, index: usize) {
        let (file, first) = (&document.buildings[building], self.parts.len());
        let design = file.get();
        let alone = document.library().ok().and_then(|library| design.as_own_model(index, &library));
        self.parts.push(alone.unwrap_or_else(|| design.parts[index].clone()));
        self.parts.extend(design.parts.iter().filter(|part| design.owner_of(part) == Some(index)).cloned());
        make_whole(model_files(&mut self.parts[first..]), folder_of(file.path()));
        for part in &self.parts[first..] {
            self.paint.extend(design.paint.iter().filter(|stroke| stroke.part.as_ref() == Some(&part.name)).cloned());
            let repeats = part.repeat.iter().chain(&part.after).filter_map(|name| design.repeats.get_key_value(name));
            self.repeats.extend(repeats.map(|(name, repeat)| (name.clone(), *repeat)));
        }
    }

    fn add_building(&mut self, document: &Document, name: &Name) {
        let Some(file) = document.buildings.get(name) else { return };
        let mut design = file.get().clone();
        make_whole(model_files(&mut design.parts), folder_of(file.path()));
        self.buildings.insert(name.clone(), design);
    }

    fn add_material(&mut self, document: &Document, name: &Name) {
        if let Some(change) = document.materials.get().materials.get(name)
            && self.materials.insert(name.clone(), change.clone()).is_none()
        {
            change.like.iter().for_each(|base| self.add_material(document, base));
        }
    }

    pub fn moved(mut self, by: Vec3) -> Self {
        for part in &mut self.parts {
            part.shift(by);
            tidy_part(part);
        }
        self.placed.iter_mut().for_each(|placement| placement.at = (placement.at + by).map(tidy));
        self.scenery.iter_mut().for_each(|scenery| scenery.shift(by));
        self
    }

    pub fn to_text(&self) -> Result<String, Diagnostic> {
        Ok(Source::new(NAME, self)?.text().to_owned())
    }

    pub fn from_text(text: &str) -> Result<Self, Diagnostic> {
        Source::from_bytes(NAME, text.as_bytes())?.parse(topple_sim::design::VERSION)
    }

    /// Adds it to a document, and returns what is new. Parts go in the building of `target`, and strokes and openings
    /// on its part. The project's own materials and buildings win over those of the same names. `adopt` gives a file's
    /// path from a folder of the project.
    pub fn paste(
        mut self,
        document: &mut Document,
        target: &Item,
        mut adopt: impl FnMut(&Path, Option<&Path>) -> Result<PathBuf, Diagnostic>,
    ) -> Result<Vec<Item>, Diagnostic> {
        let mut take_in = |files: &mut dyn Iterator<Item = &mut FilePath>, folder: Option<&Path>| {
            for file in files {
                *file = FilePath::new(&adopt(&file.from_folder(Path::new("")), folder)?);
            }
            Ok::<(), Diagnostic>(())
        };
        let (library, mut new) = (document.library()?, Vec::new());
        self.materials.retain(|name, _| library.get(name).is_none());
        take_in(&mut self.textures(), None)?;
        take_in(&mut scenery_files(&mut self.scenery), Some(document.texture_root()))?;
        if !self.materials.is_empty() {
            document.materials.edit().materials.append(&mut self.materials);
        }
        document.library()?;
        for (mut name, mut design) in std::mem::take(&mut self.buildings) {
            if self.placed.iter().all(|placement| placement.building != name) {
                name = document.free_building_name(name.as_str());
                new.push(Item::Building(name.clone()));
            } else if document.buildings.contains_key(&name) {
                continue;
            }
            let file = document.building_file(&name, |path| {
                take_in(&mut model_files(&mut design.parts), Some(folder_of(&path)))?;
                Source::new(path, &design)
            })?;
            document.buildings.insert(name, file);
        }
        for placement in std::mem::take(&mut self.placed) {
            new.push(Item::Placement(PlacementIndex(document.project.get().placed.len())));
            document.project.edit().placed.push(placement);
        }
        for scenery in std::mem::take(&mut self.scenery) {
            new.push(Item::Scenery(SceneryIndex(document.project.get().scenery.len())));
            document.project.edit().scenery.push(scenery);
        }
        document.project.get().validate().map_err(|invalid| Diagnostic::new(NAME, invalid.to_string()))?;
        if self.parts.is_empty() && self.strokes.is_empty() && self.openings.is_empty() {
            return Ok(new);
        }
        let name = target.building().ok_or_else(|| Diagnostic::new(NAME, "select a building to take what it holds"))?;
        let file = &document.buildings[name];
        take_in(&mut model_files(&mut self.parts), Some(folder_of(file.path())))?;
        let mut design = file.get().clone();
        let part = if let Item::Part(_, id) | Item::Opening(_, id, _) = *target { Some(id) } else { None };
        let (strokes, openings) = (std::mem::take(&mut self.strokes), std::mem::take(&mut self.openings));
        let (stroke_count, host) = (strokes.len(), part.map(|id| host_of(&design, id)));
        let (names, indices) = fittings::refit(&mut design, |design| {
            let names = self.add_parts_to(design);
            add_strokes(design, strokes, part)?;
            let add = |opening: Opening| opening.paste_into(&mut design.parts[host.as_ref()?.0]);
            let indices: Option<Vec<_>> = openings.into_iter().map(add).collect();
            let indices =
                indices.ok_or_else(|| Diagnostic::new(NAME, "select a wall to take its doors and windows"))?;
            Ok::<_, Diagnostic>((names, indices))
        })?;
        design.validate().map_err(|invalid| Diagnostic::new(NAME, invalid.to_string()))?;
        // A fitting that has gone may have renumbered the parts.
        for (id, part) in (0..).map(PartId::from_index).zip(&design.parts) {
            new.extend(names.contains(&part.name).then(|| Item::Part(name.clone(), id)));
        }
        let host = host.and_then(|(_, host)| design.parts.iter().position(|part| part.name == host));
        new.extend(
            indices.into_iter().filter_map(|index| Some(Item::Opening(name.clone(), PartId::from_index(host?), index))),
        );
        let added = design.paint.len().saturating_sub(stroke_count)..design.paint.len();
        new.extend(added.map(|index| Item::Stroke(name.clone(), StrokeIndex(index))));
        document.change_building(name, |building| *building = design);
        Ok(new)
    }

    /// Returns the names that the parts get.
    fn add_parts_to(self, building: &mut Building) -> Vec<Name> {
        let mut renamed: BTreeMap<Name, Name> = BTreeMap::new();
        let mut names = Vec::new();
        for mut part in self.parts {
            // One fitting of each kind serves all of a building's openings.
            if part.shape.is_fitting()
                && building.parts.iter().any(|own| discriminant(&own.shape) == discriminant(&part.shape))
            {
                continue;
            }
            if let Shape::PiecesOf { part: owner, .. } = &mut part.shape {
                *owner = renamed.get(owner).unwrap_or(owner).clone();
            }
            let old = part.name.clone();
            let id = parts::add(building, part);
            names.push(building.parts[id.index()].name.clone());
            renamed.entry(old).or_insert(building.parts[id.index()].name.clone());
        }
        for mut stroke in self.paint {
            stroke.part = stroke.part.and_then(|old| renamed.get(&old).cloned());
            building.paint.extend(stroke.part.is_some().then_some(stroke));
        }
        for (name, repeat) in self.repeats {
            building.repeats.entry(name).or_insert(repeat);
        }
        names
    }
}

/// Returns the place and the name of the part that holds a part's openings, which is its model if it is pieces of one.
fn host_of(building: &Building, id: PartId) -> (usize, Name) {
    let index = building.owner_of(&building.parts[id.index()]).unwrap_or(id.index());
    (index, building.parts[index].name.clone())
}

/// A stroke that was tied to a part goes on the `chosen` one, or else on the one of the same name.
fn add_strokes(building: &mut Building, strokes: Vec<Stroke>, chosen: Option<PartId>) -> Result<(), Diagnostic> {
    for mut stroke in strokes {
        if let Some(tied) = &mut stroke.part {
            let namesake = || building.parts.iter().find(|part| part.name == *tied);
            let part = chosen.map(|id| &building.parts[id.index()]).or_else(namesake);
            *tied = part.ok_or_else(|| Diagnostic::new(NAME, "select a part to take its paint"))?.name.clone();
        }
        building.paint.push(stroke);
    }
    Ok(())
}
