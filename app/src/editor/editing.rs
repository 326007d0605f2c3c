//! The commands that make, copy and delete whatever is selected.

use super::{Editor, Leaving};
use crate::disk::{self, Additions};
use crate::editor::state::{State, refused};
use crate::editor::tools::{Target, Tool};
use crate::import;
use crate::project::document::{Document, File, Item, PlacementIndex, SceneryIndex, StrokeIndex, Timed};
use crate::project::edits::{
    Body, Clipping, Kind, buildings, fittings, free_name, openings, parts, scenery, strokes, tidy,
};
use std::path::{Path, PathBuf};
use topple_sim::design::{Building, FilePath, Scenario, Scenery};
use topple_sim::math::Vec3;
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{Id, Name};

impl Editor {
    pub(super) fn new_project(&mut self, root: PathBuf) -> Result<(), Diagnostic> {
        Document::check_is_free(&root)?;
        self.leave(Leaving::ForNew(root))
    }

    pub(super) fn new_building(&mut self) -> Result<(), Diagnostic> {
        let document = self.state.session.document();
        let (name, plot) = (document.free_building_name("untitled"), buildings::plot());
        let file = document.building_file(&name, |path| Source::new(path, &plot))?;
        let west = plot.parts.iter().filter_map(|part| part.shape.corners()).map(|[min, _]| min.x).fold(0.0, f32::min);
        self.add_building("new building", &name, file, west);
        let State { session, view, .. } = &mut self.state;
        view.tool = Tool::Build;
        view.tools.kind = Kind::Room;
        view.expanded = session.history().id_of(&Item::Building(name));
        Ok(())
    }

    /// Adds a building, places it beside the others, and selects and frames it. `west` is the x of its west side.
    fn add_building(&mut self, edit: &str, name: &Name, file: File<Building>, west: f32) {
        let mut placement = buildings::beside_the_others(&self.state.run.scene, name.clone(), west);
        placement.at.y = self.state.run.terrain().top_at(placement.at).map_or(0.0, |surface| tidy(surface.y));
        self.state.session.edit(edit, |document| {
            document.buildings.insert(name.clone(), file);
            document.project.edit().placed.push(placement);
        });
        self.state.select(Item::Building(name.clone()));
        self.state.view.wants_framing = true;
    }

    /// Stands a box on the surface in the middle of the view.
    pub(super) fn new_box(&mut self) {
        let middle = self.state.view.camera.target.round();
        self.add_scenery(scenery::new_box(self.state.run.terrain().top_at(middle).unwrap_or(middle)));
    }

    /// A project that has no folder yet gets its copy of the file when it is saved.
    pub(super) fn add_scenery_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let mut additions = Additions::default();
        let mut adopt = || match self.state.session.document().location.own_folder() {
            Some(root) => import::adopt(path, root, root, &mut additions),
            None => std::path::absolute(path).map_err(|error| disk::unwritable(path, &error)),
        };
        let scenery = scenery::of_file(path, || adopt().map(|path| FilePath::new(&path)))?;
        additions.keep();
        self.add_scenery(scenery);
        self.state.view.wants_framing = true;
        Ok(())
    }

    fn add_scenery(&mut self, new: Scenery) {
        let session = &mut self.state.session;
        let end = SceneryIndex(session.document().project.get().scenery.len());
        session.edit(&format!("adding {}", scenery::name(&new)), |document| document.project.edit().scenery.push(new));
        self.state.select(Item::Scenery(end));
        self.state.view.tool = Tool::Arrange;
    }

    pub(super) fn rename_building(&mut self, old: &Name, wanted: &str) -> Result<(), Diagnostic> {
        let session = &mut self.state.session;
        // Many disks would take a change of letter case for the same file.
        if Name::from(wanted) == *old {
            return Ok(());
        }
        let new = session.document().free_building_name(wanted);
        let file = session.document().copy_of_building(old, &new)?;
        session.edit(&format!("renaming {old}"), |document| document.rename_building(old, new, file));
        Ok(())
    }

    /// Makes one undo entry of all the edits that `work` makes.
    pub(super) fn as_one_edit(
        &mut self,
        name: String,
        work: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.state.session.joint_name = Some(name);
        let outcome = work(self);
        self.state.session.joint_name = None;
        outcome
    }

    /// Works from the last item to the first, and finds each by its id, since the work may renumber them.
    pub(super) fn for_each(
        &mut self,
        mut items: Vec<Item>,
        mut work: impl FnMut(&mut Self, Item) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        items.sort();
        let ids: Vec<_> = items.iter().rev().filter_map(|item| self.state.session.history().id_of(item)).collect();
        ids.into_iter()
            .try_for_each(|id| self.state.session.history().item(id).cloned().map_or(Ok(()), |item| work(self, item)))
    }

    pub(super) fn duplicate(&mut self) -> Result<(), Diagnostic> {
        let items: Vec<Item> = self.state.session.history().selection().cloned().collect();
        if let [only] = &items[..] {
            return self.duplicate_item(only.clone());
        }
        // Several are copied in place and then moved as one, so that they keep their arrangement.
        self.as_one_edit(format!("duplicating {} things", items.len()), |editor| {
            let is_whole = |item: &Item| matches!(item, Item::Part(..) | Item::Placement(_) | Item::Scenery(_));
            let building = editor.state.selected().building().cloned();
            let (together, apart): (Vec<Item>, Vec<Item>) =
                items.into_iter().partition(|item| is_whole(item) && item.building() == building.as_ref());
            let width = Target::of(&editor.state).map_or(0.0, |target| target.body.bounds().extents().x);
            let clipping = Clipping::of(editor.state.session.document(), together.iter());
            editor.for_each(apart, Self::duplicate_item)?;
            let Some(clipping) = clipping else { return Ok(()) };
            editor.paste_into(clipping.moved(Vec3::X * tidy(width + 1.0)), building.as_ref())
        })
    }

    fn duplicate_item(&mut self, selected: Item) -> Result<(), Diagnostic> {
        let (session, scene) = (&mut self.state.session, &self.state.run.scene);
        let document = session.document();
        match selected {
            Item::Part(name, id) => {
                let mut design = document.buildings[&name].get().clone();
                let baked = scene.buildings.get(&name).map(|blueprint| &*blueprint.archetype);
                let body = Body::of_part(&design, id, baked);
                if let Some(copy) = body.and_then(|body| parts::duplicate(&mut design, id, &body)) {
                    session.replace_building(&format!("duplicating {}", design.parts[id.index()].name), &name, design);
                    self.state.select(Item::Part(name, copy));
                }
            }
            Item::Placement(index) => {
                let placed = &document.project.get().placed;
                let (original, end) = (&placed[index.0], PlacementIndex(placed.len()));
                let mut copy = buildings::next_door(scene, original);
                if let Some(blueprint) = scene.buildings.get(&copy.building) {
                    let body = Body::of_placement(original, &blueprint.archetype);
                    copy.at.y = tidy(copy.at.y + self.state.run.terrain().rise(&body, copy.at - original.at));
                }
                session.edit(&format!("duplicating {}", copy.building), |document| {
                    document.project.edit().placed.push(copy)
                });
                self.state.select(Item::Placement(end));
            }
            Item::Scenery(index) => {
                let mut copy = document.project.get().scenery[index.0].clone();
                let body = Body::of_scenery(&copy, self.state.run.terrain().scenery.get(index.0));
                copy.shift(Vec3::X * body.map_or(0.0, |body| tidy(body.bounds().extents().x)));
                self.add_scenery(copy);
            }
            Item::Building(of) => {
                let name = document.free_building_name(of.as_str());
                let file = document.copy_of_building(&of, &name)?;
                let west = scene.buildings.get(&of).map_or(0.0, |blueprint| blueprint.archetype.bounds().mins.x);
                self.add_building(&format!("duplicating {of}"), &name, file, west);
            }
            Item::Material(of) => self.duplicate_material(&of),
            Item::Opening(name, part, index) => {
                let mut design = document.buildings[&name].get().clone();
                let edit = format!("duplicating {}", openings::name(&design.parts[part.index()], index));
                if let Some(copy) = openings::duplicate(&mut design.parts[part.index()], index) {
                    session.replace_building(&edit, &name, design);
                    self.state.select(Item::Opening(name, part, copy));
                }
            }
            Item::Stroke(name, index) => {
                let mut design = document.buildings[&name].get().clone();
                let (copy, end) = (design.paint[index.0].clone(), StrokeIndex(design.paint.len()));
                let edit = format!("duplicating {}", strokes::name(&copy));
                design.paint.push(copy);
                session.replace_building(&edit, &name, design);
                self.state.select(Item::Stroke(name, end));
            }
            Item::Scenario(of) => {
                let (name, file) = document.copy_of_scenario(&of, of.as_str())?;
                session
                    .edit(&format!("duplicating {of}"), |document| _ = document.scenarios.insert(name.clone(), file));
                self.state.select(Item::Scenario(name));
            }
            Item::Timed(timed) => {
                let copy = |scenario: &mut Scenario| match timed {
                    Timed::Action(index) => scenario.actions.extend_from_within(index..=index),
                    Timed::Actor(index) => {
                        let mut actor = scenario.actors[index].clone();
                        actor.name =
                            free_name(actor.name.as_str(), |name| scenario.actors.iter().any(|own| own.name == *name));
                        scenario.actors.push(actor);
                    }
                    Timed::Expectation(index) => scenario.expect.extend_from_within(index..=index),
                };
                session
                    .edit_timeline("duplicating on the timeline", |timeline| timeline.edit(copy))
                    .map_err(refused)?;
            }
            Item::Project => {}
        }
        Ok(())
    }

    pub(super) fn delete(&mut self) -> Result<(), Diagnostic> {
        let selected = self.state.selected().clone();
        let items: Vec<Item> = self.state.session.history().selection().cloned().collect();
        if items.iter().any(|item| self.state.is_locked(item)) {
            self.notices.warn("Nothing was deleted, since some of the selection is locked");
            return Ok(());
        }
        if let [Item::Material(name)] = &items[..] {
            return self.delete_material(name);
        }
        let expectations = self.state.session.document().expectations();
        if items.len() > 1 {
            let name = format!("deleting {} things", items.len());
            self.as_one_edit(name, |editor| editor.for_each(items, |editor, item| editor.delete_item(&item)))?;
        } else {
            self.delete_item(&selected)?;
        }
        let lost = expectations - self.state.session.document().expectations();
        if lost > 0 && !matches!(selected, Item::Scenario(_)) {
            self.notices.warn(format!(
                "The scenarios have lost what they expected of it: {lost} of their expectations. Undo brings all back"
            ));
        }
        // Equal items cannot be told apart, so a twin of the deleted one may have taken over its id.
        self.state.select(match selected {
            Item::Opening(building, part, _) => Item::Part(building, part),
            Item::Part(building, _) | Item::Stroke(building, _) => Item::Building(building),
            _ => Item::Project,
        });
        Ok(())
    }

    pub(super) fn delete_item(&mut self, item: &Item) -> Result<(), Diagnostic> {
        let session = &mut self.state.session;
        let document = session.document();
        match item {
            Item::Part(name, id) => {
                let mut design = document.buildings[name].get().clone();
                let edit = format!("deleting {}", design.parts[id.index()].name);
                match parts::delete(&mut design, *id) {
                    Ok(()) => session.replace_building(&edit, name, document.without_lost_storeys(name, design)),
                    Err(refusal) => self.notices.warn(refusal),
                }
            }
            Item::Placement(index) => {
                let edit = format!("removing {}", document.project.get().placed[index.0].building);
                session.edit(&edit, |document| document.delete_placement(*index));
            }
            Item::Scenery(index) => {
                let edit = format!("removing {}", scenery::name(&document.project.get().scenery[index.0]));
                session.edit(&edit, |document| _ = document.project.edit().scenery.remove(index.0));
            }
            Item::Building(name) => {
                session.edit(&format!("deleting {name}"), |document| document.delete_building(name));
                self.notices.tell(format!("Deleted {name} and its placements. Its file goes when you save"));
            }
            Item::Scenario(name) => {
                session.edit(&format!("deleting {name}"), |document| _ = document.scenarios.remove(name))
            }
            Item::Timed(timed) => {
                let remove = |scenario: &mut Scenario| match *timed {
                    Timed::Action(index) => _ = scenario.actions.remove(index),
                    Timed::Actor(index) => _ = scenario.actors.remove(index),
                    Timed::Expectation(index) => _ = scenario.expect.remove(index),
                };
                session.edit_timeline("deleting on the timeline", |timeline| timeline.edit(remove)).map_err(refused)?;
            }
            Item::Opening(name, part, index) => {
                let mut design = document.buildings[name].get().clone();
                let edit = format!("deleting {}", openings::name(&design.parts[part.index()], *index));
                fittings::refit(&mut design, |design| openings::remove(&mut design.parts[part.index()], *index));
                session.replace_building(&edit, name, design);
            }
            Item::Stroke(name, index) => {
                let mut design = document.buildings[name].get().clone();
                let edit = format!("deleting {}", strokes::name(&design.paint.remove(index.0)));
                session.replace_building(&edit, name, design);
            }
            Item::Material(name) => self.delete_material(name)?,
            Item::Project => {}
        }
        Ok(())
    }
}
