//! Stable ids for everything that can be selected.
//!
//! Files hold no ids, and a new version may come from another program. So each version's items are matched with
//! those of the version before, and an item that is found again keeps its id.

use super::{Document, File, Timed, Timeline};
use crate::project::edits::openings;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::mem::discriminant;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use topple_sim::design::{
    Action, Actor, Cutout, Design, Expectation, OpeningIndex, Part, Placement, Scenery, Stroke, WallOpening,
};
use topple_sim::{Id, Name, PartId};

/// An index into the project's `placed` list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlacementIndex(pub usize);

/// An index into the project's `scenery` list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SceneryIndex(pub usize);

/// An index into a building's `paint` list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StrokeIndex(pub usize);

/// Says where a selectable thing is in one version of the work. To keep hold of it across edits, use its [`ItemId`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    /// The project is what the editor shows when nothing is selected, so it needs no id.
    #[default]
    Project,
    Building(Name),
    Part(Name, PartId),
    /// A door or a window, or a row of them.
    Opening(Name, PartId, OpeningIndex),
    Stroke(Name, StrokeIndex),
    Placement(PlacementIndex),
    Scenery(SceneryIndex),
    Material(Name),
    Scenario(Name),
    Timed(Timed),
}

impl Item {
    /// Returns whether it is solid, and so can be in the way of the view.
    pub fn can_hide(&self) -> bool {
        matches!(self, Self::Building(_) | Self::Part(..) | Self::Placement(_) | Self::Scenery(_))
    }

    pub fn building(&self) -> Option<&Name> {
        match self {
            Self::Building(name) | Self::Part(name, _) | Self::Opening(name, ..) | Self::Stroke(name, _) => Some(name),
            _ => None,
        }
    }
}

/// Names one item through edits, undo and reloads. Ids are never reused or saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(u64);

/// The id of each item in one version of the document, or of the timeline.
#[derive(Clone, Default)]
pub(super) struct Ids(Arc<BTreeMap<Item, ItemId>>);

/// A test of whether two versions are of the same item. Each list of them has the surest first.
type Likeness<T> = fn(&T, &T) -> bool;

const PARTS: &[Likeness<Part>] = &[Part::eq, |a, b| a.name == b.name, |a, b| a.shape == b.shape];
const ROWS: &[Likeness<WallOpening>] = &[WallOpening::eq, |_, _| true];
const CUTOUTS: &[Likeness<Cutout>] = &[Cutout::eq, |_, _| true];
const STROKES: &[Likeness<Stroke>] =
    &[Stroke::eq, |a, b| a.region == b.region, |a, b| discriminant(&a.brush) == discriminant(&b.brush)];
const PLACEMENTS: &[Likeness<Placement>] = &[
    Placement::eq,
    |a, b| a.building == b.building && a.at == b.at,
    |a, b| a.at == b.at,
    // A move by hand most often changes one coordinate.
    |a, b| a.building == b.building && a.at.cmpne(b.at).bitmask().count_ones() == 1,
    |a, b| a.building == b.building,
];
const SCENERY: &[Likeness<Scenery>] = &[Scenery::eq, |a, b| a.file() == b.file()];
const ACTORS: &[Likeness<Actor>] = &[Actor::eq, |a, b| a.name == b.name, |a, b| a.path == b.path];
const ACTIONS: &[Likeness<Action>] =
    &[Action::eq, |a, b| discriminant(a) == discriminant(b) && a.time() == b.time(), differ_only_in_time];
const EXPECTATIONS: &[Likeness<Expectation>] = &[
    Expectation::eq,
    |a, b| discriminant(a) == discriminant(b) && a.time() == b.time(),
    |a, b| discriminant(a) == discriminant(b),
];

fn differ_only_in_time(a: &Action, b: &Action) -> bool {
    let mut moved = a.clone();
    *moved.time_mut() = b.time();
    moved == *b
}

/// Returns, for each item of `new`, its index in `old` if it was there.
fn origins<T>(old: &[T], new: &[T], likenesses: &[Likeness<T>]) -> Vec<Option<usize>> {
    // Most edits touch one stretch of a list. Matching its two ends first is quick, and keeps equal items in order.
    let is_same = |(a, b): &(&T, &T)| likenesses[0](a, b);
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let mut unmatched: Vec<usize> = (head..old.len() - tail).collect();
    let mut middle = vec![None; new.len() - head - tail];
    for is_alike in likenesses {
        for (origin, item) in middle.iter_mut().zip(&new[head..]).filter(|(origin, _)| origin.is_none()) {
            let found = unmatched.iter().position(|&index| is_alike(&old[index], item));
            *origin = found.map(|place| unmatched.remove(place));
        }
    }
    (0..head).map(Some).chain(middle).chain((old.len() - tail..old.len()).map(Some)).collect()
}

/// Pairs the name of each file in `new` with the name that it had in `old`, if it was there.
fn file_origins<'a, T: Design + Clone + PartialEq + Debug>(
    old: &'a BTreeMap<Name, File<T>>,
    new: &'a BTreeMap<Name, File<T>>,
) -> Vec<(&'a Name, Option<&'a Name>)> {
    let [old, new] = [old, new].map(|files| files.iter().collect::<Vec<_>>());
    let found = origins(&old, &new, &[|a, b| a.0 == b.0, |a, b| a.1.get() == b.1.get()]);
    new.iter().zip(found).map(|(&(name, _), origin)| (name, origin.map(|index| old[index].0))).collect()
}

/// Pairs each item of a list with the item that it was.
fn pairs<T>(origins: Vec<Option<usize>>, item: impl Fn(usize) -> T) -> impl Iterator<Item = (T, Option<T>)> {
    origins.into_iter().enumerate().map(move |(index, origin)| (item(index), origin.map(&item)))
}

/// Pairs each door and window of a part with the one that it was.
fn opening_origins(
    old: Option<&Part>,
    new: &Part,
) -> impl Iterator<Item = (OpeningIndex, Option<OpeningIndex>)> + use<> {
    let ([old_doors, old_windows], [doors, windows]) =
        (old.map(openings::rows).unwrap_or_default(), openings::rows(new));
    let found = [
        (origins(old_doors, doors, ROWS), OpeningIndex::Door as fn(usize) -> OpeningIndex),
        (origins(old_windows, windows, ROWS), OpeningIndex::Window),
        (origins(old.map_or(&[][..], |old| &old.cutouts), &new.cutouts, CUTOUTS), OpeningIndex::Cutout),
    ];
    found.into_iter().flat_map(|(origins, index)| pairs(origins, index))
}

impl Ids {
    pub fn id_of(&self, item: &Item) -> Option<ItemId> {
        self.0.get(item).copied()
    }

    pub fn item(&self, id: ItemId) -> Option<&Item> {
        self.0.iter().find(|(_, known)| **known == id).map(|(item, _)| item)
    }

    /// Takes the ids of `old` over to `new`.
    pub fn follow_document(&mut self, old: &Document, new: &Document) {
        let placements = origins(&old.project.get().placed, &new.project.get().placed, PLACEMENTS);
        let mut items: Vec<_> = pairs(placements, |index| Item::Placement(PlacementIndex(index))).collect();
        let scenery = origins(&old.project.get().scenery, &new.project.get().scenery, SCENERY);
        items.extend(pairs(scenery, |index| Item::Scenery(SceneryIndex(index))));
        for (name, was) in file_origins(&old.buildings, &new.buildings) {
            items.push((Item::Building(name.clone()), was.cloned().map(Item::Building)));
            let old_parts = was.map_or(&[][..], |was| &old.buildings[was].get().parts);
            let part = |building: &Name, index| Item::Part(building.clone(), PartId::from_index(index));
            for (index, origin) in origins(old_parts, &new.buildings[name].get().parts, PARTS).into_iter().enumerate() {
                items.push((part(name, index), was.zip(origin).map(|(was, origin)| part(was, origin))));
                let opening =
                    |building: &Name, part, index| Item::Opening(building.clone(), PartId::from_index(part), index);
                for (now, before) in
                    opening_origins(origin.map(|origin| &old_parts[origin]), &new.buildings[name].get().parts[index])
                {
                    let before =
                        was.zip(origin).zip(before).map(|((was, origin), before)| opening(was, origin, before));
                    items.push((opening(name, index, now), before));
                }
            }
            let old_paint = was.map_or(&[][..], |was| &old.buildings[was].get().paint);
            let stroke = |building: &Name, index| Item::Stroke(building.clone(), StrokeIndex(index));
            for (index, origin) in origins(old_paint, &new.buildings[name].get().paint, STROKES).into_iter().enumerate()
            {
                items.push((stroke(name, index), was.zip(origin).map(|(was, origin)| stroke(was, origin))));
            }
        }
        for (name, was) in file_origins(&old.scenarios, &new.scenarios) {
            items.push((Item::Scenario(name.clone()), was.cloned().map(Item::Scenario)));
        }
        let library = new.materials.get().resolve().unwrap_or_default();
        for name in library.names().chain(new.materials.get().materials.keys()) {
            items.push((Item::Material(name.clone()), Some(Item::Material(name.clone()))));
        }
        self.assign(items);
    }

    /// Takes the ids of `old` over to `new`. Another scenario that is loaded onto the timeline gets new ones.
    pub fn follow_timeline(&mut self, old: &Timeline, new: &Timeline) {
        if old.name != new.name && old.scenario != new.scenario {
            *self = Self::default();
        }
        let (old, new) = (&old.scenario, &new.scenario);
        let actions = pairs(origins(&old.actions, &new.actions, ACTIONS), |index| Item::Timed(Timed::Action(index)));
        let actors = pairs(origins(&old.actors, &new.actors, ACTORS), |index| Item::Timed(Timed::Actor(index)));
        let expectations =
            pairs(origins(&old.expect, &new.expect, EXPECTATIONS), |index| Item::Timed(Timed::Expectation(index)));
        self.assign(actions.chain(actors).chain(expectations));
    }

    /// Gives each item the id of the item that it was, or else a new one.
    fn assign(&mut self, items: impl IntoIterator<Item = (Item, Option<Item>)>) {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = |was: Option<Item>| {
            was.and_then(|was| self.id_of(&was)).unwrap_or_else(|| ItemId(NEXT.fetch_add(1, Ordering::Relaxed)))
        };
        let table: BTreeMap<Item, ItemId> = items.into_iter().map(|(item, was)| (item, id(was))).collect();
        // Most edits change no id, and their undo entries then share one table.
        let is_respelt =
            |pair: (&Item, &Item)| matches!(pair, (Item::Material(a), Item::Material(b)) if a.as_str() != b.as_str());
        if table != *self.0 || table.keys().zip(self.0.keys()).any(is_respelt) {
            self.0 = Arc::new(table);
        }
    }
}
