//! The one undo history, of the document and the timeline alike. Versions share whatever an edit left alone.

use super::ids::Ids;
use super::{Document, Item, ItemId, Timeline};
use std::collections::BTreeSet;
use std::mem::{replace, swap};

const MOST_ENTRIES: usize = 500;

/// The work is all that a user can edit.
#[derive(Clone, PartialEq)]
pub struct Work {
    pub document: Document,
    pub timeline: Timeline,
}

type Selection = BTreeSet<ItemId>;

/// An entry holds the other version of only what its edit changed. Undoing a margin thus keeps a scenario loaded since.
struct Entry {
    name: String,
    document: Option<(Document, Ids)>,
    timeline: Option<(Timeline, Ids)>,
    selection_before: Selection,
    selection_after: Selection,
}

impl Entry {
    fn is_same_as(&self, work: &Work) -> bool {
        self.document.iter().all(|(document, _)| *document == work.document)
            && self.timeline.iter().all(|(timeline, _)| *timeline == work.timeline)
    }
}

pub struct History {
    current: Work,
    document_ids: Ids,
    timeline_ids: Ids,
    /// The selection may hold ids of items that have gone. They count for nothing until an undo brings them back.
    selection: Selection,
    undoable: Vec<Entry>,
    redoable: Vec<Entry>,
    /// The newest entry's gesture is still going on, so more of the same edit joins it.
    is_open: bool,
}

impl History {
    pub fn new(document: Document) -> Self {
        let mut document_ids = Ids::default();
        document_ids.follow_document(&document, &document);
        Self {
            current: Work { document, timeline: Timeline::default() },
            document_ids,
            timeline_ids: Ids::default(),
            selection: Selection::new(),
            undoable: Vec::new(),
            redoable: Vec::new(),
            is_open: false,
        }
    }

    pub fn current(&self) -> &Work {
        &self.current
    }

    pub fn id_of(&self, item: &Item) -> Option<ItemId> {
        self.document_ids.id_of(item).or_else(|| self.timeline_ids.id_of(item))
    }

    /// Finds an item in the current version. Returns `None` if it has gone.
    pub fn item(&self, id: ItemId) -> Option<&Item> {
        self.document_ids.item(id).or_else(|| self.timeline_ids.item(id))
    }

    pub fn selection(&self) -> impl Iterator<Item = &Item> {
        self.selection.iter().filter_map(|&id| self.item(id))
    }

    pub fn is_selected(&self, item: &Item) -> bool {
        match self.id_of(item) {
            Some(id) => self.selection.contains(&id),
            None => *item == Item::Project && self.selection().next().is_none(),
        }
    }

    /// Replaces the selection. That makes no entry, but redo brings back what was selected in an edit's gesture.
    pub fn select(&mut self, items: &[Item]) {
        self.selection = items.iter().filter_map(|item| self.id_of(item)).collect();
        if self.is_open
            && let Some(entry) = self.undoable.last_mut()
        {
            entry.selection_after.clone_from(&self.selection);
        }
    }

    pub fn edit(&mut self, name: &str, edited: Work) {
        if edited == self.current {
            return;
        }
        let before = replace(&mut self.current, edited);
        let open_entry = self.undoable.pop_if(|newest| self.is_open && newest.name == name);
        let mut entry = open_entry.unwrap_or_else(|| Entry {
            name: name.into(),
            document: None,
            timeline: None,
            selection_before: self.selection.clone(),
            selection_after: self.selection.clone(),
        });
        if before.document != self.current.document {
            let ids = self.document_ids.clone();
            self.document_ids.follow_document(&before.document, &self.current.document);
            entry.document.get_or_insert((before.document, ids));
        }
        if before.timeline != self.current.timeline {
            let ids = self.timeline_ids.clone();
            self.timeline_ids.follow_timeline(&before.timeline, &self.current.timeline);
            entry.timeline.get_or_insert((before.timeline, ids));
        }
        self.undoable.drain(..(self.undoable.len() + 1).saturating_sub(MOST_ENTRIES));
        self.undoable.push(entry);
        self.redoable.clear();
        self.is_open = true;
    }

    /// Changes the timeline with no entry, for a change that loses nothing and that the user did not mean as an edit.
    pub fn amend_timeline(&mut self, change: impl FnOnce(&mut Timeline)) {
        let before = self.current.timeline.clone();
        change(&mut self.current.timeline);
        if before != self.current.timeline {
            self.timeline_ids.follow_timeline(&before, &self.current.timeline);
        }
    }

    /// Exchanges the current version for the one in an entry, which undoes the entry's edit or redoes it.
    fn swap_with(&mut self, entry: &mut Entry) {
        let before = self.current.clone();
        let timeline_ids = self.timeline_ids.clone();
        if let Some((document, ids)) = &mut entry.document {
            swap(document, &mut self.current.document);
            swap(ids, &mut self.document_ids);
        }
        if let Some((timeline, ids)) = entry.timeline.take() {
            self.current.timeline = timeline;
            self.timeline_ids = ids;
        } else {
            self.current.timeline.follow(&before.document, &self.current.document);
            self.timeline_ids.follow_timeline(&before.timeline, &self.current.timeline);
        }
        if self.current.timeline != before.timeline {
            entry.timeline = Some((before.timeline, timeline_ids));
        }
    }

    pub fn is_in_gesture(&self) -> bool {
        self.is_open
    }

    /// A gesture that came back to where it began leaves no entry.
    pub fn end_gesture(&mut self) {
        if std::mem::take(&mut self.is_open) {
            self.undoable.pop_if(|entry| entry.is_same_as(&self.current));
        }
    }

    /// Takes back the gesture that is going on, as if it had never begun.
    pub fn abandon_gesture(&mut self) {
        if std::mem::take(&mut self.is_open)
            && let Some(mut entry) = self.undoable.pop()
        {
            self.swap_with(&mut entry);
            self.selection = entry.selection_before;
        }
    }

    /// The name of every edit, the oldest first, and how many of them are in effect.
    pub fn entries(&self) -> (impl Iterator<Item = &str>, usize) {
        let entries = self.undoable.iter().chain(self.redoable.iter().rev());
        (entries.map(|entry| entry.name.as_str()), self.undoable.len())
    }

    /// Undoes or redoes until this many edits are in effect.
    pub fn go_to(&mut self, count: usize) {
        (count..self.undoable.len()).for_each(|_| self.undo());
        (self.undoable.len()..count).for_each(|_| self.redo());
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.undoable.last().map(|entry| entry.name.as_str())
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.redoable.last().map(|entry| entry.name.as_str())
    }

    pub fn undo(&mut self) {
        if let Some(mut entry) = self.undoable.pop() {
            self.swap_with(&mut entry);
            self.selection.clone_from(&entry.selection_before);
            self.redoable.push(entry);
        }
        self.is_open = false;
    }

    pub fn redo(&mut self) {
        if let Some(mut entry) = self.redoable.pop() {
            self.swap_with(&mut entry);
            self.selection.clone_from(&entry.selection_after);
            self.undoable.push(entry);
        }
        self.is_open = false;
    }

    /// Changes every version alike, as when the project moves to another folder.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut Document)) {
        let others = self.undoable.iter_mut().chain(&mut self.redoable).filter_map(|entry| entry.document.as_mut());
        let others = others.map(|(document, ids)| (document, ids));
        for (document, ids) in [(&mut self.current.document, &mut self.document_ids)].into_iter().chain(others) {
            let before = document.clone();
            change(document);
            ids.follow_document(&before, document);
        }
    }
}
