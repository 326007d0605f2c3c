// The start and the end of a body's step: commands, waking, the grid, velocities and sleep.

const ADD = 0u;
const REMOVE = 1u;
const PUSH = 2u;

// A body sleeps once its rim has stayed within this many metres for this many seconds.
const CALM_METRES = 0.01;
const CALM_SECS = 0.35;
// A body that stays under this speed, in m/s, may stray farther and farther, up to this many times after a second.
// One that only rattles in its place then sleeps too.
const SETTLING_SPEED = 1.0;
const MOST_LENIENCE = 5.0;
// An obstacle that is slower than this, in m/s, wakes nothing.
const WAKING_OBSTACLE_SPEED = 0.03;
// Rough pieces lose spin as they roll. This is the rate, for each second in contact.
const ROLLING_DAMPING = 4.0;
// A faster spin, in rad/s, would turn a body too far for contacts that are found once in a step.
const TOP_SPIN = 20.0;

fn wake(slot: u32) {
    bodies[slot].state.life = AWAKE;
    bodies[slot].state.calm_secs = 0.0;
}

fn write_results(slot: u32) {
    var state = bodies[slot].state;
    let form = bodies[slot].form;
    state.rotation = multiply(state.rotation, form.axes * vec4f(-1.0, -1.0, -1.0, 1.0));
    results[2u * slot] = vec4f(state.position - axes_of(state.rotation) * form.origin, f32(state.life != FREE));
    results[2u * slot + 1u] = state.rotation;
    let first = 2u * step.capacity + 4u * slot;
    results[first] = vec4f(state.position, f32(state.life));
    results[first + 1u] = state.rotation;
    results[first + 2u] = vec4f(state.linear, f32(state.is_borne));
    results[first + 3u] = vec4f(state.angular, 0.0);
}

@compute @workgroup_size(GROUP)
fn apply_commands(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= step.commands {
        return;
    }
    let command = commands[id.x];
    let slot = command.slot;
    if command.kind == ADD {
        var body = Body();
        body.state = command.state;
        body.form = command.form;
        body.anchor = command.state.position;
        body.anchor_rotation = command.state.rotation;
        body.colours[0] = scramble(slot) % COLOURS;
        bodies[slot] = body;
        for (var place = 0u; place < PAIRS; place++) {
            pairs[slot * PAIRS + place].other = NONE;
        }
    } else if command.kind == REMOVE {
        bodies[slot].state.life = FREE;
    } else {
        let linear = bodies[slot].state.linear;
        bodies[slot].state.linear = limited(linear + command.state.linear, max(step.top_speed, length(linear)));
        bodies[slot].state.angular += command.state.angular;
        bodies[slot].has_stirred = 1u;
        wake(slot);
    }
    write_results(slot);
}

fn limited(vector: vec3f, most: f32) -> vec3f {
    return vector * min(1.0, most / max(length(vector), 1e-9));
}

// Returns whether a moving obstacle reaches a sleeper, or one that has gone did.
fn is_disturbed(slot: u32) -> bool {
    let position = bodies[slot].state.position;
    let own = collider_of(slot, position);
    let half = absolute(own.axes) * own.half + MARGIN;
    var node = step.first_waking_node;
    loop {
        let leaf = next_leaf(&node, position - half, position + half);
        if leaf == NONE {
            return false;
        }
        if leaf == VACATED {
            return true;
        }
        let other = collider_of(leaf | OBSTACLE, position);
        if length(relative_velocity(own, other)) > WAKING_OBSTACLE_SPEED && clearance(own, other) < 0.0 {
            return true;
        }
    }
    return false;
}

@compute @workgroup_size(GROUP)
fn bin_bodies(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot >= step.slots || bodies[slot].state.life == FREE {
        return;
    }
    if bodies[slot].state.life == ASLEEP && (bodies[slot].must_wake != 0u || is_disturbed(slot)) {
        wake(slot);
    }
    bodies[slot].must_wake = 0u;
    let life = bodies[slot].state.life;
    if life == AWAKE {
        lists[atomicAdd(&marks[AWAKE_COUNT], 1u)] = slot;
    }
    let level = bodies[slot].form.level;
    let cell = cell_of(predicted(slot), level);
    bodies[slot].cell = cell;
    bodies[slot].next_in_cell = atomicExchange(&marks[cell_mark(cell, level, life)], slot + 1u);
}

fn finish_body(slot: u32) {
    var state = bodies[slot].state;
    let moved = bodies[slot].moves[0];
    // This is false for a NaN too. Such a body stays where it is, and its contacts start afresh.
    if dot(moved.shift, moved.shift) + dot(moved.turn, moved.turn) < 1e6 {
        let top_speed = max(step.top_speed, length(state.linear + step.gravity * step.secs));
        state.linear = limited(moved.shift / step.secs, top_speed);
        state.angular = limited(moved.turn / step.secs, TOP_SPIN);
        state.position += state.linear * step.secs;
        state.rotation = normalize(multiply(vec4f(state.angular * (step.secs / 2.0), 1.0), state.rotation));
        state.angular /= 1.0 + f32(state.is_borne) * ROLLING_DAMPING * step.secs;
    } else {
        state.linear = vec3f();
        state.angular = vec3f();
        for (var place = 0u; place < PAIRS; place++) {
            pairs[slot * PAIRS + place].count = 0u;
        }
    }

    let turn = multiply(state.rotation, bodies[slot].anchor_rotation * vec4f(-1.0, -1.0, -1.0, 1.0));
    let drift = distance(state.position, bodies[slot].anchor) + 2.0 * length(turn.xyz) * bodies[slot].form.radius;
    let slow_secs = select(bodies[slot].slow_secs + step.secs, 0.0, length(state.linear) > SETTLING_SPEED);
    bodies[slot].slow_secs = slow_secs;
    let has_stirred = drift > CALM_METRES * clamp(6.0 * slow_secs - 1.0, 1.0, MOST_LENIENCE);
    bodies[slot].has_stirred = u32(has_stirred);
    state.calm_secs = select(state.calm_secs + step.secs, 0.0, has_stirred);
    if has_stirred {
        bodies[slot].anchor = state.position;
        bodies[slot].anchor_rotation = state.rotation;
    }
    if state.calm_secs >= CALM_SECS {
        state.life = ASLEEP;
        state.linear = vec3f();
        state.angular = vec3f();
        bodies[slot].moves = array<Move, 2>();
    }
    bodies[slot].state = state;
    write_results(slot);
}

@compute @workgroup_size(GROUP)
fn finish_bodies(@builtin(global_invocation_id) id: vec3u) {
    if id.x < atomicLoad(&marks[AWAKE_COUNT]) {
        finish_body(lists[id.x]);
    }
}
