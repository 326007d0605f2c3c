struct Globals {
    clip_from_world: mat4x4f,
    shadow_from_world: array<mat4x4f, 2>,
    eye: vec3f,
    near: f32,
    right: vec3f,
    ground_height: f32,
    up: vec3f,
    target_distance: f32,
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
    has_full_shadows: u32,
    // The metres that the depth buffer spans, with the target in the middle. It is 0 in perspective.
    orthographic_depth: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;

// The corners of a four-vertex strip, from -1 to 1.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

fn is_orthographic() -> bool {
    return globals.orthographic_depth > 0.0;
}

struct Sight {
    // From the eye to where the ray crosses the eye's plane.
    start: vec3f,
    // One metre deep.
    ray: vec3f,
}

// The line of sight through a point of the picture, from -1 to 1.
fn sight_through(corner: vec2f) -> Sight {
    let slope = corner * globals.viewport_px / globals.viewport_px.y * globals.half_height_slope;
    if is_orthographic() {
        return Sight((globals.right * slope.x + globals.up * slope.y) * globals.target_distance, globals.forward);
    }
    return Sight(vec3f(), globals.forward + globals.right * slope.x + globals.up * slope.y);
}

// The depth that decides how large something at this depth looks.
fn apparent_depth(depth: f32) -> f32 {
    return select(depth, globals.target_distance, is_orthographic());
}

// How many pixels a metre spans at this depth.
fn px_per_metre(depth: f32) -> f32 {
    return globals.viewport_px.y / (2.0 * globals.half_height_slope * apparent_depth(depth));
}

// The z in clip space of a point that has come nearer by a small share of its apparent depth.
fn nearer(clip_z: f32, share: f32) -> f32 {
    if is_orthographic() {
        return clip_z + share * globals.target_distance / globals.orthographic_depth;
    }
    return clip_z * (1.0 + share);
}
