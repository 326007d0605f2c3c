//! The one undo history, of the document and the timeline alike. Versions share whatever an edit left alone.

use super::{Document, Timeline};

const MOST_ENTRIES: usize = 500;

/// All that a user can edit.
#[derive(Clone, PartialEq)]
pub struct Work {
    pub document: Document,
    pub timeline: Timeline,
}

/// The other version of what one edit changed. Undoing a margin thus leaves a scenario that was loaded since.
struct Entry {
    name: String,
    document: Option<Document>,
    timeline: Option<Timeline>,
}

impl Entry {
    /// Undoes the edit, or redoes it.
    fn swap_with(&mut self, work: &mut Work) {
        let before = work.clone();
        if let Some(document) = &mut self.document {
            std::mem::swap(document, &mut work.document);
        }
        match self.timeline.take() {
            Some(timeline) => work.timeline = timeline,
            None => work.timeline.follow(&before.document, &work.document),
        }
        if work.timeline != before.timeline {
            self.timeline = Some(before.timeline);
        }
    }

    fn is_same_as(&self, work: &Work) -> bool {
        self.document.iter().all(|document| *document == work.document)
            && self.timeline.iter().all(|timeline| *timeline == work.timeline)
    }
}

pub struct History {
    current: Work,
    undoable: Vec<Entry>,
    redoable: Vec<Entry>,
    /// The newest entry's gesture is still going on, so more of the same edit joins it.
    is_open: bool,
}

impl History {
    pub fn new(document: Document) -> Self {
        let current = Work { document, timeline: Timeline::default() };
        Self { current, undoable: Vec::new(), redoable: Vec::new(), is_open: false }
    }

    pub fn current(&self) -> &Work {
        &self.current
    }

    pub fn edit(&mut self, name: &str, edited: Work) {
        if edited == self.current {
            return;
        }
        let before = std::mem::replace(&mut self.current, edited);
        let open_entry = self.undoable.pop_if(|newest| self.is_open && newest.name == name);
        let mut entry = open_entry.unwrap_or(Entry { name: name.into(), document: None, timeline: None });
        if before.document != self.current.document {
            entry.document.get_or_insert(before.document);
        }
        if before.timeline != self.current.timeline {
            entry.timeline.get_or_insert(before.timeline);
        }
        self.undoable.drain(..(self.undoable.len() + 1).saturating_sub(MOST_ENTRIES));
        self.undoable.push(entry);
        self.redoable.clear();
        self.is_open = true;
    }

    /// Changes the timeline with no entry, for a change that loses nothing and that the user did not mean as an edit.
    pub fn amend_timeline(&mut self, change: impl FnOnce(&mut Timeline)) {
        change(&mut self.current.timeline);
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
            entry.swap_with(&mut self.current);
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
        Self::step(&mut self.current, &mut self.undoable, &mut self.redoable);
        self.is_open = false;
    }

    pub fn redo(&mut self) {
        Self::step(&mut self.current, &mut self.redoable, &mut self.undoable);
        self.is_open = false;
    }

    fn step(current: &mut Work, from: &mut Vec<Entry>, to: &mut Vec<Entry>) {
        if let Some(mut entry) = from.pop() {
            entry.swap_with(current);
            to.push(entry);
        }
    }

    /// Changes every version alike, as when the project moves to another folder.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut Document)) {
        change(&mut self.current.document);
        self.undoable.iter_mut().chain(&mut self.redoable).filter_map(|entry| entry.document.as_mut()).for_each(change);
    }
}
