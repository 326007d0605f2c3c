struct Globals {
    clip_from_world: mat4x4f,
    shadow_from_world: array<mat4x4f, 2>,
    eye: vec3f,
    near: f32,
    right: vec3f,
    ground_height: f32,
    up: vec3f,
    haze_start: f32,
    forward: vec3f,
    haze_per_metre: f32,
    towards_sun: vec3f,
    half_height_slope: f32,
    viewport_px: vec2f,
    shadow_texel_metres: vec2f,
}

@group(0) @binding(0) var<uniform> globals: Globals;

// The corners of a four-vertex strip, from -1 to 1.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}
