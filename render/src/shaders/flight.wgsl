struct Flight {
    map_from_world: mat4x4f,
    tick: u32,
    count: u32,
    ground_height: f32,
    height_reach: f32,
}

@group(0) @binding(0) var<uniform> flight: Flight;
@group(0) @binding(1) var<storage, read_write> pool: array<Particle>;
@group(0) @binding(2) var heights: texture_depth_2d;

const WORKGROUP = 64;
const TICK_SECS = 1.0 / 60.0;
const GRAVITY = 9.81;
// Catching up takes no more ticks than this, which is enough to fall from any roof and stop.
const MOST_TICKS = 900u;
// A particle rolls up a step this high, in metres, and bounces off a higher one.
const STEP = 0.12;
const RESTING_SPEED = 0.35;
const UNMAPPED = -2e9;

// The top of whatever lies still over a point.
fn top_at(position: vec3f) -> f32 {
    let at = (flight.map_from_world * vec4f(position, 1.0)).xy;
    if any(abs(at) >= vec2f(1.0)) {
        return UNMAPPED;
    }
    let texel = vec2i((at * vec2f(0.5, -0.5) + 0.5) * vec2f(textureDimensions(heights)));
    let depth = textureLoad(heights, texel, 0);
    return max(select(flight.height_reach * (1.0 - 2.0 * depth), flight.ground_height, depth == 1.0), flight.ground_height);
}

fn moved(before: Particle, top_here: ptr<function, f32>) -> Particle {
    var particle = before;
    // The air slows small things most.
    let drag = min(0.0025 * length(particle.velocity) / particle.size, 4.0);
    particle.velocity = (particle.velocity - vec3f(0.0, GRAVITY * TICK_SECS, 0.0)) / (1.0 + drag * TICK_SECS);
    particle.position += particle.velocity * TICK_SECS;

    // The map knows only tops, so what is under a roof or inside a wall meets nothing but the ground.
    var top = top_at(particle.position);
    var floor = flight.ground_height;
    if before.position.y >= *top_here - STEP {
        if top > before.position.y + STEP {
            particle.position = vec3f(before.position.x, particle.position.y, before.position.z);
            particle.velocity *= vec3f(-0.3, 1.0, -0.3);
            top = *top_here;
        }
        floor = max(floor, top);
    }
    *top_here = top;

    if particle.position.y > floor {
        particle.tumble += (lot(particle, 0u) - 0.5) * min(0.25 * length(particle.velocity), 0.7);
        return particle;
    }
    particle.position.y = floor;
    let skew = (vec2f(lot(particle, 1u), lot(particle, 2u)) - 0.5) * 0.5 * particle.velocity.y;
    let sliding = particle.velocity.xz * 0.62 + skew;
    particle.velocity = vec3f(sliding.x, abs(particle.velocity.y) * (0.15 + 0.25 * lot(particle, 3u)), sliding.y);
    particle.tumble = 0.5 * (particle.tumble - TAU * round(particle.tumble / TAU));
    if length(particle.velocity) < RESTING_SPEED {
        particle.velocity = vec3f();
        particle.tumble *= 0.3;
        particle.is_resting = 1u;
    }
    return particle;
}

@compute @workgroup_size(WORKGROUP)
fn fly(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= flight.count {
        return;
    }
    var particle = pool[id.x];
    if particle.size == 0.0 || particle.tick >= flight.tick {
        return;
    }
    var top = top_at(particle.position);
    // What it lay on has gone.
    if top != UNMAPPED && top < particle.position.y - 0.02 {
        particle.is_resting = 0u;
    }
    let ticks = min(flight.tick - particle.tick, MOST_TICKS);
    for (var tick = 0u; tick < ticks && particle.is_resting == 0u; tick++) {
        particle = moved(particle, &top);
    }
    particle.tick = flight.tick;
    particle.size = select(particle.size, 0.0, particle.position.y < -flight.height_reach);
    pool[id.x] = particle;
}
