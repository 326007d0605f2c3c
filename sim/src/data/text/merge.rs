//! Merges two edits of one value, field by field.

use super::edit::align::origins;
use super::layout::{fresh_file, push_inline};
use super::value::{Compound, Entry, Shape, Value};
use super::{Diagnostic, FieldPath, Source};
use serde::Serialize;
use std::path::Path;

/// One of the two edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The edit that was made here.
    Mine,
    /// The edit that was made elsewhere.
    Theirs,
}

/// A value that both edits changed, each in its own way.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// The path to the value.
    pub field: FieldPath,
    /// The value in [`Side::Mine`] as RON, or `None` if that edit removed it.
    pub mine: Option<String>,
    /// The value in [`Side::Theirs`] as RON, or `None` if that edit removed it.
    pub theirs: Option<String>,
}

/// The result of [`merge`].
pub struct Merged {
    /// A fresh file with both edits. It may hold values that are not valid together.
    pub source: Source,
    /// The values at which the winner's edit was taken.
    pub conflicts: Vec<Conflict>,
}

/// Applies to `base` both what `mine` and what `theirs` changed in it.
pub fn merge<T: Serialize>(path: &Path, base: &T, mine: &T, theirs: &T, winner: Side) -> Result<Merged, Diagnostic> {
    let value_of = |value: &T| Value::of_file(value).map_err(|problem| problem.in_file(path, ""));
    let (base, mine, theirs) = (value_of(base)?, value_of(mine)?, value_of(theirs)?);
    let mut merger = Merger { winner, conflicts: Vec::new() };
    let versions = Versions { base: Some(&base), mine: Some(&mine), theirs: Some(&theirs) };
    let merged = merger.value(&FieldPath::root(), versions).unwrap_or(base);
    Ok(Merged { source: Source::from_bytes(path, fresh_file(&merged).as_bytes())?, conflicts: merger.conflicts })
}

/// One value in the three versions. It is missing from a version that deleted it or leaves it at its default.
#[derive(Clone, Copy)]
struct Versions<'a> {
    base: Option<&'a Value>,
    mine: Option<&'a Value>,
    theirs: Option<&'a Value>,
}

impl<'a> Versions<'a> {
    fn entries(self) -> [&'a [Entry]; 3] {
        [self.base, self.mine, self.theirs].map(|value| value.map_or(&[][..], Value::entries))
    }

    /// Returns the name and brackets that all the versions share, if they are compound values.
    fn common_form(self) -> Option<&'a Compound> {
        let form = self.mine.or(self.theirs)?.compound()?;
        let mut present = [self.base, self.mine, self.theirs].into_iter().flatten();
        present.all(|value| value.compound().is_some_and(|other| other.is_like(form))).then_some(form)
    }

    /// Returns the version of the only side that changed it, unless both did.
    fn uncontested(self) -> Option<Option<&'a Value>> {
        if self.mine == self.theirs || self.theirs == self.base {
            return Some(self.mine);
        }
        (self.mine == self.base).then_some(self.theirs)
    }
}

/// An item of a merged list, by its place in the list that it comes from.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Kept(usize),
    Added(Side, usize),
}

struct Merger {
    winner: Side,
    conflicts: Vec<Conflict>,
}

impl Merger {
    fn value(&mut self, at: &FieldPath, versions: Versions) -> Option<Value> {
        if let Some(value) = versions.uncontested() {
            return value.cloned();
        }
        let Some(form) = versions.common_form() else { return self.whole(at, versions) };
        let known_conflicts = self.conflicts.len();
        let entries = match form.shape {
            Shape::Struct | Shape::Map => self.keyed(at, form.shape, versions),
            Shape::List => self.list(at, versions),
            // Half of one point or colour and half of another is nobody's edit.
            Shape::Tuple => return self.whole(at, versions),
        };
        if (versions.mine.is_none() || versions.theirs.is_none()) && self.conflicts.len() > known_conflicts {
            self.conflicts.truncate(known_conflicts);
            return self.whole(at, versions);
        }
        Some(form.with_entries(entries))
    }

    /// Merges a value that cannot be taken apart.
    fn whole(&mut self, at: &FieldPath, versions: Versions) -> Option<Value> {
        if let Some(value) = versions.uncontested() {
            return value.cloned();
        }
        let text = |value: &Value| {
            let mut text = String::new();
            push_inline(&mut text, value);
            text
        };
        let Versions { mine, theirs, .. } = versions;
        self.conflicts.push(Conflict { field: at.clone(), mine: mine.map(text), theirs: theirs.map(text) });
        match self.winner {
            Side::Mine => mine.cloned(),
            Side::Theirs => theirs.cloned(),
        }
    }

    fn keyed(&mut self, at: &FieldPath, shape: Shape, versions: Versions) -> Vec<Entry> {
        let identity = |entry: &Entry| shape.identity(entry.key.as_deref().unwrap_or_default());
        let [base, mine, theirs] = versions.entries();
        let only_mine = mine.iter().filter(|own| theirs.iter().all(|other| identity(other) != identity(own)));
        let mut merged = Vec::new();
        for entry in theirs.iter().chain(only_mine) {
            let name = identity(entry);
            let [base, mine, theirs] = [base, mine, theirs]
                .map(|entries| entries.iter().find(|other| identity(other) == name).map(|found| &found.value));
            let at = if shape == Shape::Map { at.key(&name) } else { at.field(&name) };
            let value = self.value(&at, Versions { base, mine, theirs });
            merged.extend(value.map(|value| Entry { key: entry.key.clone(), value }));
        }
        merged
    }

    fn list(&mut self, at: &FieldPath, versions: Versions) -> Vec<Entry> {
        let [base, mine, theirs] = versions.entries();
        let (my_items, their_items) = (items(base, mine, Side::Mine), items(base, theirs, Side::Theirs));
        let added = |item: Item| match item {
            Item::Added(Side::Mine, place) => Some(&mine[place].value),
            Item::Added(Side::Theirs, place) => Some(&theirs[place].value),
            Item::Kept(_) => None,
        };
        let is_same = |a: Item, b: Item| a == b || (added(a).is_some() && added(a) == added(b));
        let order = if is_reordered(&my_items) {
            interleave(&my_items, &their_items, is_same)
        } else {
            interleave(&their_items, &my_items, is_same)
        };

        let mut merged = Vec::new();
        for item in order {
            let value = match item {
                Item::Added(..) => added(item).cloned(),
                Item::Kept(origin) => {
                    let base = &base[origin].value;
                    let mine = my_items.iter().position(|&own| own == item).map(|place| &mine[place].value);
                    let theirs = their_items.iter().position(|&own| own == item).map(|place| &theirs[place].value);
                    let versions = Versions { base: Some(base), mine, theirs };
                    if [mine, theirs].iter().all(|now| now.is_some_and(|now| is_edit_of(base, now))) {
                        self.value(&at.index(origin), versions)
                    } else {
                        self.whole(&at.index(origin), versions)
                    }
                }
            };
            merged.extend(value.map(|value| Entry { key: None, value }));
        }
        merged
    }
}

fn items(base: &[Entry], edited: &[Entry], side: Side) -> Vec<Item> {
    let origins = origins(base, edited).into_iter().enumerate();
    origins.map(|(place, origin)| origin.map_or(Item::Added(side, place), Item::Kept)).collect()
}

fn is_reordered(items: &[Item]) -> bool {
    !items.iter().filter_map(|item| if let Item::Kept(origin) = item { Some(origin) } else { None }).is_sorted()
}

/// Returns the items of `leading` in order, and each that only `other` has, before the kept item that follows it there.
fn interleave(leading: &[Item], other: &[Item], is_same: impl Fn(Item, Item) -> bool) -> Vec<Item> {
    let mut order = leading.to_vec();
    let mut unmatched = leading.to_vec();
    let mut next = order.len();
    for &item in other.iter().rev() {
        match unmatched.iter().rposition(|&known| is_same(known, item)) {
            Some(place) => {
                let twin = unmatched.remove(place);
                next = order.iter().position(|&known| known == twin).unwrap_or(next);
            }
            None => order.insert(next, item),
        }
    }
    order
}

/// Tells an edited item from another that was put in its place, which must not get the other side's edits.
/// An item's first field is its name or its time.
fn is_edit_of(old: &Value, new: &Value) -> bool {
    let (old, new) = (old.entries(), new.entries());
    old.first() == new.first() || old.iter().skip(1).eq(new.iter().skip(1))
}
