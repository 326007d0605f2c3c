//! The mass of an island, from the baked mass of its pieces.

use crate::data::geometry::point_inertia;
use crate::data::id::PieceId;
use crate::data::math::{DQuat, DVec3, Mat3, Vec3, principal_axes};
use crate::rules::building::Instance;
use rapier3d::prelude::MassProperties;

/// No moment of inertia is under this share of the largest, or splinters would spin without end.
const LEAST_MOMENT: f64 = 0.02;

/// In the intact building's space.
pub struct Mass {
    pub kilograms: f32,
    pub centre: Vec3,
    /// No piece reaches farther from the centre.
    pub radius: f32,
    inertia: Mat3,
}

impl Mass {
    pub fn of(instance: &Instance, pieces: &[PieceId]) -> Self {
        let weighed = || {
            let matter = pieces.iter().flat_map(|&piece| instance.matter(piece));
            matter.map(|piece| (instance.solid(piece), instance.solid(piece).volume * instance.material(piece).density))
        };
        let kilograms: f32 = weighed().map(|(_, mass)| mass).sum();
        let origin = instance.solid(pieces[0]).centre;
        let centre = origin + weighed().map(|(solid, mass)| (solid.centre - origin) * mass).sum::<Vec3>() / kilograms;
        let corners = weighed().flat_map(|(solid, _)| solid.hull.vertices());
        Self {
            kilograms,
            centre,
            radius: corners.map(|corner| corner.distance_squared(centre)).fold(0.0, f32::max).sqrt(),
            inertia: weighed().map(|(solid, mass)| (solid.inertia + point_inertia(solid.centre - centre)) * mass).sum(),
        }
    }

    /// For a body whose origin is the centre.
    pub fn properties(&self) -> MassProperties {
        let (moments, mut axes) = principal_axes(self.inertia);
        axes.z_axis = axes.x_axis.cross(axes.y_axis);
        let moments = moments.max(DVec3::splat(moments.max_element() * LEAST_MOMENT)).as_vec3();
        let frame = DQuat::from_mat3(&axes).normalize().as_quat();
        MassProperties::with_principal_inertia_frame(Vec3::ZERO, self.kilograms, moments, frame)
    }
}
