// Three numbers in 0..1 for a cell of the integer grid.
fn random3(cell: vec2f) -> vec3f {
    let bits = hash(cell);
    return vec3f(vec3i(vec3u(bits >> 22u, bits >> 12u, bits >> 2u) & vec3u(1023u))) / 1023.0;
}

fn random(cell: vec2f) -> f32 {
    return f32(i32(hash(cell) >> 16u)) / 65535.0;
}

fn hash(cell: vec2f) -> u32 {
    let grid = bitcast<vec2u>(vec2i(cell));
    let mixed = grid.x * 0x9e3779b1u + grid.y * 0x85ebca77u + 0x27d4eb2fu;
    return (mixed ^ (mixed >> 15u)) * 0xc2b2ae3du;
}

// Smooth value noise in -0.5..0.5, and its slope along the second axis.
fn sloping_noise(at: vec2f) -> vec2f {
    let cell = floor(at);
    let within = at - cell;
    let t = within * within * (3.0 - 2.0 * within);
    let low = mix(random(cell), random(cell + vec2f(1.0, 0.0)), t.x);
    let high = mix(random(cell + vec2f(0.0, 1.0)), random(cell + 1.0), t.x);
    return vec2f(mix(low, high, t.y) - 0.5, (high - low) * 6.0 * within.y * (1.0 - within.y));
}

fn noise(at: vec2f) -> f32 {
    return sloping_noise(at).x;
}

// How much of a detail to keep when one pixel spans this many of its periods.
fn resolvable(periods_per_px: f32) -> f32 {
    return saturate(1.6 - 2.4 * periods_per_px);
}

// The share of a pixel covered by lines at whole numbers, on each axis. Lines too dense to
// resolve become their average, instead of moire.
fn line_coverage(at: vec2f, width: vec2f, per_px: vec2f) -> vec2f {
    let gap = abs(at - round(at));
    let pixel = max(per_px, vec2f(1e-5));
    let overlap = min(2.0 * gap + pixel, width) - max(2.0 * gap - pixel, -width);
    return mix(saturate(0.5 * overlap / pixel), width, saturate(pixel * 3.5 - 0.75));
}
