//! Adds, copies, renames, repeats and deletes a building's parts, and leaves no name dangling.

use super::{Body, Change, fittings, free_name, picks};
use topple_sim::design::{Building, Part, Repeat, Shape, long_axis};
use topple_sim::math::Vec3;
use topple_sim::{Id, Name, PartId};

/// Heights this near each other are the same level.
const LEVEL_METRES: f32 = 0.01;

pub fn replace(building: &mut Building, id: PartId, part: Part) {
    if let Some(old) = building.parts.get_mut(id.index()) {
        *old = part;
    }
}

/// Adds a part under a name of its own, so that strokes can be tied to it.
pub fn add(building: &mut Building, mut part: Part) -> PartId {
    let wanted = if part.name.as_str().is_empty() { "part" } else { part.name.as_str() };
    part.name = free_name(wanted, |name| building.parts.iter().any(|other| other.name == *name));
    building.parts.push(part);
    PartId::from_index(building.parts.len() - 1)
}

/// Adds a part that is written where it is to stand. Over a repeated storey, the part goes with the last copy.
pub fn add_as_built(building: &mut Building, mut part: Part) -> PartId {
    let foot = Body::as_written(&part).map(|body| body.bounds().mins.y);
    let is_under = |(name, repeat): &(&Name, &Repeat)| {
        let repeated = building.parts.iter().filter(|other| other.repeat.contains(name)).filter_map(Body::as_written);
        let top =
            repeated.map(|body| body.bounds().maxs.y + repeat.step.y * (repeat.times - 1) as f32).reduce(f32::max);
        repeat.step.y > 0.0 && top.zip(foot).is_some_and(|(top, foot)| foot >= top - LEVEL_METRES)
    };
    part.after = building.repeats.iter().find(is_under).map(|(name, _)| name.clone());
    let body = Body::between(Vec3::ZERO, Vec3::ONE);
    let written = Change::Move(-building.first_offset(&part)).of_part(&part, &body);
    add(building, written)
}

/// The copy stands beside the original, with its paint.
pub fn duplicate(building: &mut Building, id: PartId, body: &Body) -> Option<PartId> {
    let (original, size) = (building.parts.get(id.index())?.clone(), body.half * 2.0);
    // Kit pieces go end to end, and anything else a step to the side.
    let (axis, gap) =
        if original.shape.placing().is_some() { (long_axis(size), 0.0) } else { (2 - long_axis(size), 1.0) };
    let copy = add(building, Change::Move(body.turn * Vec3::AXES[axis] * (size[axis] + gap)).of_part(&original, body));
    let mut strokes = building.paint.clone();
    strokes.retain(|stroke| stroke.part.as_ref() == Some(&original.name));
    strokes.iter_mut().for_each(|stroke| stroke.part = Some(building.parts[copy.index()].name.clone()));
    building.paint.append(&mut strokes);
    Some(copy)
}

/// Strokes are tied to the first part that has their name.
fn holds_its_name(building: &Building, id: PartId) -> bool {
    building.parts.iter().position(|part| part.name == building.parts[id.index()].name) == Some(id.index())
}

/// Takes its paint with it, and whatever else was there only for its sake. A building keeps at least one part.
pub fn delete(building: &mut Building, id: PartId) -> Result<(), &'static str> {
    let Some(name) = building.parts.get(id.index()).map(|part| &part.name) else { return Ok(()) };
    let mut rest = building.clone();
    fittings::refit(&mut rest, |rest| {
        let is_its_piece = |part: &Part| building.owner_of(part) == Some(id.index());
        let gone = rest.parts.remove(id.index());
        let pieces: Vec<Name> = rest.parts.extract_if(.., |part| is_its_piece(part)).map(|part| part.name).collect();
        let is_lost = |tied: &Name| pieces.contains(tied) || (tied == name && holds_its_name(building, id));
        rest.paint.retain(|stroke| !stroke.part.as_ref().is_some_and(is_lost));
        // Pieces of a model would otherwise go back to it.
        if let (Some(owner), Shape::PiecesOf { picks, .. }) = (rest.owner_of(&gone), &gone.shape) {
            picks::leave_out(rest, PartId::from_index(owner), picks);
        }
    });
    if rest.parts.is_empty() {
        return Err("A building needs one part. To be rid of it, delete the building");
    }
    let Building { parts, storeys, .. } = &mut rest;
    storeys.retain(|storey| storey.unit.as_ref().is_none_or(|unit| parts.iter().any(|part| part.units.contains(unit))));
    drop_unneeded_repeats(&mut rest);

    *building = rest;
    Ok(())
}

pub fn drop_unneeded_repeats(building: &mut Building) {
    let Building { parts, repeats, .. } = building;
    repeats.retain(|name, _| parts.iter().any(|part| part.repeat.contains(name) || part.after.as_ref() == Some(name)));
}

pub(super) fn rename(building: &mut Building, id: PartId, wanted: &str) {
    let Some(old) = building.parts.get(id.index()).map(|part| part.name.clone()) else { return };
    let is_taken = |name: &Name| {
        (building.parts.iter().enumerate()).any(|(index, part)| index != id.index() && part.name == *name)
    };
    let new = free_name(wanted.trim(), is_taken);
    if holds_its_name(building, id) {
        let tied = building.paint.iter_mut().filter(|stroke| stroke.part.as_ref() == Some(&old));
        tied.for_each(|stroke| stroke.part = Some(new.clone()));
        for other in &mut building.parts {
            if let Shape::PiecesOf { part, .. } = &mut other.shape
                && *part == old
            {
                *part = new.clone();
            }
        }
    }
    building.parts[id.index()].name = new;
}
