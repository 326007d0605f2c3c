//! The commands that make, copy and delete whatever is selected.

use super::{Editor, Leaving};
use crate::disk::{self, Additions};
use crate::editor::state::{State, refused};
use crate::editor::tools::Tool;
use crate::import;
use crate::project::document::{Document, File, Item, PlacementIndex, SceneryIndex, Timed};
use crate::project::edits::{Body, Kind, buildings, parts, scenery, tidy};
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

    pub(super) fn duplicate(&mut self) -> Result<(), Diagnostic> {
        let selected = self.state.selected().clone();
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
            Item::Project | Item::Scenario(_) | Item::Timed(_) => {}
        }
        Ok(())
    }

    pub(super) fn delete(&mut self) -> Result<(), Diagnostic> {
        let selected = self.state.selected().clone();
        if let Item::Material(name) = &selected {
            return self.delete_material(name);
        }
        let expectations = self.state.session.document().expectations();
        self.delete_item(&selected)?;
        let lost = expectations - self.state.session.document().expectations();
        if lost > 0 && !matches!(selected, Item::Scenario(_)) {
            self.notices.warn(format!(
                "The scenarios have lost what they expected of it: {lost} of their expectations. Undo brings all back"
            ));
        }
        // Equal items cannot be told apart, so a twin of the deleted one may have taken over its id.
        self.state.select(if let Item::Part(building, _) = selected {
            Item::Building(building)
        } else {
            Item::Project
        });
        Ok(())
    }

    fn delete_item(&mut self, item: &Item) -> Result<(), Diagnostic> {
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
            Item::Project | Item::Material(_) => {}
        }
        Ok(())
    }
}
