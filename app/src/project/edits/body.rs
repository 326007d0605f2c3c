//! The turned box around a part or a placement, and the space that a placed building is drawn in.

use topple_sim::design::{Building, Part, Placement};
use topple_sim::math::{Aabb, Pose, Quat, Vec3};
use topple_sim::{Archetype, Id, PartId};

/// A placement's place, turn and scale.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pose: Pose,
    pub scale: f32,
}

impl Space {
    pub const WORLD: Self = Self { pose: Pose::IDENTITY, scale: 1.0 };

    pub fn of(placement: &Placement) -> Self {
        Self { pose: placement.pose(), scale: placement.scale }
    }

    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.pose.transform_point(point * self.scale)
    }

    pub fn point_within(&self, in_world: Vec3) -> Vec3 {
        self.pose.inverse_transform_point(in_world) / self.scale
    }

    pub fn direction_within(&self, in_world: Vec3) -> Vec3 {
        self.pose.rotation.inverse() * in_world
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub centre: Vec3,
    pub turn: Quat,
    pub half: Vec3,
}

impl Body {
    pub fn between(min: Vec3, max: Vec3) -> Self {
        Self { centre: min.midpoint(max), turn: Quat::IDENTITY, half: (max - min) / 2.0 }
    }

    /// Returns the box around a shape that has corners, at the place where the part is written.
    pub fn as_written(part: &Part) -> Option<Self> {
        let [min, max] = part.shape.corners()?;
        Some(Self { turn: part.turn(), ..Self::between(min, max) })
    }

    /// Returns the box around a part's first copy. That of a model is known only once it is baked.
    pub fn of_part(building: &Building, id: PartId, baked: Option<&Archetype>) -> Option<Self> {
        let part = building.parts.get(id.index())?;
        let written = Self::as_written(part).or_else(|| {
            let (archetype, (_, at, _)) = (baked?, part.shape.placing()?);
            let own = archetype.parts().get(id).filter(|own| own.name == part.name)?;
            let part_from_building = own.building_from_part().inverse();
            let chunks = archetype.chunks().iter().filter(|chunk| chunk.part == id);
            let corners = chunks.flat_map(|chunk| chunk.solid.hull().vertices());
            let mut corners = corners.map(|&corner| part_from_building.transform_point(corner)).peekable();
            corners.peek()?;
            let bounds = Aabb::from_points(corners);
            Some(Self { centre: at + part.turn() * bounds.center(), turn: part.turn(), half: bounds.half_extents() })
        })?;
        Some(written.moved(building.first_offset(part)))
    }

    /// Returns the box around a placed building, in the world.
    pub fn of_placement(placement: &Placement, archetype: &Archetype) -> Self {
        let (space, bounds) = (Space::of(placement), archetype.bounds());
        Self {
            centre: space.to_world(bounds.center()),
            turn: space.pose.rotation,
            half: bounds.half_extents() * space.scale,
        }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { centre: self.centre + by, ..self }
    }

    /// `shares` runs from -1 to 1 between its faces.
    pub fn point(&self, shares: Vec3) -> Vec3 {
        self.centre + self.turn * (self.half * shares)
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::from_half_extents(Vec3::ZERO, self.half).transform_by(&Pose::from_parts(self.centre, self.turn))
    }

    /// Returns how far a point lies outside it, which is negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        ((self.turn.inverse() * (point - self.centre)).abs() - self.half).max_element()
    }

    /// Returns how far along a ray it begins, if the ray meets it.
    pub fn cast(&self, eye: Vec3, direction: Vec3) -> Option<f32> {
        let (eye, direction) = (self.turn.inverse() * (eye - self.centre), self.turn.inverse() * direction);
        let [a, b] = [-self.half, self.half].map(|corner| (corner - eye) / direction);
        Some(a.min(b).max_element()).filter(|&enters| enters > 0.0 && enters <= a.max(b).min_element())
    }

    pub fn edges(self) -> impl Iterator<Item = [Vec3; 2]> {
        (0..12).map(move |edge| {
            let (axis, sign) = (edge / 4, |bit: usize| if edge & bit == 0 { -1.0 } else { 1.0 });
            let middle = Vec3::AXES[(axis + 1) % 3] * sign(1) + Vec3::AXES[(axis + 2) % 3] * sign(2);
            [-1.0, 1.0].map(|end| self.point(middle + Vec3::AXES[axis] * end))
        })
    }
}
