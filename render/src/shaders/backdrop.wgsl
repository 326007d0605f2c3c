const GROUND = vec3f(0.535, 0.55, 0.565);
// The ground's depth is a little short, so that faces lying on it win.
const GROUND_PULL = -0.0003;

struct Backdrop {
    @builtin(position) clip: vec4f,
    // The line of sight through the pixel.
    @location(0) start: vec3f,
    @location(1) ray: vec3f,
}

// Hides the bands of a slow gradient in eight bits.
fn dithered(color: vec3f, pixel: vec2f) -> vec4f {
    return vec4f(color + (fract(dot(pixel, vec2f(0.7549, 0.5698))) - 0.5) / 255.0, 1.0);
}

@vertex
fn place_sky(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = quad_corner(index);
    let sight = sight_through(corner);
    return Backdrop(vec4f(corner, 0.0, 1.0), sight.start, sight.ray);
}

@fragment
fn shade_sky(in: Backdrop) -> @location(0) vec4f {
    // A level orthographic camera sees the ground edge on, and so it is drawn as if cut.
    let is_underground = is_orthographic() && globals.eye.y + in.start.y < globals.ground_height;
    return dithered(select(cloudy_sky(normalize(in.ray)), GROUND * 0.8, is_underground), in.clip.xy);
}

// A plane's reversed depth is linear on screen and zero at the horizon, so a quad with that depth
// is the whole plane, and clipping cuts it off at the right place.
@vertex
fn place_ground(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = quad_corner(index);
    let sight = sight_through(corner);
    let drop = globals.ground_height - globals.eye.y - sight.start.y;
    var depth = globals.near * sight.ray.y / drop;
    if is_orthographic() {
        depth = 0.5 - (drop / sight.ray.y - globals.target_distance) / globals.orthographic_depth;
    }
    return Backdrop(vec4f(corner, nearer(depth, GROUND_PULL), 1.0), sight.start, sight.ray);
}

fn grid(at: vec2f, metres_per_px: vec2f, spacing: f32) -> f32 {
    let per_px = metres_per_px / spacing;
    let gap_px = abs(at / spacing - round(at / spacing)) / per_px;
    let lines = saturate(1.1 - gap_px);
    return max(lines.x, lines.y) * saturate(1.1 - 7.0 * max(per_px.x, per_px.y));
}

@fragment
fn shade_ground(in: Backdrop) -> @location(0) vec4f {
    let offset = in.start + in.ray * (globals.ground_height - globals.eye.y - in.start.y) / min(in.ray.y, -1e-6);
    let world = globals.eye + offset;
    let per_px = max(fwidth(offset.xz), vec2f(1e-6));
    let metres = length(offset);
    // The grid is for judging size near the subject, and would only be clutter beyond it.
    let nearness = saturate(1.6 - 0.45 * metres / (globals.target_distance + 12.0));
    let lines = max(0.06 * grid(world.xz, per_px, 1.0), 0.13 * grid(world.xz, per_px, 10.0)) * nearness;

    let light = SKY_LIGHT + SUN_LIGHT * sunshine(world, vec3f(0.0, 1.0, 0.0));
    let color = GROUND * (1.0 + lines) * sqrt(light);
    return dithered(mix(color, HORIZON, haze(metres)), in.clip.xy);
}
