struct Surface {
    pattern_from_model: mat4x4f,
    blocks: vec4f,
    grain: vec4f,
    color: u32,
    bond: u32,
    gloss: f32,
    relief: f32,
    pebbles: f32,
    // Its bytes are the roughness, the metalness and a quarter of the scale of normals.
    sheen: u32,
    emission: u32,
}

@group(2) @binding(0) var<storage, read> surfaces: array<Surface>;
@group(3) @binding(0) var image: texture_2d<f32>;
@group(3) @binding(1) var image_sampler: sampler;
@group(3) @binding(2) var roughness_image: texture_2d<f32>;
@group(3) @binding(3) var normal_image: texture_2d<f32>;
@group(3) @binding(4) var emission_image: texture_2d<f32>;

// The pattern axis that a face looks along.
const FACE_FRONT = 0u;
const FACE_END = 1u;
const FACE_TOP = 2u;

// The surface travels with the vertex, because reading a buffer for each pixel is slow in software.
struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) pattern: vec3f,
    @location(3) color: vec4f,
    @location(4) uv: vec2f,
    @location(5) @interpolate(flat) tint: vec4f,
    @location(6) @interpolate(flat) blocks: vec4f,
    @location(7) @interpolate(flat) grain: vec4f,
    @location(8) @interpolate(flat) roughness: vec2f,
    @location(9) @interpolate(flat) bond: u32,
    @location(10) @interpolate(flat) face: u32,
    @location(11) @interpolate(flat) damage: f32,
    @location(12) @interpolate(flat) gloss: f32,
    @location(13) @interpolate(flat) is_sectioned: u32,
    @location(14) @interpolate(flat) sheen: vec2u,
}

fn face_towards(normal: vec3f) -> u32 {
    // The weights settle faces at exactly 45 degrees, which rounding would flip from piece to piece.
    let lean = abs(normal) * vec3f(0.98, 0.96, 1.0);
    if lean.z >= max(lean.x, lean.y) {
        return FACE_FRONT;
    }
    return select(FACE_TOP, FACE_END, lean.x >= lean.y);
}

// Metres along a face's level tangent, and up its slope.
fn roof_coordinates(position: vec3f, normal: vec3f) -> vec3f {
    let level = vec3f(normal.z, 0.0, -normal.x);
    let along = select(vec3f(1.0, 0.0, 0.0), normalize(level), dot(level, level) > 1e-4);
    return vec3f(dot(position, along), dot(position, cross(normal, along)), 0.0);
}

@vertex
fn place_piece(vertex: Vertex, span: Span) -> Fragment {
    var out: Fragment;
    let pose = pose_of(span, vertex.piece);
    if !is_drawn(vertex, span, pose) {
        out.clip = COLLAPSED;
        return out;
    }
    out.world = world_position(pose, vertex.position);
    out.clip = globals.clip_from_world * vec4f(out.world, 1.0);
    out.normal = rotate(pose.rotation, vertex.normal);
    out.tint = tint_of(span, vertex.piece, pose);
    out.damage = pose.damage;
    out.uv = vertex.uv;
    out.is_sectioned = span.is_sectioned;

    let surface = surfaces[vertex.surface_and_cut];
    out.color = unpack4x8unorm(surface.color) * vertex.color;
    out.blocks = surface.blocks;
    out.grain = surface.grain;
    out.roughness = vec2f(surface.relief, surface.pebbles);
    out.bond = surface.bond;
    out.gloss = surface.gloss;
    out.sheen = vec2u(surface.sheen, surface.emission);
    // From just inside, so that a face on the border of two courses belongs to its own.
    let inside = vertex.position - vertex.normal * 0.002;
    out.pattern = (surface.pattern_from_model * vec4f(inside, 1.0)).xyz;
    out.face = face_towards((surface.pattern_from_model * vec4f(vertex.normal, 0.0)).xyz);
    if surface.bond == BOND_TILE {
        out.pattern = roof_coordinates(vertex.position, vertex.normal);
        out.face = FACE_FRONT;
    }
    return out;
}

fn is_cut_away(in: Fragment) -> bool {
    return in.is_sectioned != 0u && !is_in_slab(globals.section, in.world);
}

fn face_coordinates(in: Fragment) -> vec2f {
    let p = in.pattern;
    return vec2f(select(p.x, p.z, in.face == FACE_END), select(p.y, p.z, in.face == FACE_TOP));
}

fn albedo(in: Fragment, base: vec3f) -> vec3f {
    let uv = face_coordinates(in);
    let per_px = fwidth(uv);
    var color = base;
    if in.bond != BOND_NONE {
        // The top of a brick wall shows the course that it belongs to, and no bed joints.
        let is_bed = in.bond == BOND_BRICK && in.face == FACE_TOP;
        let mid_course = (floor(in.pattern.y / in.blocks.y) + 0.5) * in.blocks.y;
        let at = vec2f(uv.x, select(uv.y, mid_course, is_bed));
        let at_per_px = vec2f(per_px.x, select(per_px.y, 0.0, is_bed));
        color = lay_blocks(color, at, at_per_px, in.bond, in.blocks);
    }
    color = mix(color * mottling(uv, per_px, in.grain, in.roughness), in.tint.rgb, in.tint.a);
    if in.damage > 0.0 {
        color *= 1.0 - 0.68 * cracks(uv, per_px, in.damage);
    }
    return color;
}

fn lit_solid(in: Fragment, base: vec3f) -> vec4f {
    let color = albedo(in, base);
    let normal = normalize(in.normal);
    let offset = in.world - globals.eye;
    let metres = length(offset);
    let sun = sunshine(in.world, normal);

    // The ground hides some sky from the foot of a wall, which seats a building on it.
    let foot = saturate(1.0 - abs(in.world.y - globals.ground_height) * 0.9);
    let openness = 1.0 - 0.2 * foot * foot * (1.0 - max(normal.y, 0.0));
    let daylight = (ambient_light(normal) + SUN_LIGHT * sun) * openness;
    // Tints get white, flatter light and no tone mapping, so that they match their legend.
    let overlay_light = 0.52 + 0.08 * normal.y + 0.52 * sun;
    let light = mix(daylight, vec3f(overlay_light), in.tint.a);

    let shine = in.gloss * sun * glint(reflect(offset / metres, normal));
    let lit = color * sqrt(light) + shine;
    let shown = mix(tone_map(lit), lit, in.tint.a);
    return vec4f(mix(shown, HORIZON, haze(metres)), 1.0);
}

@fragment
fn shade_opaque(in: Fragment) -> @location(0) vec4f {
    return lit_solid(in, in.color.rgb);
}

@fragment
fn shade_trimmed(in: Fragment) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, in.uv);
    let lit = lit_solid(in, in.color.rgb * texel.rgb);
    if texel.a < 0.5 || is_cut_away(in) {
        discard;
    }
    return lit;
}

// Tilts a normal by a texel of a normal map. The image's axes follow from how its coordinates change on the screen.
fn tilted(in: Fragment, texel: vec3f, scale: f32) -> vec3f {
    let normal = normalize(in.normal);
    let across = cross(dpdy(in.world), normal);
    let down = cross(normal, dpdx(in.world));
    let handedness = sign(dot(dpdx(in.world), across));
    let along_u = across * dpdx(in.uv.x) + down * dpdy(in.uv.x);
    let along_v = across * dpdx(in.uv.y) + down * dpdy(in.uv.y);
    let slope = (texel.xy * 2.0 - 1.0) * scale * handedness;
    let tilt = slope.x * along_u / max(length(along_u), 1e-18) - slope.y * along_v / max(length(along_v), 1e-18);
    return normalize(normal * max(texel.z * 2.0 - 1.0, 0.05) + tilt);
}

@fragment
fn shade_with_sheen(in: Fragment) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, in.uv);
    let sheen = unpack4x8unorm(in.sheen.x);
    let map = textureSample(roughness_image, image_sampler, in.uv);
    let emission = unpack4x8unorm(in.sheen.y).rgb * textureSample(emission_image, image_sampler, in.uv).rgb;
    let polish = (1.0 - sheen.x * map.g) * (1.0 - sheen.x * map.g) * (1.0 - in.tint.a);
    let metalness = sheen.y * map.b;

    var bumped = in;
    bumped.normal = tilted(in, textureSample(normal_image, image_sampler, in.uv).xyz, sheen.z * 4.0);
    bumped.gloss = polish;
    let base = in.color.rgb * texel.rgb;
    let matt = lit_solid(bumped, base).rgb;
    let mirrored = reflect(normalize(in.world - globals.eye), bumped.normal);
    let grazing = 1.0 - abs(dot(bumped.normal, mirrored));
    let fresnel = mix(0.04 + 0.6 * grazing * grazing * grazing, 0.85, metalness);
    let lit = mix(matt, sky_color(mirrored) * mix(vec3f(1.0), base, metalness), polish * fresnel);
    if texel.a < 0.5 || is_cut_away(in) {
        discard;
    }
    return vec4f(sqrt(lit * lit + emission * emission * (1.0 - in.tint.a)), 1.0);
}

struct Cap {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(flat) color: vec3f,
}

// A solid's far side shows only through a cut, so it is painted as the cut. It is drawn a little
// inside the solid, to win over the near side of whatever it touches.
@vertex
fn place_cap(vertex: Vertex, span: Span) -> Cap {
    let pose = pose_of(span, vertex.piece);
    let surface = world_position(pose, vertex.position);
    let world = surface - rotate(pose.rotation, vertex.normal) * (0.001 + 1e-4 * distance(surface, globals.eye));
    let clip = select(COLLAPSED, globals.clip_from_world * vec4f(world, 1.0), is_drawn(vertex, span, pose));
    let tint = tint_of(span, vertex.piece, pose);
    let own = unpack4x8unorm(surfaces[vertex.surface_and_cut & ~1u].color) * vertex.color;
    return Cap(clip, world, mix(own.rgb * 0.55, tint.rgb * 0.8, tint.a));
}

@fragment
fn shade_cap(in: Cap) -> @location(0) vec4f {
    if !is_in_slab(globals.section, in.world) {
        discard;
    }
    let hatch = saturate(abs(fract((in.clip.x + in.clip.y) / 7.0) - 0.5) * 7.0 - 2.0);
    return vec4f(in.color * (1.0 - 0.25 * hatch), 1.0);
}

@fragment
fn shade_glass(in: Fragment) -> @location(0) vec4f {
    let uv = face_coordinates(in);
    let per_px = fwidth(uv);
    let normal = normalize(in.normal);
    let offset = in.world - globals.eye;
    let metres = length(offset);
    let mirrored = reflect(offset / metres, normal);
    let sun = sunshine(in.world, normal);

    let color = in.color * textureSample(image, image_sampler, in.uv);
    let body = color.rgb * sqrt(ambient_light(normal) + SUN_LIGHT * sun * 0.3);
    var glass = vec4f(body, 1.0) * color.a;

    let grazing = 1.0 - abs(dot(normal, mirrored));
    let fresnel = 0.08 + 0.36 * color.a + 0.55 * grazing * grazing * grazing;
    // Mirroring sky even when seen from above is what makes a window read as glass. No pane is quite flat.
    let streak = noise(vec2f(0.22 * (uv.x + 0.6 * uv.y), 0.05 * uv.y));
    let sky = sky_color(vec3f(0.0, 0.1 + abs(mirrored.y), 0.0)) * (1.15 + 0.7 * streak);
    glass = mix(glass, vec4f(sky, 1.0), fresnel);
    glass = mix(glass, vec4f(1.0, 0.99, 0.95, 1.0), saturate(1.5 * sun * glint(mirrored)));
    glass = mix(glass, vec4f(in.tint.rgb * (0.82 + 0.18 * sun), 1.0), in.tint.a * 0.9);
    if in.damage > 0.0 {
        glass = mix(glass, vec4f(0.92, 0.95, 0.97, 1.0), cracks(uv, per_px, in.damage));
    }
    return vec4f(mix(glass.rgb, HORIZON * glass.a, haze(metres)), glass.a) * f32(!is_cut_away(in));
}
