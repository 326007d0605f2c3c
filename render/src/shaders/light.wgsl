// Colours stay sRGB-encoded and are taken to have a gamma of 2, so lighting one multiplies it by
// the square root of the light. That needs no powers, and a light of 1 shows it exactly.

@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;



const SUN_LIGHT = vec3f(0.98, 0.89, 0.70);
const SKY_LIGHT = vec3f(0.40, 0.47, 0.60);
const GROUND_LIGHT = vec3f(0.38, 0.365, 0.36);

const HORIZON = vec3f(0.80, 0.845, 0.885);
const ZENITH = vec3f(0.27, 0.49, 0.79);
const NADIR = vec3f(0.42, 0.45, 0.49);
const CLOUD = vec3f(0.97, 0.965, 0.96);

fn sky_color(direction: vec3f) -> vec3f {
    let away = abs(direction.y);
    return mix(HORIZON, select(NADIR, ZENITH, direction.y > 0.0), 1.25 * away / (away + 0.25));
}

// Thin clouds on a dome, which fade out towards the horizon.
fn cloudy_sky(direction: vec3f) -> vec3f {
    let at = direction.xz / (abs(direction.y) + 0.16) * vec2f(1.0, 1.5);
    let cover = noise(at + 3.7) + 0.5 * noise(at * 2.3 + at.yx * 0.7) + 0.22 * noise(at * 5.9 - at.yx * 1.3);
    return mix(sky_color(direction), CLOUD, 0.6 * smoothstep(0.02, 0.55, cover) * saturate(direction.y * 9.0));
}

// The sun in a mirror of middling polish.
fn glint(mirrored: vec3f) -> f32 {
    let aim = saturate(dot(mirrored, globals.towards_sun));
    return aim * aim / (24.0 - 23.0 * aim);
}

// From 0 in shadow to 1 in the sun.
fn sun_visibility(world: vec3f, normal: vec3f) -> f32 {
    // Looking up a little off the surface keeps it from shading itself.
    let lift = normal * 1.4;
    let texel = globals.shadow_texel_metres;
    let inner = (globals.shadow_from_world[0] * vec4f(world + lift * texel.x, 1.0)).xyz;
    let outer = (globals.shadow_from_world[1] * vec4f(world + lift * texel.y, 1.0)).xyz;
    let is_inner = globals.has_full_shadows != 0u && max(abs(inner.x), abs(inner.y)) < 0.995;
    let at = select(outer, inner, is_inner);
    let strength = saturate((1.0 - max(abs(outer.x), abs(outer.y))) * 8.0);
    if strength == 0.0 || at.z > 1.0 {
        return 1.0;
    }

    let layer = select(1, 0, is_inner);
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    if globals.has_full_shadows == 0u {
        return mix(1.0, textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, layer, at.z), strength);
    }
    let spread = vec2f(0.5, -0.5) / globals.shadow_texels;
    let lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + spread.xx, layer, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + spread.xy, layer, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + spread.yx, layer, at.z)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + spread.yy, layer, at.z);
    return mix(1.0, lit * 0.25, strength);
}

// How strongly the sun lights a point, from 0 to 1.
fn sunshine(world: vec3f, normal: vec3f) -> f32 {
    let facing = dot(normal, globals.towards_sun);
    if facing <= 0.0 {
        return 0.0;
    }
    // Fuller than Lambert's law, so that a wall in raking light still reads as sunlit.
    return facing * 1.5 / (facing + 0.5) * sun_visibility(world, normal);
}

fn ambient_light(normal: vec3f) -> vec3f {
    // The lean keeps two shaded walls apart at their corner.
    let lean = 1.0 + 0.14 * normal.z - 0.12 * normal.x;
    return mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y) * lean;
}

// Leaves mid-tones alone and rolls highlights off towards white.
fn tone_map(color: vec3f) -> vec3f {
    let over = max(color - 0.82, vec3f(0.0));
    return color - over + 0.18 * over / (over + 0.18);
}

// Haze starts behind the subject, whether that is a prop or a district.
fn haze(metres_from_eye: f32) -> f32 {
    let depth = max(metres_from_eye - globals.target_distance, 0.0) * globals.haze_per_metre;
    return 1.0 - 1.0 / (1.0 + depth * (0.6 + 0.5 * depth));
}
