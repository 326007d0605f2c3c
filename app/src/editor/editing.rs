//! The commands that make, copy and delete whatever is selected.

use super::{Editor, Leaving};
use crate::document::Document;
use crate::modelling::project::{self, PlacementId};
use crate::modelling::{Body, Kind, parts};
use crate::state::{Command, Inside, Selection};
use crate::tools::Tool;
use std::path::PathBuf;
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{Id, Name};

impl Editor {
    pub(super) fn new_project(&mut self, root: PathBuf) -> Result<(), Diagnostic> {
        Document::check_is_free(&root)?;
        self.leave(Leaving::ForNew(root))
    }

    pub(super) fn new_building(&mut self) -> Result<(), Diagnostic> {
        let (session, view) = (&mut self.state.session, &mut self.state.view);
        let (name, plot) = (session.document().free_building_name("untitled"), project::plot());
        let file = session.document().building_file(&name, |path| Source::new(path, &plot))?;
        let west = plot.parts.iter().filter_map(|part| part.shape.corners()).map(|[min, _]| min.x).fold(0.0, f32::min);
        let placement = project::beside_the_others(&self.state.run.scene, name.clone(), west);
        view.select(Selection::Building(name.clone()));
        (view.tool, view.tools.kind, view.expanded, view.wants_framing) =
            (Tool::Build, Kind::Room, Some(name.clone()), true);
        session.edit("new building", |document| {
            document.buildings.insert(name, file);
            document.project.edit().placed.push(placement);
        });
        Ok(())
    }

    pub(super) fn rename_building(&mut self, old: &Name, wanted: &str) -> Result<(), Diagnostic> {
        let (session, view) = (&mut self.state.session, &mut self.state.view);
        // Many disks would take a change of letter case for the same file.
        if Name::from(wanted) == *old {
            return Ok(());
        }
        let new = session.document().free_building_name(wanted);
        let file = session.document().copy_of_building(old, &new)?;
        if view.selection == Selection::Building(old.clone()) {
            view.select(Selection::Building(new.clone()));
        }
        view.expanded = view.expanded.take().map(|name| if name == *old { new.clone() } else { name });
        session.edit(&format!("renaming {old}"), |document| document.rename_building(old, new, file));
        Ok(())
    }

    pub(super) fn duplicate(&mut self) -> Result<(), Diagnostic> {
        let (session, view, scene) = (&mut self.state.session, &mut self.state.view, &self.state.run.scene);
        let document = session.document();
        match view.selection.clone() {
            Selection::Part(name, id) => {
                let Some(mut design) = document.buildings.get(&name).map(|file| file.get().clone()) else {
                    return Ok(());
                };
                let baked = scene.buildings.get(&name).map(|blueprint| &*blueprint.archetype);
                let Some(copy) =
                    Body::of_part(&design, id, baked).and_then(|body| parts::duplicate(&mut design, id, &body))
                else {
                    return Ok(());
                };
                view.select(Selection::Part(name.clone(), copy));
                session.replace_building(&format!("duplicating {}", design.parts[id.index()].name), &name, design);
            }
            Selection::Placement(id) => {
                let placed = &document.project.get().placed;
                let Some(copy) = placed.get(id.0).map(|original| project::next_door(scene, original)) else {
                    return Ok(());
                };
                view.select(Selection::Placement(PlacementId(placed.len())));
                session.edit(&format!("duplicating {}", copy.building), |document| {
                    document.project.edit().placed.push(copy)
                });
            }
            Selection::Building(of) => {
                let name = document.free_building_name(of.as_str());
                let file = document.copy_of_building(&of, &name)?;
                let west = scene.buildings.get(&of).map_or(0.0, |blueprint| blueprint.archetype.bounds().mins.x);
                let placement = project::beside_the_others(scene, name.clone(), west);
                view.select(Selection::Building(name.clone()));
                view.wants_framing = true;
                session.edit(&format!("duplicating {of}"), |document| {
                    document.buildings.insert(name, file);
                    document.project.edit().placed.push(placement);
                });
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn delete(&mut self) {
        let (before, is_scenario) =
            (self.state.session.document().expectations(), matches!(self.state.view.selection, Selection::Scenario(_)));
        self.delete_selection();
        let lost = before - self.state.session.document().expectations();
        if lost > 0 && !is_scenario {
            self.notices.warn(format!(
                "The scenarios have lost what they expected of it: {lost} of their expectations. Undo brings all back"
            ));
        }
    }

    fn delete_selection(&mut self) {
        let (session, view) = (&mut self.state.session, &mut self.state.view);
        let document = session.document();
        match std::mem::take(&mut view.selection) {
            Selection::Part(name, id) => {
                let Some(mut design) = document.buildings.get(&name).map(|file| file.get().clone()) else { return };
                let Some(what) = design.parts.get(id.index()).map(|part| format!("deleting {}", part.name)) else {
                    return;
                };
                match parts::delete(&mut design, id) {
                    Ok(()) => session.replace_building(&what, &name, document.without_lost_storeys(&name, design)),
                    Err(refusal) => self.notices.warn(refusal),
                }
                view.select(Selection::Building(name));
            }
            Selection::Placement(id) => {
                let Some(placement) = document.project.get().placed.get(id.0) else { return };
                session.edit(&format!("removing {}", placement.building), |document| document.delete_placement(id));
                view.placement = None;
            }
            Selection::Building(name) => {
                session.edit(&format!("deleting {name}"), |document| document.delete_building(&name));
                self.notices.tell(format!("Deleted {name} and its placements. Its file goes when you save"));
                view.placement = None;
            }
            Selection::Scenario(name) => {
                session.edit(&format!("deleting {name}"), |document| drop(document.scenarios.remove(&name)))
            }
            other => view.select(other),
        }
    }

    pub(super) fn look_inside(&mut self, command: Command) {
        let top = self.state.focus().map_or(0, |focus| focus.levels().len() - 1);
        let inside = &mut self.state.view.inside;
        *inside = match (command, *inside) {
            (Command::Section, Some(Inside::Section { .. })) | (Command::IsolateStorey, Some(Inside::Storey(_))) => {
                None
            }
            (Command::Section, _) => Some(Inside::Section { axis: 2, share: 0.6 }),
            (Command::StoreyUp, Some(Inside::Storey(level))) => Some(Inside::Storey((level + 1).min(top))),
            (Command::StoreyDown, Some(Inside::Storey(level))) => {
                Some(Inside::Storey(level.min(top).saturating_sub(1)))
            }
            _ => Some(Inside::Storey(0)),
        };
    }
}
