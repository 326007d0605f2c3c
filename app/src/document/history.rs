//! Undo, by keeping whole documents, which share whatever an edit left alone.

use super::Document;

const MOST_ENTRIES: usize = 500;

pub struct History {
    current: Document,
    /// Each with the name of the edit that led away from it.
    undoable: Vec<(String, Document)>,
    redoable: Vec<(String, Document)>,
    /// The newest entry's gesture is still going on, so more of the same edit joins it.
    is_open: bool,
}

impl History {
    pub fn new(document: Document) -> Self {
        Self { current: document, undoable: Vec::new(), redoable: Vec::new(), is_open: false }
    }

    pub fn current(&self) -> &Document {
        &self.current
    }

    /// Whether the edit changed anything.
    pub fn edit(&mut self, name: &str, change: impl FnOnce(&mut Document)) -> bool {
        let before = self.current.clone();
        change(&mut self.current);
        if self.current == before {
            return false;
        }
        if !(self.is_open && self.undo_name() == Some(name)) {
            self.undoable.drain(..(self.undoable.len() + 1).saturating_sub(MOST_ENTRIES));
            self.undoable.push((name.to_owned(), before));
        }
        self.redoable.clear();
        self.is_open = true;
        true
    }

    /// A gesture that came back to where it began leaves no entry.
    pub fn end_gesture(&mut self) {
        if std::mem::take(&mut self.is_open) {
            self.undoable.pop_if(|(_, before)| *before == self.current);
        }
    }

    /// Takes back the gesture that is going on, as if it had never begun.
    pub fn abandon_gesture(&mut self) {
        if std::mem::take(&mut self.is_open)
            && let Some((_, before)) = self.undoable.pop()
        {
            self.current = before;
        }
    }

    /// The name of every edit, the oldest first, and how many of them are in effect.
    pub fn entries(&self) -> (impl Iterator<Item = &str>, usize) {
        (self.undoable.iter().chain(self.redoable.iter().rev()).map(|(name, _)| name.as_str()), self.undoable.len())
    }

    /// Undoes or redoes until this many edits are in effect.
    pub fn go_to(&mut self, count: usize) {
        (count..self.undoable.len()).for_each(|_| self.undo());
        (self.undoable.len()..count).for_each(|_| self.redo());
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.undoable.last().map(|(name, _)| name.as_str())
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.redoable.last().map(|(name, _)| name.as_str())
    }

    pub fn undo(&mut self) {
        Self::step(&mut self.current, &mut self.undoable, &mut self.redoable);
        self.is_open = false;
    }

    pub fn redo(&mut self) {
        Self::step(&mut self.current, &mut self.redoable, &mut self.undoable);
        self.is_open = false;
    }

    fn step(current: &mut Document, from: &mut Vec<(String, Document)>, to: &mut Vec<(String, Document)>) {
        if let Some((name, document)) = from.pop() {
            to.push((name, std::mem::replace(current, document)));
        }
    }

    /// Changes every version alike, as when the project moves to another folder.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut Document)) {
        change(&mut self.current);
        self.undoable.iter_mut().chain(&mut self.redoable).for_each(|(_, document)| change(document));
    }
}
