//! Chooses the support rule of an imported building.

use topple_sim::Archetype;
use topple_sim::design::Rule;
use topple_sim::math::Aabb;

/// A storey can lose this much wall. A cannonball through two walls takes up to about 4 m.
const SPARE_WALL_METRES: f32 = 6.0;
/// At this margin a storey falls when half of it is gone, however small it is.
const MOST_MARGIN: f32 = 2.0;

/// Returns a margin for the building's size. A hole is as wide in a cottage as in a mansion, and far more of its walls.
pub fn rule_for(archetype: &Archetype) -> Rule {
    let Some(outline) = ground_outline_metres(archetype) else { return Rule::USUAL };
    let needed = (outline - SPARE_WALL_METRES).max(outline / MOST_MARGIN);
    let margin = (outline / needed * 100.0).round() / 100.0;
    Rule::Margin { margin: margin.max(Rule::DEFAULT_MARGIN) }
}

/// Returns the way around the lowest storey's walls, half way up, where steps and eaves do not count.
fn ground_outline_metres(archetype: &Archetype) -> Option<f32> {
    let storey = archetype.storeys().iter().next()?;
    let middle = storey.floor.midpoint(storey.ceiling);
    let boxes = storey.carriers.iter().map(|&chunk| archetype.chunks()[chunk].solid.hull().bounds());
    let walls = boxes.filter(|bounds| (bounds.mins.y..=bounds.maxs.y).contains(&middle));
    let size = walls.reduce(|a, b| Aabb::new(a.mins.min(b.mins), a.maxs.max(b.maxs)))?.extents();
    Some(2.0 * (size.x + size.z))
}
