const GROUND = vec3f(0.565, 0.575, 0.575);
// The ground's depth is a little short, so that faces lying on it win.
const GROUND_DEPTH_SCALE = 0.9997;

struct Backdrop {
    @builtin(position) clip: vec4f,
    // Through the pixel, one metre deep.
    @location(0) ray: vec3f,
}

// Hides the bands of a slow gradient in eight bits.
fn dithered(color: vec3f, pixel: vec2f) -> vec4f {
    return vec4f(color + (fract(dot(pixel, vec2f(0.7549, 0.5698))) - 0.5) / 255.0, 1.0);
}

@vertex
fn place_sky(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = quad_corner(index);
    return Backdrop(vec4f(corner, 0.0, 1.0), ray_through(corner));
}

@fragment
fn shade_sky(in: Backdrop) -> @location(0) vec4f {
    return dithered(cloudy_sky(normalize(in.ray)), in.clip.xy);
}

// A plane's reversed depth is linear on screen and zero at the horizon, so a quad with that depth
// is the whole plane, and clipping cuts it off at the right place.
@vertex
fn place_ground(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = quad_corner(index);
    let ray = ray_through(corner);
    let depth = globals.near * ray.y / (globals.ground_height - globals.eye.y);
    return Backdrop(vec4f(corner, depth * GROUND_DEPTH_SCALE, 1.0), ray);
}

fn grid(at: vec2f, metres_per_px: vec2f, spacing: f32) -> f32 {
    let per_px = metres_per_px / spacing;
    let gap_px = abs(at / spacing - round(at / spacing)) / per_px;
    let lines = saturate(1.1 - gap_px);
    return max(lines.x, lines.y) * saturate(1.1 - 7.0 * max(per_px.x, per_px.y));
}

@fragment
fn shade_ground(in: Backdrop) -> @location(0) vec4f {
    let offset = in.ray * (globals.ground_height - globals.eye.y) / min(in.ray.y, -1e-6);
    let world = globals.eye + offset;
    let per_px = max(fwidth(offset.xz), vec2f(1e-6));
    let metres = length(offset);
    // The grid is for judging size near the subject, and would only be clutter beyond it.
    let nearness = saturate(1.6 - 0.45 * metres / (globals.haze_start + 12.0));
    let lines = max(0.06 * grid(world.xz, per_px, 1.0), 0.13 * grid(world.xz, per_px, 10.0)) * nearness;

    let light = SKY_LIGHT + SUN_LIGHT * sunshine(world, vec3f(0.0, 1.0, 0.0));
    let color = GROUND * (1.0 + lines) * sqrt(light);
    return dithered(mix(color, HORIZON, haze(metres)), in.clip.xy);
}
