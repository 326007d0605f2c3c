//! A `with_` method for each field, as structs that may grow cannot be written out in another crate.

use crate::*;
use glam::{Affine3A, Quat, Vec2, Vec3};
use std::sync::Arc;

macro_rules! setters {
    ($($kind:ident $(<$life:lifetime>)? { $($method:ident $field:ident: $value:ty,)* })*) => {$(
        impl$(<$life>)? $kind$(<$life>)? {$(
            #[doc = concat!("The same with another [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
            #[must_use]
            pub fn $method(self, $field: $value) -> Self {
                Self { $field, ..self }
            }
        )*}
    )*};
}

setters! {
    Burst {
        with_tick tick: u32,
        with_at at: Vec3,
        with_radius radius: f32,
        with_velocity velocity: Vec3,
        with_scatter scatter: f32,
        with_count count: u32,
        with_size size: f32,
        with_grain grain: Grain,
        with_color color: Srgb,
    }
    Camera {
        with_target target: Vec3,
        with_yaw_radians yaw_radians: f32,
        with_pitch_radians pitch_radians: f32,
        with_distance distance: f32,
        with_fov_y_radians fov_y_radians: f32,
        with_orthographic is_orthographic: bool,
    }
    Frame<'a> {
        with_camera camera: Camera,
        with_ground_height ground_height: Option<f32>,
        with_instances instances: &'a [Instance<'a>],
        with_lines lines: &'a [Line],
        with_puffs puffs: &'a [Puff],
        with_section section: Option<Slab>,
        with_hovered hovered: &'a [Instance<'a>],
        with_selected selected: &'a [Instance<'a>],
        with_ghosts ghosts: &'a [Instance<'a>],
        with_tick tick: u32,
        with_driven driven: Option<DrivenPoses<'a>>,
    }
    Instance<'a> {
        with_model model: &'a Model,
        with_pieces pieces: Pieces<'a>,
        with_sectioned is_sectioned: bool,
    }
    Piece {
        with_translation translation: Vec3,
        with_rotation rotation: Quat,
        with_scale scale: f32,
        with_visible visible: bool,
        with_tint tint: Tint,
        with_damage damage: f32,
        with_moving is_moving: bool,
        with_driver driver: Option<u32>,
    }
    Line {
        with_from from: Vec3,
        with_to to: Vec3,
        with_color color: Srgb,
        with_opacity opacity: f32,
        with_width_px width_px: f32,
        with_on_top on_top: bool,
    }
    Puff {
        with_at at: Vec3,
        with_radius radius: f32,
        with_color color: Srgb,
        with_opacity opacity: f32,
        with_seed seed: f32,
    }
    ModelData {
        with_vertices vertices: Vec<Vertex>,
        with_indices indices: Vec<u32>,
        with_surfaces surfaces: Vec<Surface>,
        with_images images: Vec<Arc<Image>>,
        with_pieces pieces: u32,
    }
    Vertex {
        with_position position: Vec3,
        with_normal normal: Vec3,
        with_uv uv: Vec2,
        with_color color: Option<Srgb>,
        with_piece piece: u32,
        with_surface surface: u32,
        with_cut cut: bool,
        with_covered_by covered_by: Option<u32>,
    }
    Surface {
        with_color color: Srgb,
        with_pattern pattern: Pattern,
        with_image image: Option<u32>,
        with_sheen sheen: Sheen,
        with_opacity opacity: f32,
        with_pattern_from_model pattern_from_model: Affine3A,
    }
}
