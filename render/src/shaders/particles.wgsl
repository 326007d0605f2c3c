@group(1) @binding(0) var<storage, read> pool: array<Particle>;

const BATCH = 256u;
const GRAIN_SPLINTER = 1u;
const GRAIN_SHARD = 2u;
// A particle narrower than this, in pixels, would only flicker.
const LEAST_PX = 0.5;

struct Facet {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: vec3f,
}

// A tetrahedron that stands on its first three corners.
fn corner_of(index: u32) -> vec3f {
    let base = vec3f(select(-0.3, 0.58, index == 0u), 0.0, select(0.0, select(-0.5, 0.5, index == 1u), index != 0u));
    return select(base, vec3f(0.0, 0.62, 0.0), index == 3u);
}

// Of the face that begins at that corner.
fn normal_of(index: u32) -> vec3f {
    let side = vec3f(select(0.45, -0.9, index == 1u), 0.42, select(select(0.79, -0.79, index == 3u), 0.0, index == 1u));
    return select(side, vec3f(0.0, -1.0, 0.0), index == 2u);
}

fn turned(v: vec3f, tumble: vec2f, heading: vec2f) -> vec3f {
    let tipped = vec3f(v.x * tumble.x - v.y * tumble.y, v.x * tumble.y + v.y * tumble.x, v.z);
    return vec3f(tipped.x * heading.x + tipped.z * heading.y, tipped.y, tipped.z * heading.x - tipped.x * heading.y);
}

@vertex
fn place_particle(@builtin(vertex_index) vertex: u32, @builtin(instance_index) batch: u32) -> Facet {
    let index = (batch * BATCH + (vertex >> 2u)) * globals.particle_stride;
    if index >= globals.particles {
        return Facet(COLLAPSED, vec3f());
    }
    let particle = pool[index];
    let offset = particle.position - globals.eye;
    let metres = length(offset);
    if particle.size * px_per_metre(metres) < LEAST_PX || !is_in_slab(globals.section, particle.position) {
        return Facet(COLLAPSED, vec3f());
    }

    let grain = particle.color_and_grain >> 24u;
    var shape = vec3f(0.8 + 0.6 * lot(particle, 1u), 0.7 + 0.5 * lot(particle, 2u), 1.0);
    if grain == GRAIN_SPLINTER {
        shape *= vec3f(2.6, 0.4, 0.4);
    } else if grain == GRAIN_SHARD {
        shape *= vec3f(1.4, 0.08, 0.8);
    }
    let tumble = vec2f(cos(particle.tumble), sin(particle.tumble));
    let heading = vec2f(cos(lot(particle, 3u) * TAU), sin(lot(particle, 3u) * TAU));
    let world = particle.position + turned(corner_of(vertex & 3u) * shape * particle.size, tumble, heading);
    let normal = turned(normalize(normal_of(vertex & 3u) / shape), tumble, heading);

    let sun = sunshine(particle.position + vec3f(0.0, 0.5 * particle.size, 0.0), normal);
    var color = unpack4x8unorm(particle.color_and_grain).rgb * sqrt(ambient_light(normal) + SUN_LIGHT * sun);
    if grain == GRAIN_SHARD {
        let mirrored = reflect(offset / metres, normal);
        color = mix(color, sky_color(abs(mirrored)), 0.4) + 1.5 * sun * glint(mirrored);
    }
    return Facet(globals.clip_from_world * vec4f(world, 1.0), mix(tone_map(color), HORIZON, haze(metres)));
}

@fragment
fn shade_particle(in: Facet) -> @location(0) vec4f {
    return vec4f(in.color, 1.0);
}
