//! Renames and groups the outliner's items.

use super::Editor;
use crate::project::document::Item;
use crate::project::edits::{Clipping, free_name, groups, openings};
use topple_sim::text::Diagnostic;
use topple_sim::{Id, Name};

impl Editor {
    fn rename_building(&mut self, old: &Name, wanted: &str) -> Result<(), Diagnostic> {
        let session = &mut self.state.session;
        let new = session.document().free_building_name(wanted);
        let file = session.document().copy_of_building(old, &new)?;
        session.edit(&format!("renaming {old}"), |document| document.rename_building(old, new, file));
        Ok(())
    }

    pub(super) fn rename(&mut self, item: Item, wanted: &str) -> Result<(), Diagnostic> {
        let (session, name) = (&mut self.state.session, Name::from(wanted));
        let edit = format!("renaming to {wanted}");
        match item {
            Item::Building(old) | Item::Scenario(old) if old == name => {
                if old.as_str() != wanted {
                    self.notices.warn("Many disks take those two names for one file. Give it another name first");
                }
            }
            Item::Building(old) => self.rename_building(&old, wanted)?,
            Item::Material(old) => self.rename_material(&old, &name),
            Item::Part(building, id) => session.edit(&edit, |document| document.rename_part(&building, id, wanted)),
            Item::Stroke(building, index) => session.edit(&edit, |document| {
                document.change_building(&building, |design| design.paint[index.0].name = Some(name))
            }),
            Item::Opening(building, id, index) => session.edit(&edit, |document| {
                document.change_building(&building, |design| {
                    openings::rename(&mut design.parts[id.index()], index, Some(name))
                })
            }),
            Item::Placement(index) => {
                session.edit(&edit, |document| document.project.edit().placed[index.0].name = Some(name))
            }
            Item::Scenery(index) => {
                session.edit(&edit, |document| document.project.edit().scenery[index.0].rename(name))
            }
            Item::Scenario(old) => {
                let (new, file) = session.document().copy_of_scenario(&old, wanted)?;
                session.edit_work(&edit, |work| {
                    work.document.scenarios.remove(&old);
                    work.document.scenarios.insert(new.clone(), file);
                    work.timeline
                        .name
                        .iter_mut()
                        .filter(|loaded| **loaded == old)
                        .for_each(|loaded| *loaded = new.clone());
                });
            }
            Item::Project | Item::Timed(_) => {}
        }
        Ok(())
    }

    /// Puts the selection in a new group.
    pub(super) fn group(&mut self) -> Result<(), Diagnostic> {
        let document = self.state.session.document();
        let group = free_name("group", |name| groups::members(document).any(|(_, group)| group == name));
        self.regroup(self.state.session.history().selection().cloned().collect(), None, Some(group))
    }

    pub(super) fn regroup(
        &mut self,
        items: Vec<Item>,
        building: Option<&Name>,
        group: Option<Name>,
    ) -> Result<(), Diagnostic> {
        let is_foreign = |item: &Item| matches!(item, Item::Part(own, _) if building.is_some_and(|name| name != own));
        let (foreign, mut items): (Vec<Item>, Vec<Item>) = items.into_iter().partition(is_foreign);
        self.as_one_edit(
            if foreign.is_empty() { "grouping" } else { "moving parts to another building" }.into(),
            |editor| {
                if let Some(clipping) = Clipping::of(editor.state.session.document(), foreign.iter()) {
                    editor.paste_into(clipping, building.cloned().map(Item::Building).unwrap_or_default())?;
                    items.extend(editor.state.session.history().selection().cloned());
                    editor.for_each(foreign, |editor, item| editor.delete_item(&item))?;
                }
                editor.state.session.edit("grouping", |document| {
                    items.iter().for_each(|item| groups::set(document, item, group.clone()))
                });
                Ok(())
            },
        )
    }
}
