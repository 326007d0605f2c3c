// The narrow phase: up to four points for each pair, with the forces that they had in the last step.

// A face is preferred to another, and to a pair of edges, unless that is this many metres better. Else they flicker.
const FACE_PREFERENCE = 0.0005;
const EDGE_HANDICAP = 0.002;
// An overlap of this many metres is left alone. A deeper one is undone at this rate for each second, up to this speed.
const SLOP = 0.001;
const RECOVERY_RATE = 6.0;
const TOP_RECOVERY_SPEED = 0.4;
// A point goes on from an old one that is within this share of the owner's radius.
const SAME_POINT = 0.25;
// These shares of a force and of a stiffness are kept from step to step.
const KEPT_FORCE = 0.99;
const KEPT_STIFFNESS = 0.95;
// A force that is out of date moves a body by this many metres at most. Forces wind up in a jam, and would burst it.
const MOST_STALE_METRES = 0.01;
// What yields presses on a point with no more than this many m/s² for each kilogram of the body. The body cannot push
// back, so a slab that lands on it would otherwise drive it into the ground.
const YIELDING_ACCELERATION = 400.0;
// A body that is faster than this, in m/s, wakes every sleeper that it touches, and not only those that lie on it.
const WAKING_SPEED = 0.5;
// One that drops at this speed, in m/s, wakes those at once. It would be out of their reach before it had stirred.
const DROPPING_SPEED = 0.12;

// Each is a point on the incident face, and its height over the reference face.
var<private> candidates: array<vec4f, 16>;
var<private> candidate_count: u32;

fn add_candidate(point: vec3f, height: f32, reach: f32) {
    if height <= reach && candidate_count < 16u {
        candidates[candidate_count] = vec4f(point, height);
        candidate_count++;
    }
}

// Finds where a face of `incident` lies over a face of `reference`, whose plane is given. `winding` is -1 if the face
// is seen from behind.
fn clip(reference: Collider, face: u32, plane: vec4f, winding: f32, incident: Collider, reach: f32) {
    let ring = ring_of(reference, face);
    var corners: array<vec3f, 8>;
    for (var place = 0u; place < ring.z; place++) {
        corners[place] = corner_of(reference, ring, place);
    }
    let facing = face_toward(incident, -plane.xyz);
    let other_ring = ring_of(incident, facing);
    let other_plane = plane_of(incident, facing);
    // A bit for each of the reference's corners that is within the incident face.
    var covered = (1u << ring.z) - 1u;
    var start = corner_of(incident, other_ring, other_ring.z - 1u);
    for (var edge = 0u; edge < other_ring.z; edge++) {
        let end = corner_of(incident, other_ring, edge);
        let outward = cross(plane.xyz, end - start);
        var enters = 0.0;
        var leaves = 1.0;
        var corner = corners[ring.z - 1u];
        for (var side = 0u; side < ring.z; side++) {
            let next = corners[side];
            let normal = cross(next - corner, plane.xyz) * winding;
            let before = dot(normal, start - corner);
            let after = dot(normal, end - corner);
            let crossing = before / select(before - after, 1.0, before == after);
            enters = max(enters, select(0.0, select(crossing, 2.0, after > 0.0), before > 0.0));
            leaves = min(leaves, select(1.0, crossing, after > 0.0 && before <= 0.0));
            covered &= ~(u32(dot(outward, next - start) > 0.0) << side);
            corner = next;
        }
        if enters <= leaves {
            let first = mix(start, end, enters);
            let last = mix(start, end, leaves);
            add_candidate(first, dot(plane.xyz, first) - plane.w, reach);
            add_candidate(last, dot(plane.xyz, last) - plane.w, select(-3e38, reach, leaves < 1.0));
        }
        start = end;
    }
    while covered != 0u {
        let corner = corners[firstTrailingBit(covered)];
        covered &= covered - 1u;
        let height = (other_plane.w - dot(other_plane.xyz, corner)) / min(dot(other_plane.xyz, plane.xyz), -1e-3);
        add_candidate(corner + plane.xyz * height, height, reach);
    }
}

// Leaves the deepest candidate, the farthest from that, and the farthest on each side of the line between them.
fn keep_four(normal: vec3f) {
    if candidate_count <= 4u {
        return;
    }
    var deepest = candidates[0];
    for (var index = 1u; index < candidate_count; index++) {
        deepest = select(deepest, candidates[index], candidates[index].w < deepest.w - FACE_PREFERENCE);
    }
    var farthest = deepest;
    for (var index = 0u; index < candidate_count; index++) {
        let own = candidates[index];
        farthest = select(farthest, own, distance(own.xyz, deepest.xyz) > distance(farthest.xyz, deepest.xyz) * 1.02);
    }
    let aside = cross(normal, farthest.xyz - deepest.xyz);
    var left = deepest;
    var right = deepest;
    for (var index = 0u; index < candidate_count; index++) {
        let own = candidates[index];
        left = select(left, own, dot(own.xyz - left.xyz, aside) > 1e-7);
        right = select(right, own, dot(own.xyz - right.xyz, aside) < -1e-7);
    }
    candidates[0] = deepest;
    candidates[1] = farthest;
    candidates[2] = left;
    candidate_count = 2u + u32(any(left != deepest));
    candidates[candidate_count] = right;
    candidate_count += u32(any(right != deepest));
}

fn reach_along(a: Collider, b: Collider, normal: vec3f) -> f32 {
    return reach_of(a, b) + max(0.0, dot(relative_velocity(a, b), normal)) * step.secs;
}

struct Manifold {
    // The normal points at the first collider.
    normal: vec3f,
    // Whether the candidates are on the second.
    is_on_second: bool,
}

// Fills the candidates. `last_normal` is the pair's last one, which often still separates it.
fn find_manifold(a: Collider, b: Collider, last_normal: vec3f) -> Manifold {
    candidate_count = 0u;
    var reference = b;
    var incident = a;
    var face = 0u;
    var plane = plane_of(b, 0u);
    var winding = 1.0;
    var manifold = Manifold(last_normal, false);
    if is_triangle(b) {
        // A triangle pushes only along its normal, so that nothing catches on the seams of a surface.
        let is_one_sided = tables[b.shape].w != 0u;
        winding = select(1.0, -1.0, plane.w > 0.0 && !is_one_sided);
        plane *= winding;
        manifold.normal = plane.xyz;
    } else {
        let are_boxes = a.shape == BOX && b.shape == BOX;
        if !are_boxes && -extent(a, -last_normal) - extent(b, last_normal) > reach_along(a, b, last_normal) {
            return manifold;
        }
        let of_a = best_face(a, b);
        let of_b = best_face(b, a);
        let planes = array(plane_of(a, of_a.face), plane_of(b, of_b.face));
        let separation = max(of_a.separation, of_b.separation);
        face = of_b.face;
        plane = planes[1];
        manifold.normal = plane.xyz;
        if of_a.separation > of_b.separation + FACE_PREFERENCE {
            reference = a;
            incident = b;
            face = of_a.face;
            plane = planes[0];
            manifold = Manifold(-plane.xyz, true);
        }
        let reach = reach_along(a, b, manifold.normal);
        if separation > reach {
            return manifold;
        }
        var edges: EdgeAxis;
        if are_boxes {
            edges = best_box_edges(a, b);
        } else {
            edges = best_hull_edges(a, b, planes, max(separation, 0.0) + MARGIN);
        }
        if edges.separation > separation + EDGE_HANDICAP + 0.05 * abs(separation) {
            add_candidate(nearest_on_first(edges.ends), edges.separation, reach_along(a, b, -edges.normal));
            return Manifold(-edges.normal, false);
        }
    }
    clip(reference, face, plane, winding, incident, reach_along(a, b, manifold.normal));
    keep_four(plane.xyz);
    return manifold;
}

// Wakes a sleeper that an awake body has stirred against. The normal points at the sleeper.
fn disturb(sleeper: u32, mover: u32, normal: vec3f) {
    let is_under = dot(normal, step.gravity) < -0.2 * length(step.gravity);
    let linear = bodies[mover].state.linear;
    let stirs = bodies[mover].has_stirred != 0u && (is_under || length(linear) > WAKING_SPEED);
    let drops = is_under && dot(linear, normal) < -DROPPING_SPEED;
    if bodies[sleeper].state.life == ASLEEP && (stirs || drops) {
        bodies[sleeper].must_wake = 1u;
    }
}

fn update_pair(pair: u32) {
    let slot = pair / PAIRS;
    let other = pairs[pair].other;
    let origin = bodies[slot].state.position;
    let a = collider_of(slot, origin);
    let b = collider_of(other, origin);
    let old_count = pairs[pair].count;
    let old_normal = pairs[pair].normal;
    let manifold = find_manifold(a, b, old_normal);
    let normal = manifold.normal;
    pairs[pair].normal = normal;
    pairs[pair].count = candidate_count;
    if candidate_count + old_count == 0u {
        return;
    }

    let is_body = other < OBSTACLE;
    let old = pairs[pair].points;
    let old_arms = mat4x3f(old[0].arm, old[1].arm, old[2].arm, old[3].arm);
    let old_forces = mat4x3f(old[0].force, old[1].force, old[2].force, old[3].force);
    let old_stiffnesses = vec4f(old[0].stiffness, old[1].stiffness, old[2].stiffness, old[3].stiffness);
    var is_unclaimed = vec4u(0u, 1u, 2u, 3u) < vec4u(select(0u, old_count, dot(normal, old_normal) > 0.9));
    let old_gaps = vec4f(old[0].gap, old[1].gap, old[2].gap, old[3].gap);
    var touches = any((vec4u(0u, 1u, 2u, 3u) < vec4u(old_count)) & (old_gaps < vec4f(MARGIN / 2.0)));
    for (var index = 0u; index < candidate_count; index++) {
        let candidate = candidates[index];
        let arm = candidate.xyz + normal * select(0.0, candidate.w, manifold.is_on_second);
        let distances = vec4f(distance(arm, old_arms[0]), distance(arm, old_arms[1]), distance(arm, old_arms[2]), distance(arm, old_arms[3]));
        let open = select(vec4f(3e38), distances + vec4f(0.0, 1e-6, 2e-6, 3e-6), is_unclaimed);
        let nearest = min(min(open.x, open.y), min(open.z, open.w));
        let is_match = (open == vec4f(nearest)) & vec4<bool>(nearest < SAME_POINT * length(a.half));
        is_unclaimed &= !is_match;
        let recovery = min(max(-candidate.w - SLOP, 0.0) * RECOVERY_RATE, TOP_RECOVERY_SPEED) * step.secs;
        let approach = select(dot(b.linear + cross(b.angular, arm - b.position), normal) * step.secs, 0.0, is_body);
        let gap = max(candidate.w, 0.0) - recovery - approach;
        let force = select(vec3f(), old_forces * vec4f(is_match) * KEPT_FORCE, any(is_match));
        let stiffness = select(0.0, dot(old_stiffnesses, vec4f(is_match)) * KEPT_STIFFNESS, any(is_match));
        pairs[pair].points[index] = Point(arm, gap, limited(force, stiffness * MOST_STALE_METRES), stiffness);
        touches |= candidate.w < MARGIN / 2.0;
    }
    if is_body && touches {
        disturb(slot, other, normal);
        disturb(other, slot, -normal);
    }
    if candidate_count == 0u {
        return;
    }
    let slide = b.linear + cross(b.angular, candidates[0].xyz - b.position);
    pairs[pair].drift = select((slide - normal * dot(slide, normal)) * step.secs, vec3f(), is_body);
    pairs[pair].offset = b.position;
    pairs[pair].friction = (a.friction + b.friction) / 2.0;
    let yields = !is_body && obstacles[other - OBSTACLE].yields != 0u;
    pairs[pair].most_force = select(3e38, bodies[slot].form.mass * YIELDING_ACCELERATION, yields);
    pairs[pair].next[0] = atomicExchange(&marks[first_link_mark(slot)], 2u * pair + 1u);
    if is_body {
        pairs[pair].next[1] = atomicExchange(&marks[first_link_mark(other)], 2u * pair + 2u);
    }
}

@compute @workgroup_size(GROUP)
fn find_contacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = atomicLoad(&marks[PAIR_COUNT]);
    for (var index = id.x; index < count; index += groups.x * GROUP) {
        update_pair(lists[pair_list() + index]);
    }
}
