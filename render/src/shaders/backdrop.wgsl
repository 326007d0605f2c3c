const GROUND = vec3f(0.435, 0.455, 0.48);
// The ground's depth is a little short, so that faces lying on it win.
const GROUND_DEPTH_SCALE = 0.9997;

struct Backdrop {
    @builtin(position) clip: vec4f,
    // Through the pixel, one metre deep.
    @location(0) ray: vec3f,
}

fn ray_through(corner: vec2f) -> vec3f {
    let slope = corner * globals.viewport_px / globals.viewport_px.y * globals.half_height_slope;
    return globals.forward + globals.right * slope.x + globals.up * slope.y;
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
    return dithered(sky_color(normalize(in.ray)), in.clip.xy);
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
    let lines = max(0.07 * grid(world.xz, per_px, 1.0), 0.15 * grid(world.xz, per_px, 10.0));

    let up = vec3f(0.0, 1.0, 0.0);
    let light = SKY_LIGHT + SUN_LIGHT * sunshine(world, up);
    let color = GROUND * (1.0 + lines) * sqrt(light);
    return dithered(mix(color, HORIZON, haze(length(offset))), in.clip.xy);
}
