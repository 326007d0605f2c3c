//! The pieces of what is selected, which are outlined, and of what is hidden.

use crate::editor::state::State;
use crate::picture::{Outlined, Which};
use crate::project::document::{Item, PlacementIndex};

pub fn selected(state: &State) -> Vec<Outlined> {
    let mut outlines = Vec::new();
    let in_focus = |pieces| state.focus().map(|focus| Outlined { building: focus.instance.id(), pieces });
    for item in state.session.history().selection() {
        match item {
            Item::Part(_, part) => outlines.extend(in_focus(Which::Part(*part))),
            Item::Building(_) => outlines.extend(in_focus(Which::All)),
            Item::Placement(index) => {
                outlines.extend(
                    state.placed(*index).map(|placed| Outlined { building: placed.instance.id(), pieces: Which::All }),
                );
            }
            Item::Material(name) => {
                for building in state.run.destruction().buildings() {
                    let named =
                        building.archetype().materials().entries().filter(|(_, material)| material.name == *name);
                    outlines
                        .extend(named.map(|(id, _)| Outlined { building: building.id(), pieces: Which::Material(id) }));
                }
            }
            Item::Project
            | Item::Opening(..)
            | Item::Stroke(..)
            | Item::Scenery(_)
            | Item::Scenario(_)
            | Item::Timed(_) => {}
        }
    }
    outlines
}

pub fn hidden(state: &State) -> Vec<Outlined> {
    let items = state.view.hidden.iter().filter_map(|&id| state.session.history().item(id));
    let pieces = |item: &Item| {
        let placed = (0..state.run.runner.placed().len()).filter_map(|index| state.placed(PlacementIndex(index)));
        let own = placed.filter(|focus| item.building() == Some(focus.name) || *item == Item::Placement(focus.index));
        let pieces = if let Item::Part(_, part) = *item { Which::Part(part) } else { Which::All };
        own.map(|focus| Outlined { building: focus.instance.id(), pieces: pieces.clone() }).collect::<Vec<_>>()
    };
    items.flat_map(pieces).collect()
}
