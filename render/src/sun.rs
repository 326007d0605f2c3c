//! The sun, and the parts of the world that its shadow maps cover.

use glam::camera::rh::{proj::directx::orthographic, view::look_to_mat4};
use glam::{Mat4, Vec3};

use crate::{Camera, Quality};

pub(crate) const CASCADES: usize = 2;

/// How far beyond a cascade, towards the sun, things still shade it. In metres.
const CASTER_REACH: f32 = 600.0;

/// The sun is well to the left of the default camera, which so sees a lit side, a shaded side and the shadow.
pub(crate) fn towards_sun() -> Vec3 {
    Vec3::new(-0.5, 0.62, 0.6).normalize()
}

/// One shadow map's view of the world.
#[derive(Clone, Copy)]
pub(crate) struct Cascade {
    pub clip_from_world: Mat4,
    pub texel_metres: f32,
}

/// Returns a sharp cascade around the camera's target, and a wide one for its surroundings.
pub(crate) fn cascades(camera: &Camera, quality: Quality) -> [Cascade; CASCADES] {
    let camera = camera.sanitized();
    let in_view = (camera.distance * camera.half_height_slope() * 1.6).max(1.5);
    let wide = if quality.has_full_shadows() { (in_view * 5.0).max(40.0) } else { (in_view * 1.6).max(12.0) };
    [in_view, wide].map(|radius| Cascade::around(camera.target, radius, quality.shadow_texels()))
}

impl Cascade {
    /// The size goes in steps and the centre in whole texels, so that shadow edges do not crawl.
    fn around(centre: Vec3, radius: f32, texels: u32) -> Self {
        let radius = ((radius.log2() * 3.0).ceil() / 3.0).exp2();
        let texel_metres = 2.0 * radius / texels as f32;
        let sun_from_world = look_to_mat4(Vec3::ZERO, -towards_sun(), Vec3::Y);
        let centre = (sun_from_world.transform_point3(centre) / texel_metres).round() * texel_metres;
        let (min, max) = (centre - radius, centre + radius);
        let depth = 2.0 * radius + CASTER_REACH;
        let clip_from_sun = orthographic(min.x, max.x, min.y, max.y, -centre.z - depth, -centre.z + depth);
        Self { clip_from_world: clip_from_sun * sun_from_world, texel_metres }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panning_moves_the_maps_by_whole_texels() {
        let mut panned = Camera::default();
        panned.target += Vec3::new(1.2345, 0.111, -0.777);
        for (before, after) in cascades(&Camera::default(), Quality::High).iter().zip(cascades(&panned, Quality::High))
        {
            let shift = after.clip_from_world.w_axis - before.clip_from_world.w_axis;
            let texels = shift.truncate().truncate() * 1024.0;
            assert!(texels.length() > 1.0 && texels.abs_diff_eq(texels.round(), 0.01), "{texels}");
        }
    }
}
