//! The mass of an island, from the baked mass of its pieces.

use crate::data::geometry::{Solid, point_inertia};
use crate::data::id::PieceId;
use crate::data::math::{DMat3, DQuat, DVec3, Mat3, Vec3, principal_axes};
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

fn for_each_solid(instance: &Instance, pieces: &[PieceId], mut visit: impl FnMut(PieceId, &Solid)) {
    for &piece in pieces {
        for matter in instance.matter(piece) {
            visit(matter, instance.solid(matter));
        }
    }
}

impl Mass {
    pub fn of(instance: &Instance, pieces: &[PieceId]) -> Self {
        let origin = instance.solid(pieces[0]).centre;
        let (mut kilograms, mut moment, mut inertia) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for_each_solid(instance, pieces, |piece, solid| {
            let (mass, arm) = (solid.volume * instance.material(piece).density, solid.centre - origin);
            kilograms += f64::from(mass);
            moment += (arm * mass).as_dvec3();
            inertia += ((solid.inertia + point_inertia(arm)) * mass).as_dmat3();
        });
        let offset = (moment / kilograms).as_vec3();
        let (centre, mut radius) = (origin + offset, 0.0_f32);
        // The farthest corner is often at one end, and most pieces can then be passed over.
        for pieces in [&pieces[pieces.len() - 1..], pieces] {
            for_each_solid(instance, pieces, |piece, solid| {
                if solid.centre.distance(centre) + instance.archetype.diagonal(instance.chunk_of(piece)) > radius {
                    let corners = solid.hull.vertices().iter().map(|corner| corner.distance_squared(centre));
                    radius = radius.max(corners.fold(0.0, f32::max).sqrt());
                }
            });
        }
        let inertia = (inertia - point_inertia(offset).as_dmat3() * kilograms).as_mat3();
        Self { kilograms: kilograms as f32, centre, radius, inertia }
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
