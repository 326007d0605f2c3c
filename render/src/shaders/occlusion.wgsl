@group(1) @binding(0) var depths: texture_depth_multisampled_2d;

const TAPS = 10;
// Turns a direction by the golden angle.
const SPIRAL = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374);
// Stands for the depth of the sky, and fits in half a float.
const FARTHEST = 60000.0;

// Metres to the right, down and ahead of the eye.
fn seen_at(px: vec2i) -> vec3f {
    let inside = clamp(px, vec2i(0), vec2i(globals.viewport_px) - 1);
    let stored = textureLoad(depths, inside, 0);
    var depth = globals.near / max(stored, globals.near / FARTHEST);
    if is_orthographic() {
        depth = min(globals.target_distance + (0.5 - stored) * globals.orthographic_depth, FARTHEST);
    }
    return vec3f((vec2f(px) + 0.5 - 0.5 * globals.viewport_px) / px_per_metre(depth), depth);
}

// The step along the surface to one side or the other, whichever does not cross an edge.
fn along_surface(px: vec2i, here: vec3f, step: vec2i) -> vec3f {
    let ahead = seen_at(px + step) - here;
    let behind = here - seen_at(px - step);
    let is_first = any(px - step < vec2i(0));
    let is_last = any(px + step >= vec2i(globals.viewport_px));
    return select(behind, ahead, is_first || (!is_last && abs(ahead.z) < abs(behind.z)));
}

@fragment
fn measure_occlusion(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let px = min(2 * vec2i(at.xy), vec2i(globals.viewport_px) - 1);
    let here = seen_at(px);
    let clearness = 1.0 - haze(here.z);
    if clearness < 0.1 {
        return vec4f(1.0, here.z, 0.0, 0.0);
    }
    let normal = normalize(cross(along_surface(px, here, vec2i(0, 1)), along_surface(px, here, vec2i(1, 0))));
    // It grows with distance, so that it finds the gaps between bricks from near and the streets from far.
    let radius = min(0.3 + 0.03 * apparent_depth(here.z), 0.12 * apparent_depth(here.z));
    let radius_px = radius * px_per_metre(here.z);

    // Each pixel of a block of nine looks in other directions, and smoothing adds them up.
    let cell = vec2i(at.xy) % 3;
    let turn = f32(cell.x + 3 * cell.y);
    var direction = vec2f(cos(turn * 2.7925), sin(turn * 2.7925));
    var hidden = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        let share = (f32(tap) + (turn + 0.5) / 9.0) / f32(TAPS);
        let tapped = px + vec2i(round(direction * (1.5 + radius_px * share * (0.4 + 0.6 * share))));
        let offset = seen_at(clamp(tapped, vec2i(0), vec2i(globals.viewport_px) - 1)) - here;
        let metres = length(offset) + 1e-5;
        hidden += saturate(dot(offset, normal) / metres - 0.12) * saturate(1.5 - 0.75 * metres / radius);
        direction = SPIRAL * direction;
    }
    return vec4f(1.0 - min(1.35 * hidden / f32(TAPS), 0.6) * clearness, here.z, 0.0, 0.0);
}

@fragment
fn smooth_occlusion(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let last = vec2i(textureDimensions(source)) - 1;
    let depth = textureLoad(source, vec2i(at.xy), 0).y;
    var sum = vec2f();
    for (var tap = 0; tap < 9; tap++) {
        let near = textureLoad(source, clamp(vec2i(at.xy) + vec2i(tap % 3, tap / 3) - 1, vec2i(0), last), 0).xy;
        sum += vec2f(near.x, 1.0) * saturate(1.5 - 25.0 * abs(near.y - depth) / apparent_depth(depth));
    }
    return vec4f(sum.x / sum.y, depth, 0.0, 0.0);
}

@fragment
fn darken(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(vec3f(source_at(at.xy + 0.5).x), 1.0);
}
