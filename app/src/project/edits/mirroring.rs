//! Mirrors parts, openings, strokes, placements and scenery.

use super::change::tidy_part;
use super::{Change, free_name, openings, strokes, tidy};
use crate::project::document::{Document, PlacementIndex};
use std::collections::BTreeSet;
use topple_render::glam::Vec3Swizzles;
use topple_sim::design::{Building, Heading, OpeningIndex, Part, Repeat, Scenery, Shape, Stroke, long_axis};
use topple_sim::math::{Pose, Quat, Vec3, degrees_of, euler_degrees, turn_degrees};
use topple_sim::text::Diagnostic;
use topple_sim::{Id, Name, PartId};

/// A plane that faces along an axis.
#[derive(Clone, Copy)]
pub struct Mirror {
    pub axis: usize,
    pub through: Vec3,
}

fn flipped(vector: Vec3, axis: usize) -> Vec3 {
    vector - Vec3::AXES[axis] * (2.0 * vector[axis])
}

fn turn_back(up: &mut Heading, axis: usize) {
    *up = Heading::ALL.into_iter().find(|own| own.direction() == flipped(up.direction(), axis)).unwrap_or(*up);
}

/// Mirrors what a shape holds across its own x or z.
fn flip_shape(shape: &mut Shape, axis: usize) {
    let size = shape.corners().map_or(Vec3::ZERO, |[min, max]| max - min);
    if let Shape::Floor { outline, .. }
    | Shape::HippedRoof { outline, .. }
    | Shape::ShedRoof { outline, .. }
    | Shape::ShedWalls { outline, .. } = shape
    {
        outline.0.iter_mut().for_each(|corner| corner[axis / 2] = tidy(size[axis] - corner[axis / 2]));
    }
    match shape {
        Shape::Wall { doors, windows, .. } if long_axis(size) == axis => {
            for row in doors.iter_mut().chain(windows) {
                row.at = tidy(size[axis] - row.at - row.step * row.times.saturating_sub(1) as f32);
            }
        }
        Shape::Slab { holes, .. } | Shape::Floor { holes, .. } => {
            holes
                .iter_mut()
                .for_each(|hole| hole.at[axis / 2] = tidy(size[axis] - hole.at[axis / 2] - hole.size[axis / 2]));
        }
        Shape::Stairs { up, .. } | Shape::ShedRoof { up, .. } | Shape::ShedWalls { up, .. } => turn_back(up, axis),
        Shape::Model { mirrored, .. } | Shape::Voxels { mirrored, .. } => *mirrored = !*mirrored,
        _ => {}
    }
}

/// Returns a whole building mirrored in its own x.
fn mirror_image(building: &Building) -> Building {
    let (mut image, mirror) = (building.clone(), Mirror { axis: 0, through: Vec3::ZERO });
    let is_placed = |&index: &usize| {
        let shape = &building.parts[index].shape;
        shape.corners().is_some() || shape.placing().is_some()
    };
    mirror.parts(&mut image, &(0..building.parts.len()).filter(is_placed).map(PartId::from_index).collect::<Vec<_>>());
    for stroke in image.paint.iter_mut().filter(|stroke| stroke.part.is_none()) {
        mirror.stroke(stroke, Pose::IDENTITY);
    }
    image
}

/// Returns the name of a building that is the mirror image of another, and adds one if there is none.
fn find_or_add_image(document: &mut Document, of: &Name) -> Result<Name, Diagnostic> {
    let Some(original) = document.buildings.get(of).map(|file| file.get()) else { return Ok(of.clone()) };
    let image = mirror_image(original);
    let is_it = |other: &Building| *other == image || mirror_image(other) == *original;
    if let Some((name, _)) = document.buildings.iter().find(|(_, file)| is_it(file.get())) {
        return Ok(name.clone());
    }
    let name = document.free_building_name(&format!("{of} mirrored"));
    let mut file = document.copy_of_building(of, &name)?;
    *file.edit() = image;
    document.buildings.insert(name.clone(), file);
    Ok(name)
}

impl Mirror {
    fn point(self, point: Vec3) -> Vec3 {
        self.through + flipped(point - self.through, self.axis)
    }

    /// Returns the angles of a thing's image, once the thing has been mirrored across one of its `own` axes.
    fn degrees(self, turn: Quat, own: usize) -> Vec3 {
        let rest = if own == self.axis { Quat::IDENTITY } else { turn_degrees(Vec3::AXES[3 - self.axis - own], 180.0) };
        degrees_of(Quat::from_vec4((-flipped(turn.xyz(), self.axis)).extend(turn.w)) * rest).map(tidy)
    }

    /// Mirrors parts with their paint and all their copies.
    pub fn parts(self, building: &mut Building, ids: &[PartId]) {
        self.repeats(building, ids);
        ids.iter().for_each(|&id| self.part(building, id));
    }

    /// Turns back the steps of the parts' repeats. One that other parts follow too is copied first.
    fn repeats(self, building: &mut Building, ids: &[PartId]) {
        for (name, repeat) in building.repeats.clone().into_iter().filter(|(_, own)| own.step[self.axis] != 0.0) {
            let follows = |part: &Part| part.repeat.iter().chain(&part.after).any(|own| *own == name);
            let followers = (0..building.parts.len()).filter(|&index| follows(&building.parts[index]));
            let (mirrored, others): (Vec<usize>, Vec<usize>) =
                followers.partition(|&index| ids.contains(&PartId::from_index(index)));
            if mirrored.is_empty() {
                continue;
            }
            let new = free_name(name.as_str(), |new| !others.is_empty() && building.repeats.contains_key(new));
            for index in mirrored {
                let part = &mut building.parts[index];
                part.repeat
                    .iter_mut()
                    .chain(&mut part.after)
                    .filter(|own| **own == name)
                    .for_each(|own| *own = new.clone());
            }
            building.repeats.insert(new, Repeat::new(repeat.times, flipped(repeat.step, self.axis)));
        }
    }

    fn part(self, building: &mut Building, id: PartId) {
        let Some(part) = building.parts.get_mut(id.index()) else { return };
        // Only some mirror images can be written. Any other is one of those, and half a turn.
        let own = if self.axis == 2 && part.shape.corners().is_some() { 2 } else { 0 };
        part.rotation_degrees = self.degrees(part.turn(), own);

        let (pivot, origin, name) = (part.pivot(), part.origin(), part.name.clone());
        let across = |point: Vec3| (pivot + flipped(point - pivot, own)).map(tidy);
        let from_origin = |point: Vec3| (across(origin + point) - origin).map(tidy);
        let is_along_the_wall = part.shape.corners().is_some_and(|[min, max]| long_axis(max - min) == own);
        for index in openings::indices(part) {
            let is_turned_back = if matches!(index, OpeningIndex::Cutout(_)) { own == 0 } else { is_along_the_wall };
            if is_turned_back {
                openings::swap_jambs(part, index);
            }
        }
        flip_shape(&mut part.shape, own);

        // The parts that are pieces of a model are written in its space.
        let is_its_own =
            |&index: &usize| index == id.index() || building.owner_of(&building.parts[index]) == Some(id.index());
        let family: Vec<usize> = (0..building.parts.len()).filter(is_its_own).collect();
        let mut names = vec![name];
        for index in family {
            let part = &mut building.parts[index];
            for opening in &mut part.openings {
                let [a, b] = [opening.min, opening.max].map(across);
                (opening.min, opening.max) = (a.min(b), a.max(b));
            }
            for cutout in &mut part.cutouts {
                (cutout.at, cutout.yaw_degrees) = (from_origin(cutout.at), tidy(-cutout.yaw_degrees));
            }
            if let Some(hinge) = &mut part.hinge {
                (hinge.at, hinge.axis) = (across(hinge.at), (-flipped(hinge.axis, own)).map(tidy));
            }
            part.shift(self.point(pivot) - pivot);
            tidy_part(part);
            names.push(part.name.clone());
        }
        let tied =
            building.paint.iter_mut().filter(|stroke| stroke.part.as_ref().is_some_and(|name| names.contains(name)));
        tied.for_each(|stroke| strokes::remap(stroke, 1.0, from_origin));
    }

    /// An opening stays in its wall. `offset` leads from where the part is written to its first copy.
    pub fn opening(self, part: &mut Part, index: OpeningIndex, offset: Vec3) {
        let row: Vec<_> = part.apertures().into_iter().filter(|aperture| aperture.index == index).collect();
        let (Some(first), Some(last)) = (row.first(), row.last()) else { return };
        let [first_body, last_body] = [first, last].map(|aperture| openings::body_of(part, aperture));
        let middle = first_body.centre.midpoint(last_body.centre) + offset;
        Change::Move(self.point(middle) - middle).apply_to_opening(part, index);
        if (first_body.turn * Vec3::AXES[first.along]).abs().max_position() == self.axis {
            openings::swap_jambs(part, index);
        }
    }

    pub fn stroke(self, stroke: &mut Stroke, space: Pose) {
        strokes::remap(stroke, 1.0, |point| space.inverse_transform_point(self.point(space.transform_point(point))));
    }

    /// A heightmap cannot be mirrored.
    pub fn scenery(self, scenery: &mut Scenery) {
        match scenery {
            Scenery::Box { min, max, rotation_degrees, .. } => {
                let by = self.point(min.midpoint(*max)) - min.midpoint(*max);
                (*min, *max) = ((*min + by).map(tidy), (*max + by).map(tidy));
                *rotation_degrees = self.degrees(euler_degrees(*rotation_degrees), self.axis);
            }
            // An image in a plane is that through a point, and half a turn.
            Scenery::Model { scale, at, rotation_degrees, .. } => {
                let turn = turn_degrees(Vec3::AXES[self.axis], 180.0) * euler_degrees(*rotation_degrees);
                (*scale, *at) = (-*scale, self.point(*at).map(tidy));
                *rotation_degrees = degrees_of(turn).map(tidy);
            }
            _ => {}
        }
    }

    /// The mirror must be upright. A placement has no image of its own, so its building is mirrored, or a copy of that
    /// if it stands elsewhere too.
    pub fn placements(self, document: &mut Document, chosen: &[PlacementIndex]) -> Result<(), Diagnostic> {
        let placed = document.project.get().placed.clone();
        let buildings: BTreeSet<&Name> = chosen.iter().map(|index| &placed[index.0].building).collect();
        // Each image is found before any building changes, since one may be the image of another.
        let (mut in_place, mut images) = (Vec::new(), Vec::new());
        for name in buildings {
            let own = (0..placed.len()).map(PlacementIndex).filter(|index| placed[index.0].building == *name);
            let (mirrored, others): (Vec<_>, Vec<_>) = own.partition(|index| chosen.contains(index));
            if others.is_empty() {
                in_place.push(name);
            } else {
                images.push((find_or_add_image(document, name)?, mirrored));
            }
        }
        for name in in_place {
            let own = chosen.iter().copied().filter(|index| placed[index.0].building == *name).collect();
            if images.iter().any(|(image, _)| image == name) {
                images.push((find_or_add_image(document, name)?, own));
            } else {
                document.change_building(name, |building| *building = mirror_image(building));
                images.push((name.clone(), own));
            }
        }
        for (image, indices) in images {
            for index in indices {
                document.change_placement(index, |placement| {
                    let degrees = self.degrees(placement.pose().rotation, 0);
                    placement.building = image.clone();
                    placement.at = self.point(placement.at).map(tidy);
                    (placement.yaw_degrees, placement.tilt_degrees) = (degrees.y, degrees.xz());
                });
            }
        }
        Ok(())
    }
}
