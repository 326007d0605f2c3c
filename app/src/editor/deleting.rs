//! Deletes whatever is selected.

use super::Editor;
use crate::editor::state::refused;
use crate::project::document::{Item, Timed};
use crate::project::edits::{fittings, openings, parts, scenery, strokes};
use topple_sim::Id;
use topple_sim::design::Scenario;
use topple_sim::text::Diagnostic;

impl Editor {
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
