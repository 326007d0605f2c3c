// A body or an obstacle at the start of the step, and its hull. `convex.rs` says how a hull is laid out.

struct Collider {
    // From the centre of the pair's owner, which keeps the precision far from the origin.
    position: vec3f,
    axes: mat3x3f,
    half: vec3f,
    shape: u32,
    linear: vec3f,
    angular: vec3f,
    friction: f32,
}

// Returns a body, or an obstacle if the number has that bit.
fn collider_of(number: u32, origin: vec3f) -> Collider {
    if number >= OBSTACLE {
        let own = obstacles[number - OBSTACLE];
        return Collider(own.position - origin, axes_of(own.rotation), own.half, own.shape, own.linear, own.angular, own.friction);
    }
    let state = bodies[number].state;
    let form = bodies[number].form;
    return Collider(state.position - origin, axes_of(state.rotation), form.half, form.shape, state.linear, state.angular, form.friction);
}

// Returns the velocity of `b` against `a`, which is at the origin, and there.
fn relative_velocity(a: Collider, b: Collider) -> vec3f {
    return b.linear - cross(b.angular, b.position) - a.linear;
}

// Returns how near two must be to meet in this step, but for their closing speed.
fn reach_of(a: Collider, b: Collider) -> f32 {
    let radius = length(a.half);
    // Of two that fall together, either may be stopped by a third.
    let shared_travel = min(0.5 * length(a.linear) * step.secs, radius);
    return MARGIN + shared_travel + length(a.angular - b.angular) * radius * step.secs;
}

// Returns a lower bound on how far apart two will stay in this step, beyond their reach, from their boxes' faces.
fn clearance(a: Collider, b: Collider) -> f32 {
    let overlap = absolute(transpose(a.axes) * b.axes);
    let end = b.position + relative_velocity(a, b) * step.secs;
    let start_in_a = b.position * a.axes;
    let start_in_b = b.position * b.axes;
    let in_a = min(abs(start_in_a), sign(start_in_a) * (end * a.axes)) - a.half - overlap * b.half;
    let in_b = min(abs(start_in_b), sign(start_in_b) * (end * b.axes)) - b.half - a.half * overlap;
    return max(largest(in_a), largest(in_b)) - reach_of(a, b);
}

// The counts of a hull's vertices, faces and edges.
fn counts_of(own: Collider) -> vec3u {
    return tables[own.shape].xyz;
}

fn is_triangle(own: Collider) -> bool {
    return counts_of(own).y == 1u;
}

fn local_vertex(own: Collider, index: u32) -> vec3f {
    return bitcast<vec3f>(tables[own.shape + 1u + index].xyz) * select(vec3f(1.0), own.half, own.shape == BOX);
}

fn vertex_of(own: Collider, index: u32) -> vec3f {
    return own.position + own.axes * local_vertex(own, index);
}

fn face_word(own: Collider, face: u32) -> u32 {
    return own.shape + 1u + counts_of(own).x + 2u * face;
}

// Returns a face's normal, and its distance from the origin along that.
fn plane_of(own: Collider, face: u32) -> vec4f {
    let local = bitcast<vec4f>(tables[face_word(own, face)]);
    let normal = own.axes * local.xyz;
    let offset = select(local.w, dot(abs(local.xyz), own.half), own.shape == BOX);
    return vec4f(normal, offset + dot(normal, own.position));
}

// Returns a face's corners, a byte each, and then how many there are.
fn ring_of(own: Collider, face: u32) -> vec3u {
    return tables[face_word(own, face) + 1u].xyz;
}

fn corner_of(own: Collider, ring: vec3u, place: u32) -> vec3f {
    return vertex_of(own, extractBits(select(ring.x, ring.y, place >= 4u), 8u * (place & 3u), 8u));
}

// Returns the indices of an edge's two vertices, and those of its two faces.
fn edge_of(own: Collider, counts: vec3u, edge: u32) -> vec4u {
    let word = tables[own.shape + 1u + counts.x + 2u * counts.y + edge / 4u][edge & 3u];
    return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
}

// Returns how far a collider reaches along a direction.
fn extent(own: Collider, direction: vec3f) -> f32 {
    let local = direction * own.axes;
    var most = dot(abs(local), own.half);
    if own.shape != BOX {
        most = -3e38;
        let count = counts_of(own).x;
        for (var index = 0u; index < count; index++) {
            most = max(most, dot(local, bitcast<vec3f>(tables[own.shape + 1u + index].xyz)));
        }
    }
    return most + dot(direction, own.position);
}

fn box_face(local: vec3f, weights: vec3f) -> u32 {
    let axis = select(select(2u, 1u, weights.y >= weights.z), 0u, weights.x >= max(weights.y, weights.z));
    return 2u * axis + u32(local[axis] < 0.0);
}

// Returns the face whose normal is nearest to a direction, of those that have the vertex which is farthest that way.
fn face_toward(own: Collider, direction: vec3f) -> u32 {
    let local = direction * own.axes;
    var best = box_face(local, abs(local));
    if own.shape != BOX {
        let counts = counts_of(own);
        var tip = 0u;
        var most = -3e38;
        for (var index = 0u; index < counts.x; index++) {
            let along = dot(local, bitcast<vec3f>(tables[own.shape + 1u + index].xyz));
            tip = select(tip, index, along > most);
            most = max(most, along);
        }
        most = -3e38;
        let count = counts.y;
        let first = face_word(own, 0u);
        for (var face = 0u; face < count; face++) {
            let has_tip = tables[first + 2u * face + 1u].w >> tip & 1u;
            let along = dot(local, bitcast<vec3f>(tables[first + 2u * face].xyz)) + 2.0 * f32(has_tip);
            best = select(best, face, along > most);
            most = max(most, along);
        }
    }
    return best;
}
