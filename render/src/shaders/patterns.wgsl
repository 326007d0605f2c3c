// Patterns are drawn in a face's own two coordinates, `uv`, in metres.

const BOND_NONE = 0u;
const BOND_BRICK = 1u;
const BOND_STONE = 2u;
const BOND_PLANK = 3u;
const BOND_TILE = 4u;

const MORTAR = vec3f(0.74, 0.71, 0.66);
const SPECKS_PER_BLOTCH = 13.0;
const CRACK_CELLS_PER_METRE = 2.6;

// A brightness around 1. `grain` is blotches per metre (xy) and the contrast of blotches (z) and
// of specks (w). `roughness` is the depth of the relief (x) and the contrast of pebbles (y).
fn mottling(uv: vec2f, per_px: vec2f, grain: vec4f, roughness: vec2f) -> f32 {
    let at = uv * grain.xy;
    let periods = max(per_px.x * grain.x, per_px.y * grain.y);
    // Shearing hides the grid of the noise.
    let blotch = sloping_noise(at + vec2f(0.37 * at.y, 0.21 * at.x));
    let speck = sloping_noise((at - vec2f(0.43 * at.y, -0.31 * at.x)) * SPECKS_PER_BLOTCH);
    let pebble = 0.5 * smoothstep(0.2, 0.27, -speck.x) - smoothstep(0.16, 0.23, speck.x) + 0.1;
    let coarse = blotch.x * grain.z - blotch.y * roughness.x;
    let fine = speck.x * grain.w - 0.6 * speck.y * roughness.x + pebble * roughness.y;
    return 1.0 + coarse * resolvable(periods) + fine * resolvable(periods * SPECKS_PER_BLOTCH * 0.7);
}

// Lays blocks over a colour. `blocks` is their size (xy), the joints' width (z) and how much they
// differ (w).
fn lay_blocks(color: vec3f, uv: vec2f, per_px: vec2f, bond: u32, blocks: vec4f) -> vec3f {
    let row = floor(uv.y / blocks.y);
    let chance = random3(vec2f(17.0, row));
    let is_regular = bond == BOND_BRICK || bond == BOND_TILE;
    let size = vec2f(blocks.x * select(0.75 + 0.5 * chance.y, 1.0, is_regular), blocks.y);
    let at = uv / size + vec2f(select(chance.x, 0.5 * row, is_regular), 0.0);
    let periods = per_px / size;

    let lot = (random3(floor(at)) - 0.5) * blocks.w * resolvable(0.5 * max(periods.x, periods.y));
    var block = color * (1.0 + lot.x + lot.y * vec3f(0.12, -0.06, -0.18));
    var joint_widths = blocks.zz / size;
    if bond == BOND_TILE {
        // Each tile is curved, and darkens where it runs under the row above.
        let within = fract(at) - 0.5;
        block *= 1.0 - 0.26 * within.y * resolvable(periods.y * 1.5)
            + (0.06 - 0.72 * within.x * within.x) * resolvable(periods.x * 1.5);
        joint_widths.y *= 2.5;
    } else {
        // A block's upper edge catches the light, and its lower one shades the joint.
        let edge = 2.0 * fract(at.y) - 1.0;
        block *= 1.0 + 0.2 * edge * saturate(abs(edge) * 3.0 - 1.8) * resolvable(periods.y * 4.0);
    }

    var joint = color * 0.55;
    if bond == BOND_BRICK {
        joint = mix(MORTAR, color, 0.2);
    } else if bond == BOND_STONE {
        joint = color * 0.7;
    }
    let lines = line_coverage(at, joint_widths, periods);
    return mix(block, joint, lines.x + lines.y - lines.x * lines.y);
}

// The share of a pixel covered by cracks. They follow the borders of scattered cells, and each
// border opens at its own level of damage.
fn cracks(uv: vec2f, per_px: vec2f, damage: f32) -> f32 {
    let wobble = noise(uv * 13.0);
    let at = uv * CRACK_CELLS_PER_METRE + wobble * vec2f(0.14, -0.11);
    let corner = floor(at - 0.5);
    // The distance to a cell's seed, and its lot.
    var nearest = vec2f(9.0, 0.0);
    var second = nearest;
    for (var i = 0u; i < 4u; i++) {
        let cell = corner + vec2f(f32(i & 1u), f32(i >> 1u));
        let chance = random3(cell);
        let seed = vec2f(distance(at, cell + 0.2 + 0.6 * chance.xy), chance.z);
        second = select(select(second, seed, seed.x < second.x), nearest, seed.x < nearest.x);
        nearest = select(nearest, seed, seed.x < nearest.x);
    }
    let opening = saturate((damage * 1.15 - fract(nearest.y + second.y)) * 2.5);
    let width = opening * (0.009 + 0.013 * damage) * (1.0 + wobble);
    let pixel = max(max(per_px.x, per_px.y) * CRACK_CELLS_PER_METRE, 1e-4);
    let gap = 0.5 * (second.x - nearest.x);
    return saturate((0.5 * (width + pixel) - gap) / pixel) * saturate(1.5 * width / pixel);
}
