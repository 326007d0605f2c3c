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
    section: Slab,
    shadow_texels: f32,
    particle_stride: u32,
    particles: u32,
}

@group(0) @binding(0) var<uniform> globals: Globals;

// The corners of a four-vertex strip, from -1 to 1.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

// The ray through a point of the picture, from -1 to 1, that is one metre deep.
fn ray_through(corner: vec2f) -> vec3f {
    let slope = corner * globals.viewport_px / globals.viewport_px.y * globals.half_height_slope;
    return globals.forward + globals.right * slope.x + globals.up * slope.y;
}

// How many pixels a metre spans at this depth.
fn px_per_metre(depth: f32) -> f32 {
    return globals.viewport_px.y / (2.0 * globals.half_height_slope * depth);
}
