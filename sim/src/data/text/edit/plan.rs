//! Decides what becomes of each written item of a group, and what joins them.

use super::super::tree::Item;
use super::super::value::{Compound, Entry, Shape};
use super::{Detail, align};
use std::borrow::Cow;
use std::collections::HashMap;

/// One place between a group's brackets, in the new order. Indices are of written items.
pub(super) enum Slot<'v> {
    Kept(usize),
    Changed { index: usize, old: &'v Entry, new: &'v Entry },
    Removed(usize),
    Added(Cow<'v, Entry>),
}

/// Returns the slots of the new group, or `None` if the written items cannot be matched up with `old`.
pub(super) fn slots<'v>(
    text: &str,
    items: &[Item],
    old: &'v Compound,
    new: &'v Compound,
    detail: Detail,
) -> Option<Vec<Slot<'v>>> {
    let changed = |index: usize, new| Slot::Changed { index, old: &old.entries[index], new };
    let has_keys = items.iter().any(|item| item.key.is_some());
    match new.shape {
        Shape::Struct | Shape::Map => (has_keys || items.is_empty()).then(|| by_key(text, items, old, new, detail)),
        _ if has_keys || items.len() != old.entries.len() => None,
        Shape::Tuple => (items.len() == new.entries.len()).then(|| {
            let entries = new.entries.iter().enumerate();
            entries.map(|(index, new)| changed(index, new)).collect()
        }),
        Shape::List => {
            let origins = align::origins(&old.entries, &new.entries);
            let mut survives = vec![false; items.len()];
            for &index in origins.iter().flatten() {
                survives[index] = true;
            }
            let removed_from = |first| {
                let run = (first..items.len()).take_while(|&index| !survives[index]);
                run.map(Slot::Removed)
            };
            let mut slots: Vec<Slot> = removed_from(0).collect();
            for (origin, entry) in origins.into_iter().zip(&new.entries) {
                match origin {
                    Some(index) => {
                        slots.push(changed(index, entry));
                        slots.extend(removed_from(index + 1));
                    }
                    None => slots.push(Slot::Added(Cow::Borrowed(entry))),
                }
            }
            Some(slots)
        }
    }
}

/// Returns the slots of a struct or a map, in the user's order. A new field follows the one declared before it, and a
/// new key goes last.
fn by_key<'v>(text: &str, items: &[Item], old: &'v Compound, new: &'v Compound, detail: Detail) -> Vec<Slot<'v>> {
    let shape = new.shape;
    let identity = |entry: &Entry| shape.identity(entry.key.as_deref().unwrap_or_default());
    let old_entries: HashMap<String, &Entry> = old.entries.iter().map(|it| (identity(it), it)).collect();

    let mut written = HashMap::new();
    let mut written_slots = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let key = shape.identity(item.key.as_ref().map_or("", |key| key.written(text)));
        // An item counts as removed until it is found in `new`. A default that the user spelled out is in neither
        // value, and is kept.
        written_slots.push(if old_entries.contains_key(&key) { Slot::Removed(index) } else { Slot::Kept(index) });
        written.insert(key, index);
    }

    let mut added_before: Vec<Vec<Slot>> = (0..=items.len()).map(|_| Vec::new()).collect();
    let mut position = 0;
    for new in &new.entries {
        let key = identity(new);
        let old = old_entries.get(&key).copied();
        if let Some(&index) = written.get(&key) {
            let old = old.unwrap_or(&UNKNOWN);
            written_slots[index] = Slot::Changed { index, old, new };
            position = index + 1;
            continue;
        }
        let entry = match (old, detail) {
            (Some(old), Detail::Differences | Detail::WholeValues) if old == new => continue,
            (Some(old), Detail::Differences) => {
                Cow::Owned(Entry { key: new.key.clone(), value: new.value.differences_from(&old.value) })
            }
            _ => Cow::Borrowed(new),
        };
        let is_map = shape == Shape::Map;
        added_before[if is_map { items.len() } else { position }].push(Slot::Added(entry));
    }

    let mut written_slots = written_slots.into_iter();
    let places = added_before.into_iter();
    places.flat_map(|added| added.into_iter().chain(written_slots.next())).collect()
}

/// Stands for the old value of a field that is written but was skipped. It equals nothing.
static UNKNOWN: Entry = Entry { key: None, value: super::Value::Atom(String::new()) };
