// Augmented Vertex Block Descent (Giles, Diaz and Yuksel, 2025). Each iteration moves every body to where its own
// energy is least, with the others held, and then updates each contact's force and stiffness.
//
// The unknowns are the step's moves and not poses, and contacts are linear in them.

// A contact's stiffness starts at this many times m/dt², and grows to no more than that many.
const LEAST_STIFFNESS = 1.0;
const MOST_STIFFNESS = 1000.0;
// It grows by m/dt² for each this many metres by which the contact is violated.
const RAMP_METRES = 0.001;
// A contact that is this near, in metres, stiffens the solve as if it were closed.
const NEARLY_TOUCHING = 0.002;
// Each pivot is raised by this share of the largest, which single precision would otherwise lose it beside.
const PIVOT_FLOOR = 1e-5;

// Where a body would go if nothing touched it.
fn free_move(slot: u32) -> Move {
    let state = bodies[slot].state;
    return Move((state.linear + step.gravity * step.secs) * step.secs, state.angular * step.secs);
}

// A body that is borne starts without gravity's pull, or each step would begin with the whole pile sunk.
fn first_guess(slot: u32) -> Move {
    var guess = free_move(slot);
    if bodies[slot].state.is_borne != 0u && atomicLoad(&marks[first_link_mark(slot)]) != 0u {
        guess.shift -= step.gravity * (step.secs * step.secs);
    }
    return guess;
}

// Returns m/dt² for a pair. A light body must be as firm on its far side as the heavy one that presses it.
fn unit_stiffness(slot: u32, other: u32) -> f32 {
    var mass = 0.0;
    if bodies[slot].state.life == AWAKE {
        mass = bodies[slot].heaviest;
    }
    if is_awake_body(other) {
        mass = select(bodies[other].heaviest, min(mass, bodies[other].heaviest), mass > 0.0);
    }
    return mass / (step.secs * step.secs);
}

struct Response {
    // The force on the owner.
    force: vec3f,
    // Its rates of change along the normal and across it.
    along: f32,
    across: f32,
    // How far the contact is from being met, where it holds.
    violation: f32,
}

struct Contact {
    normal: vec3f,
    friction: f32,
    most_force: f32,
    offset: vec3f,
    drift: vec3f,
    unit: f32,
}

fn contact_of(pair: u32) -> Contact {
    let unit = unit_stiffness(pair / PAIRS, pairs[pair].other);
    return Contact(pairs[pair].normal, pairs[pair].friction, pairs[pair].most_force, pairs[pair].offset, pairs[pair].drift, unit);
}

// From the other body's centre to its surface.
fn other_arm(contact: Contact, point: Point) -> vec3f {
    return point.arm - contact.normal * max(point.gap, 0.0) - contact.offset;
}

fn stiffness_of(contact: Contact, point: Point) -> f32 {
    return clamp(point.stiffness, LEAST_STIFFNESS * contact.unit, MOST_STIFFNESS * contact.unit);
}

fn respond(contact: Contact, point: Point, owner: Move, other: Move) -> Response {
    let stiffness = stiffness_of(contact, point);
    let slip = owner.shift + cross(owner.turn, point.arm) - other.shift - cross(other.turn, other_arm(contact, point));
    let error = slip - contact.drift + contact.normal * point.gap;
    let trial = point.force - error * stiffness;
    let pressing = dot(trial, contact.normal);
    let normal_force = clamp(pressing, 0.0, contact.most_force);
    let sideways = trial - contact.normal * pressing;
    let grip = min(1.0, contact.friction * normal_force / max(length(sideways), 1e-20));
    // An open contact still stiffens the solve, the more the nearer it is, or bodies would overshoot it back and forth.
    let slack = max(-pressing / stiffness, NEARLY_TOUCHING);
    let along = stiffness * NEARLY_TOUCHING / slack * min(1.0, contact.most_force / max(pressing, 1e-20));
    let holds = pressing > 0.0 && pressing < contact.most_force;
    let violation = select(abs(dot(error, contact.normal)), length(error), grip == 1.0);
    return Response(contact.normal * normal_force + sideways * grip, along, stiffness * grip, select(0.0, violation, holds));
}

fn outer(a: vec3f, b: vec3f) -> mat3x3f {
    return mat3x3f(a * b.x, a * b.y, a * b.z);
}

fn diagonal(values: vec3f) -> mat3x3f {
    return mat3x3f(vec3f(values.x, 0.0, 0.0), vec3f(0.0, values.y, 0.0), vec3f(0.0, 0.0, values.z));
}

// The matrix that takes a vector to the cross product of `v` and it.
fn skew(v: vec3f) -> mat3x3f {
    return mat3x3f(vec3f(0.0, v.z, -v.y), vec3f(-v.z, 0.0, v.x), vec3f(v.y, -v.x, 0.0));
}

fn trace(matrix: mat3x3f) -> f32 {
    return matrix[0].x + matrix[1].y + matrix[2].z;
}

// Returns the inverse of a symmetric matrix's Cholesky factor, with no pivot under `least`.
fn inverse_factor(matrix: mat3x3f, least: f32) -> mat3x3f {
    let a = inverseSqrt(max(matrix[0].x, least));
    let yx = matrix[0].y * a;
    let zx = matrix[0].z * a;
    let b = inverseSqrt(max(matrix[1].y - yx * yx, least));
    let zy = (matrix[1].z - zx * yx) * b;
    let c = inverseSqrt(max(matrix[2].z - zx * zx - zy * zy, least));
    return mat3x3f(vec3f(a, -yx * a * b, (yx * zy * b - zx) * a * c), vec3f(0.0, b, -zy * b * c), vec3f(0.0, 0.0, c));
}

fn solve_body(slot: u32) {
    let own = bodies[slot].moves[round.parity];
    let free = free_move(slot);
    let axes = axes_of(bodies[slot].state.rotation);
    // All is divided by m/dt².
    let scale = step.secs * step.secs / bodies[slot].form.mass;
    var linear = diagonal(vec3f(1.0));
    var mixed = mat3x3f();
    // A fast body is made harder to turn. A landing would otherwise give it more than the top spin, and it would go on
    // through the floor with the speed that the spin was to make up for.
    let radius = bodies[slot].form.radius;
    let ballast = radius * max(length(free.shift) / (step.secs * TOP_SPIN) - radius, 0.0);
    var angular = axes * diagonal(bodies[slot].form.inertia + ballast) * transpose(axes);
    var force = free.shift - own.shift;
    var torque = angular * (free.turn - own.turn);
    var is_borne = false;
    for (var link = atomicLoad(&marks[first_link_mark(slot)]); link != 0u; link = next_link(link)) {
        let pair = (link - 1u) / 2u;
        let is_owner = ((link - 1u) & 1u) == 0u;
        let neighbour = far_end(link);
        var far = Move();
        var firmness = scale;
        if neighbour < OBSTACLE {
            far = bodies[neighbour].moves[round.parity ^ u32(bodies[neighbour].colours[0] < round.colour)];
            // Two of one colour move at once, so each goes half of the way.
            firmness *= select(1.0, 2.0, bodies[neighbour].colours[0] == round.colour && is_awake_body(neighbour));
        }
        let owner = Move(select(far.shift, own.shift, is_owner), select(far.turn, own.turn, is_owner));
        let other = Move(select(own.shift, far.shift, is_owner), select(own.turn, far.turn, is_owner));
        let contact = contact_of(pair);
        let count = pairs[pair].count;
        for (var index = 0u; index < count; index++) {
            let point = pairs[pair].points[index];
            let response = respond(contact, point, owner, other);
            let arm = select(other_arm(contact, point), point.arm, is_owner);
            let push = response.force * select(-scale, scale, is_owner);
            force += push;
            torque += cross(arm, push);
            is_borne |= any(push != vec3f());
            let across = response.across * firmness;
            let extra = response.along * firmness - across;
            let lever = cross(arm, contact.normal);
            linear += diagonal(vec3f(across)) + outer(contact.normal * extra, contact.normal);
            mixed += outer(contact.normal * extra, lever) - skew(arm * across);
            angular += diagonal(vec3f(dot(arm, arm) * across)) - outer(arm * across, arm) + outer(lever * extra, lever);
        }
    }

    // The 6 x 6 system is solved by its Schur complement.
    let first = inverse_factor(linear, trace(linear) * PIVOT_FLOOR);
    let coupling = first * mixed;
    let second = inverse_factor(angular - transpose(coupling) * coupling, trace(angular) * PIVOT_FLOOR);
    let reduced = first * force;
    let turn = (second * (torque - reduced * coupling)) * second;
    let shift = (reduced - coupling * turn) * first;
    bodies[slot].moves[round.parity ^ 1u] = Move(own.shift + shift, own.turn + turn);
    bodies[slot].state.is_borne = u32(is_borne);
}

@compute @workgroup_size(GROUP)
fn solve_bodies(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = atomicLoad(&marks[COLOUR_COUNTS + round.colour]);
    for (var index = id.x; index < count; index += groups.x * GROUP) {
        solve_body(lists[colour_list(round.colour) + index]);
    }
}

fn update_forces(pair: u32) {
    let owner = bodies[pair / PAIRS].moves[round.parity ^ 1u];
    var other = Move();
    if pairs[pair].other < OBSTACLE {
        other = bodies[pairs[pair].other].moves[round.parity ^ 1u];
    }
    let contact = contact_of(pair);
    let count = pairs[pair].count;
    for (var index = 0u; index < count; index++) {
        let point = pairs[pair].points[index];
        let response = respond(contact, point, owner, other);
        pairs[pair].points[index].force = response.force;
        pairs[pair].points[index].stiffness = stiffness_of(contact, point) + contact.unit * response.violation / RAMP_METRES;
    }
}

@compute @workgroup_size(GROUP)
fn solve_contacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = atomicLoad(&marks[PAIR_COUNT]);
    for (var index = id.x; index < count; index += groups.x * GROUP) {
        update_forces(lists[pair_list() + index]);
    }
}
