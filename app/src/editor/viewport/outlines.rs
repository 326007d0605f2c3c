//! The outlines around what is selected.

use crate::editor::state::State;
use crate::picture::{Outlined, Which};
use crate::project::document::Item;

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
            Item::Project | Item::Scenery(_) | Item::Scenario(_) | Item::Timed(_) => {}
        }
    }
    outlines
}
