struct Surface {
    pattern_from_model: mat4x4f,
    blocks: vec4f,
    grain: vec4f,
    color: u32,
    bond: u32,
    gloss: f32,
}

@group(2) @binding(0) var<storage, read> surfaces: array<Surface>;

const CUT_GRAIN = vec4f(5.0, 5.0, 0.16, 0.17);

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
    @location(3) @interpolate(flat) color: vec4f,
    @location(4) @interpolate(flat) tint: vec4f,
    @location(5) @interpolate(flat) blocks: vec4f,
    @location(6) @interpolate(flat) grain: vec4f,
    @location(7) @interpolate(flat) bond: u32,
    @location(8) @interpolate(flat) face: u32,
    @location(9) @interpolate(flat) damage: f32,
    @location(10) @interpolate(flat) gloss: f32,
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
    out.tint = unpack4x8unorm(pose.tint);
    out.damage = pose.damage;

    let surface = surfaces[vertex.surface_and_cut >> 1u];
    out.color = unpack4x8unorm(surface.color);
    out.blocks = surface.blocks;
    out.grain = surface.grain;
    out.bond = surface.bond;
    out.gloss = surface.gloss;
    // From just inside, so that a face on the border of two courses belongs to its own.
    let inside = vertex.position - vertex.normal * 0.002;
    out.pattern = (surface.pattern_from_model * vec4f(inside, 1.0)).xyz;
    out.face = face_towards((surface.pattern_from_model * vec4f(vertex.normal, 0.0)).xyz);

    if (vertex.surface_and_cut & 1u) != 0u {
        // The edge of broken glass is nearly opaque.
        out.color = mix(out.color, vec4f(1.0, 0.97, 0.92, 1.0), vec4f(0.17, 0.17, 0.17, 0.6));
        out.grain = CUT_GRAIN;
        out.bond = BOND_NONE;
        out.gloss = 0.0;
    } else if surface.bond == BOND_TILE {
        out.pattern = roof_coordinates(vertex.position, vertex.normal);
        out.face = FACE_FRONT;
    }
    return out;
}

fn face_coordinates(in: Fragment) -> vec2f {
    let p = in.pattern;
    return vec2f(select(p.x, p.z, in.face == FACE_END), select(p.y, p.z, in.face == FACE_TOP));
}

fn albedo(in: Fragment) -> vec3f {
    let uv = face_coordinates(in);
    let per_px = fwidth(uv);
    var color = in.color.rgb;
    if in.bond != BOND_NONE {
        // The top of a brick wall shows the course that it belongs to, and no bed joints.
        let is_bed = in.bond == BOND_BRICK && in.face == FACE_TOP;
        let mid_course = (floor(in.pattern.y / in.blocks.y) + 0.5) * in.blocks.y;
        let at = vec2f(uv.x, select(uv.y, mid_course, is_bed));
        let at_per_px = vec2f(per_px.x, select(per_px.y, 0.0, is_bed));
        color = lay_blocks(color, at, at_per_px, in.bond, in.blocks);
    }
    color = mix(color * mottling(uv, per_px, in.grain), in.tint.rgb, in.tint.a);
    if in.damage > 0.0 {
        color *= 1.0 - 0.68 * cracks(uv, per_px, in.damage);
    }
    return color;
}

// The sun in a mirror of middling polish.
fn glint(mirrored: vec3f) -> f32 {
    let aim = saturate(dot(mirrored, globals.towards_sun));
    return aim * aim / (24.0 - 23.0 * aim);
}

@fragment
fn shade_opaque(in: Fragment) -> @location(0) vec4f {
    let color = albedo(in);
    let normal = normalize(in.normal);
    let offset = in.world - globals.eye;
    let metres = length(offset);
    let sun = sunshine(in.world, normal);

    // The ground hides some sky from the foot of a wall, which seats a building on it.
    let foot = saturate(1.0 - abs(in.world.y - globals.ground_height) * 0.9);
    let openness = 1.0 - 0.3 * foot * foot * (1.0 - max(normal.y, 0.0));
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
fn shade_glass(in: Fragment) -> @location(0) vec4f {
    let uv = face_coordinates(in);
    let per_px = fwidth(uv);
    let normal = normalize(in.normal);
    let offset = in.world - globals.eye;
    let metres = length(offset);
    let mirrored = reflect(offset / metres, normal);
    let sun = sunshine(in.world, normal);

    let body = in.color.rgb * sqrt(ambient_light(normal) + SUN_LIGHT * sun * 0.6);
    var glass = vec4f(body, 1.0) * in.color.a;

    let grazing = 1.0 - abs(dot(normal, mirrored));
    let fresnel = 0.12 + 0.8 * grazing * grazing * grazing;
    // Mirroring sky even when seen from above is what makes a window read as glass.
    let sky = sky_color(vec3f(mirrored.x, abs(mirrored.y), mirrored.z)) * 1.2;
    glass = mix(glass, vec4f(sky, 1.0), fresnel);
    glass = mix(glass, vec4f(1.0), 0.8 * sun * glint(mirrored));
    glass = mix(glass, vec4f(in.tint.rgb * (0.82 + 0.18 * sun), 1.0), in.tint.a * 0.9);
    if in.damage > 0.0 {
        glass = mix(glass, vec4f(0.92, 0.95, 0.97, 1.0), cracks(uv, per_px, in.damage));
    }
    return vec4f(mix(glass.rgb, HORIZON * glass.a, haze(metres)), glass.a);
}
