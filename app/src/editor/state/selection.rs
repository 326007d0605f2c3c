//! What is selected, hidden and locked.

use super::{Action, State};
use crate::project::document::{Item, ItemId};
use crate::project::edits::groups;
use egui::Modifiers;
use std::collections::BTreeSet;
use std::mem::discriminant;
use topple_sim::Id;
use topple_sim::design::Part;
use topple_sim::mesh::Mesh;

impl State {
    pub(crate) fn select(&mut self, item: Item) {
        self.select_all(vec![item]);
    }

    pub(crate) fn select_all(&mut self, mut items: Vec<Item>) {
        let mut seen = BTreeSet::new();
        items.retain(|item| seen.insert(item.clone()));
        if let Some(&Item::Placement(index)) = items.first() {
            self.focus_on(index);
        }
        if items.first() != Some(self.selected()) {
            self.view.picks.clear();
        }
        self.session.select(&items);
    }

    /// Returns what a click on an item does. With Ctrl or Shift, the item joins the selection or leaves it.
    pub fn clicking(&self, item: Item, modifiers: Modifiers) -> Action {
        if !(modifiers.command || modifiers.shift) {
            return Action::Select(item);
        }
        let history = self.session.history();
        let others = history.selection().filter(|other| **other != item).cloned();
        Action::SelectAll(others.chain((!history.is_selected(&item)).then(|| item.clone())).collect())
    }

    /// Returns whether the selection is several things, which are all of one group and all that is in it.
    pub fn is_group_selected(&self) -> bool {
        let (document, history) = (self.session.document(), self.session.history());
        let (first, count) = (self.selected(), history.selection().count());
        let Some(group) = groups::of(document, first).filter(|_| count > 1) else { return false };
        let is_beside = |item: &Item| discriminant(item) == discriminant(first) && item.building() == first.building();
        let members: Vec<_> =
            groups::members(document).filter(|(item, own)| *own == group && is_beside(item)).collect();
        members.len() == count && members.iter().all(|(item, _)| history.is_selected(item))
    }

    /// Returns whether an item is in a set, or what holds it is.
    fn is_within(&self, set: &BTreeSet<ItemId>, item: &Item) -> bool {
        let holder = || match item {
            Item::Opening(name, part, _) => Some(Item::Part(name.clone(), *part)),
            Item::Part(name, _) | Item::Stroke(name, _) => Some(Item::Building(name.clone())),
            Item::Placement(index) => {
                Some(Item::Building(self.session.document().project.get().placed.get(index.0)?.building.clone()))
            }
            _ => None,
        };
        !set.is_empty()
            && (self.session.history().id_of(item).is_some_and(|id| set.contains(&id))
                || holder().is_some_and(|holder| self.is_within(set, &holder)))
    }

    pub fn is_hidden(&self, item: &Item) -> bool {
        self.is_within(&self.view.hidden, item)
    }

    /// What is locked cannot be picked in the viewport, moved or deleted.
    pub fn is_locked(&self, item: &Item) -> bool {
        self.is_within(&self.view.locked, item)
    }

    /// Returns a part with its triangles, if it is a model.
    pub fn model_of(&self, item: &Item) -> Option<(&Part, &Mesh)> {
        let Item::Part(name, id) = item else { return None };
        let part = self.session.document().buildings.get(name)?.get().parts.get(id.index())?;
        Some((part, self.session.mesh(name, &part.name)?))
    }
}
