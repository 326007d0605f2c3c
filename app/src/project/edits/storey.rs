//! Finds a building's top storey, and repeats it.

use super::{Body, Change, Draft, Kind, free_name, is_roofing, tidy};
use topple_sim::design::{Building, Layout, Outline, Part, Region, Repeat, Shape, Stroke, WallOpening};
use topple_sim::math::{Aabb, Vec3};
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;
use topple_sim::{Archetype, Id, PartId};

/// Heights this near each other are the same level.
const LEVEL_METRES: f32 = 0.01;
/// A room is at least this high, wide and deep.
const ROOM_METRES: f32 = 1.8;
/// A box that is no thicker than this can be a wall or a floor.
const THICKEST_METRES: f32 = 0.6;
const NEW_FLOOR_METRES: f32 = 0.2;

/// Builds the highest storey twice, with the floor that it carries. The roof, and all else over it, moves up.
/// Where a model lies is known only once it is `baked`.
pub fn repeat_top_storey(building: &mut Building, baked: Option<&Archetype>) -> Result<(), &'static str> {
    let is_vertical = |name| building.repeats.get(name).is_some_and(|repeat: &Repeat| repeat.step.y != 0.0);
    if building.parts.iter().flat_map(|part| &part.repeat).any(is_vertical) {
        return Err("It has a repeated storey already. Raise that one's number of times");
    }
    let room = top_room(building).ok_or("A storey needs walls or columns")?;
    let (floor, ceiling) = (room.mins.y, room.maxs.y);
    let carried = floors(building, &room).filter(|slab| (floor..=ceiling).contains(&(slab.mins.y - LEVEL_METRES)));
    let mut top = carried.map(|slab| slab.maxs.y).fold(ceiling, f32::max);
    let has_floor = floors(building, &room).any(|slab| slab.maxs.y > floor + LEVEL_METRES && slab.center().y < top);

    let models = ModelBoxes::of(building, baked);
    for level in [floor, top] {
        cut_at(building, level, ceiling);
    }
    if !has_floor && is_roomy(&room) {
        add_floor(building, &room, &models);
        top += NEW_FLOOR_METRES;
    }

    let name = free_name("storey", |name| building.repeats.contains_key(name));
    building.repeats.insert(name.clone(), Repeat::new(2, Vec3::Y * tidy(top - floor)));
    for (part, own) in models.with_bounds(building) {
        if is_over(part, &own, floor, top) {
            part.after = Some(name.clone());
        } else if !is_roofing(&part.shape) && own.center().y > floor && own.mins.y > floor - THICKEST_METRES {
            part.repeat.push(name.clone());
        }
    }
    Ok(())
}

fn bounds(part: &Part) -> Option<Aabb> {
    Body::as_written(part).map(|body| body.bounds())
}

/// The box around each part that is a model, in their order, measured from its `at`.
struct ModelBoxes(Vec<Option<Aabb>>);

impl ModelBoxes {
    fn of(building: &Building, baked: Option<&Archetype>) -> Self {
        let models = building.parts.iter().enumerate().filter(|(_, part)| part.shape.placing().is_some());
        let own = |(index, part): (usize, &Part)| {
            let body = Body::of_part(building, PartId::from_index(index), baked)?;
            Some(body.moved(-building.first_offset(part) - part.origin()).bounds())
        };
        Self(models.map(own).collect())
    }

    /// Lists the parts that have a place of their own, each with the box around it.
    fn with_bounds<'a>(&'a self, building: &'a mut Building) -> impl Iterator<Item = (&'a mut Part, Aabb)> {
        let mut models = self.0.iter();
        building.parts.iter_mut().filter_map(move |part| {
            let own = match part.shape.placing() {
                Some((_, at, _)) => models.next()?.map(|own| Aabb::new(own.mins + at, own.maxs + at)),
                None => bounds(part),
            };
            Some((part, own?))
        })
    }
}

fn is_roomy(space: &Aabb) -> bool {
    space.extents().x.min(space.extents().z) >= ROOM_METRES
}

/// Returns whether a part sits on the storey between two heights. A roof's eaves may hang far below its top.
fn is_over(part: &Part, own: &Aabb, floor: f32, top: f32) -> bool {
    if is_roofing(&part.shape) { own.mins.y > floor && own.maxs.y > top } else { own.center().y > top }
}

/// Returns whether a box is a slim one that rises through a roof.
fn is_chimney(building: &Building, own: &Aabb) -> bool {
    let mut roofs = building.parts.iter().filter(|part| is_roofing(&part.shape)).filter_map(bounds);
    own.extents().x.max(own.extents().z) < ROOM_METRES
        && roofs.any(|roof| own.maxs.y > roof.center().y && roof.contains_local_point(own.center().with_y(roof.mins.y)))
}

fn is_wall_or_column(part: &Part) -> bool {
    matches!(part.shape, Shape::Wall { .. } | Shape::Tower { .. } | Shape::Column { .. })
}

/// Returns whether a part is a wall or a column of a storey's height, or a box with the proportions of one.
fn is_upright(part: &Part) -> bool {
    let Some(size) = Body::as_written(part).map(|body| body.half * 2.0) else { return false };
    let is_thin_box = matches!(part.shape, Shape::Box { .. }) && size.x.min(size.z) <= THICKEST_METRES;
    size.y >= ROOM_METRES && (is_thin_box || is_wall_or_column(part))
}

/// Lists the boxes of the floors that cover at least a quarter of a room's plan.
fn floors<'a>(building: &'a Building, room: &'a Aabb) -> impl Iterator<Item = Aabb> + 'a {
    let is_flat = |part: &&Part| match part.shape {
        Shape::Slab { .. } | Shape::Floor { .. } => true,
        Shape::Box { min, max } => max.y - min.y <= THICKEST_METRES,
        _ => false,
    };
    building.parts.iter().filter(is_flat).filter_map(bounds).filter(|slab| {
        let shared = (slab.maxs.min(room.maxs) - slab.mins.max(room.mins)).max(Vec3::ZERO);
        shared.x * shared.z >= room.extents().x * room.extents().z / 4.0
    })
}

/// Returns the box around the walls and columns of the highest storey.
fn top_room(building: &Building) -> Option<Aabb> {
    let boxed = |is_wanted: fn(&Part) -> bool| {
        building.parts.iter().filter(move |part| is_wanted(part)).filter_map(|part| Some((part, bounds(part)?)))
    };
    let mut uprights: Vec<(&Part, Aabb)> = boxed(is_upright).filter(|(_, own)| !is_chimney(building, own)).collect();
    uprights.sort_by(|(_, a), (_, b)| b.maxs.y.total_cmp(&a.maxs.y));
    let enclosed = uprights.chunk_by(|(_, a), (_, b)| a.maxs.y - b.maxs.y < THICKEST_METRES).find_map(|level| {
        let mut room = level.iter().map(|&(_, own)| own).reduce(|a, b| a.merged(&b)).filter(is_roomy)?;
        // Walls that rise through several storeys give only what is over their highest floor.
        let walls = level.iter().filter(|(_, own)| own.maxs.y > room.maxs.y - LEVEL_METRES);
        let foot = walls.clone().map(|(_, own)| own.mins.y).fold(room.mins.y, f32::max);
        let between = foot + ROOM_METRES..=room.maxs.y - ROOM_METRES;
        let decks = floors(building, &room).map(|slab| slab.maxs.y).filter(|deck| between.contains(deck));
        let deck = decks.fold(foot, f32::max);
        room.mins.y = if walls.clone().all(|(part, _)| can_be_cut(part)) { deck } else { foot };
        Some(room)
    });
    enclosed.or_else(|| {
        let alone = boxed(is_wall_or_column).map(|(_, own)| own);
        alone.max_by(|a, b| a.mins.y.total_cmp(&b.mins.y).then(a.maxs.y.total_cmp(&b.maxs.y)))
    })
}

fn can_be_cut(part: &Part) -> bool {
    let is_plumb = part.rotation_degrees.x == 0.0 && part.rotation_degrees.z == 0.0;
    let is_prism = is_wall_or_column(part) || matches!(part.shape, Shape::Box { .. });
    is_prism && is_plumb && part.cutouts.is_empty() && part.hinge.is_none()
}

/// Cuts in two each part that passes through a level and reaches the ceiling.
fn cut_at(building: &mut Building, level: f32, ceiling: f32) {
    for index in (0..building.parts.len()).rev() {
        let Some([min, max]) = building.parts[index].shape.corners() else { continue };
        let passes = min.y < level - THICKEST_METRES && max.y > level + THICKEST_METRES;
        if !passes || max.y < ceiling - THICKEST_METRES || !can_be_cut(&building.parts[index]) {
            continue;
        }
        let lower = building.parts[index].clone();
        let mut upper = slice(&lower, level, max.y);
        upper.name = free_name(lower.name.as_str(), |name| building.parts.iter().any(|part| part.name == *name));
        // Scenarios and games that name the part still mean all of it.
        if !lower.name.as_str().is_empty() {
            upper.tags.push(lower.name.clone());
        }
        let tied = building.paint.iter().filter(|stroke| stroke.part.as_ref() == Some(&lower.name));
        let mut strokes: Vec<Stroke> = tied.cloned().collect();
        for stroke in &mut strokes {
            stroke.part = Some(upper.name.clone());
            lower_stroke(stroke, level - min.y);
        }
        building.paint.append(&mut strokes);
        // Later parts take the volume where they overlap, so both halves keep the part's place in the list.
        building.parts[index] = slice(&lower, min.y, level);
        building.parts.insert(index + 1, upper);
    }
}

/// Returns what lies of an upright part between two heights, with the openings there.
fn slice(whole: &Part, low: f32, high: f32) -> Part {
    let mut part = whole.clone();
    let Some([min, max]) = part.shape.corners_mut() else { return part };
    let lost = low - min.y;
    min.y = tidy(low);
    max.y = tidy(high);
    let inside = low + LEVEL_METRES..high - LEVEL_METRES;
    part.openings.retain(|opening| opening.max.y > inside.start && opening.min.y < inside.end);
    if let Shape::Wall { doors, windows, .. } = &mut part.shape {
        let is_kept = |opening: &mut WallOpening| {
            opening.sill = tidy(opening.sill - lost);
            low + opening.sill + opening.height > inside.start && low + opening.sill < inside.end
        };
        doors.retain_mut(is_kept);
        windows.retain_mut(is_kept);
    }
    part
}

/// A stroke is measured from its part's `min`, so it must go down as far as that has gone up.
fn lower_stroke(stroke: &mut Stroke, metres: f32) {
    let mut points: Vec<&mut Vec3> = stroke.through.iter_mut().collect();
    match &mut stroke.region {
        Some(Region::Box { min, max }) => points.extend([min, max]),
        Some(Region::Sphere { at, .. }) => points.push(at),
        _ => {}
    }
    points.into_iter().for_each(|point| point.y = tidy(point.y - metres));
}

/// Lays a floor on a room's walls, and lifts what was on them.
fn add_floor(building: &mut Building, room: &Aabb, models: &ModelBoxes) {
    let lift = Vec3::Y * NEW_FLOOR_METRES;
    for (part, own) in models.with_bounds(building) {
        if is_over(part, &own, room.mins.y, room.maxs.y) {
            *part = Change::Move(lift).of_part(part, &Body::between(Vec3::ZERO, Vec3::ONE));
        }
    }
    // The floor below, or a round wall, gives the plan of a room that is no rectangle.
    let plan = building.parts.iter().find_map(|part| match &part.shape {
        Shape::Floor { min, max, outline, .. } if (max.y - room.mins.y).abs() < LEVEL_METRES => {
            Some((*min, *max, Some(outline.clone())))
        }
        Shape::Tower { min, max, sides, .. } if (max.y - room.maxs.y).abs() < LEVEL_METRES => {
            Some((*min, *max, Some(Outline::round(*sides))))
        }
        _ => None,
    });
    let (min, max, outline) = plan.unwrap_or((room.mins, room.maxs, None));
    let [min, max] = [min.with_y(room.maxs.y), max.with_y(room.maxs.y) + lift].map(|corner| corner.map(tidy));
    let shape = match outline {
        Some(outline) => Shape::Floor { min, max, outline, holes: Vec::new() },
        None => Shape::Slab { min, max, holes: Vec::new() },
    };
    let floor = Part::new("floor", shape, Kind::Slab.usual_material()).with_layout(Layout::Grid { cell: 1.0 });
    Draft::Parts(vec![floor]).apply(building);
}
