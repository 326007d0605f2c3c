// The separating-axis test. Boxes have short cuts, and hulls test only the edges that are near each other.

struct FaceAxis {
    separation: f32,
    face: u32,
}

struct EdgeAxis {
    separation: f32,
    // The normal points from the first collider to the second.
    normal: vec3f,
    ends: array<vec3f, 4>,
}

const MOST_NEAR_EDGES = 16u;

// Returns the face of `a` that `b` is farthest out from.
fn best_face(a: Collider, b: Collider) -> FaceAxis {
    if a.shape == BOX && b.shape == BOX {
        let local = (b.position - a.position) * a.axes;
        let apart = abs(local) - a.half - absolute(transpose(a.axes) * b.axes) * b.half;
        return FaceAxis(largest(apart), box_face(local, apart));
    }
    var best = FaceAxis(-3e38, 0u);
    let count = counts_of(a).y;
    for (var face = 0u; face < count; face++) {
        let plane = plane_of(a, face);
        // No vertex is farther out than the centre, so most faces need no more.
        if dot(plane.xyz, b.position) - plane.w > best.separation {
            let separation = -extent(b, -plane.xyz) - plane.w;
            if separation > best.separation {
                best = FaceAxis(separation, face);
            }
        }
    }
    return best;
}

// Returns the ends of the edge along an axis of a box that is farthest in a direction.
fn box_edge(own: Collider, axis: vec3f, direction: vec3f) -> array<vec3f, 2> {
    let corner = select(-own.half, own.half, direction * own.axes > vec3f());
    let middle = own.position + own.axes * (corner * (1.0 - axis));
    let along = own.axes * (axis * own.half);
    return array(middle - along, middle + along);
}

fn best_box_edges(a: Collider, b: Collider) -> EdgeAxis {
    var separation = -3e38;
    var normal = vec3f();
    var pair = 0u;
    for (var index = 0u; index < 9u; index++) {
        let across = cross(a.axes * unit(index / 3u), b.axes * unit(index % 3u));
        let sine = length(across);
        let axis = across * (select(-1.0, 1.0, dot(across, b.position) > 0.0) / max(sine, 1e-9));
        let apart = dot(axis, b.position) - dot(abs(axis * a.axes), a.half) - dot(abs(axis * b.axes), b.half);
        if sine > 0.05 && apart > separation {
            separation = apart;
            normal = axis;
            pair = index;
        }
    }
    let of_a = box_edge(a, unit(pair / 3u), normal);
    let of_b = box_edge(b, unit(pair % 3u), -normal);
    return EdgeAxis(separation, normal, array(of_a[0], of_a[1], of_b[0], of_b[1]));
}

fn unit(axis: u32) -> vec3f {
    return vec3f(vec3u(axis) == vec3u(0u, 1u, 2u));
}

// Returns a bit for each vertex that is no more than `reach` out from a plane.
fn vertices_within(own: Collider, plane: vec4f, reach: f32) -> u32 {
    let normal = plane.xyz * own.axes;
    let limit = plane.w + reach - dot(plane.xyz, own.position);
    let count = counts_of(own).x;
    var near = 0u;
    for (var index = 0u; index < count; index++) {
        near |= u32(dot(normal, local_vertex(own, index)) <= limit) << index;
    }
    return near;
}

// Lists the edges that have one of some vertices, a byte each, and returns how many there are.
fn edges_with(own: Collider, vertices: u32, edges: ptr<function, vec4u>) -> u32 {
    let counts = counts_of(own);
    var found = 0u;
    for (var index = 0u; index < counts.z && found < MOST_NEAR_EDGES; index++) {
        let edge = edge_of(own, counts, index);
        if ((vertices >> edge.x | vertices >> edge.y) & 1u) != 0u {
            *edges |= vec4u(vec4u(found / 4u) == vec4u(0u, 1u, 2u, 3u)) * (index << (8u * (found & 3u)));
            found++;
        }
    }
    return found;
}

fn listed_edge(own: Collider, edges: vec4u, place: u32) -> vec4u {
    return edge_of(own, counts_of(own), extractBits(edges[place / 4u], 8u * (place & 3u), 8u));
}

// `planes` are the best faces of the two. An edge that stays out from the other's by more than `reach` cannot touch.
fn best_hull_edges(a: Collider, b: Collider, planes: array<vec4f, 2>, reach: f32) -> EdgeAxis {
    var of_a = vec4u();
    var of_b = vec4u();
    let count_a = edges_with(a, vertices_within(a, planes[1], reach), &of_a);
    let count_b = edges_with(b, vertices_within(b, planes[0], reach), &of_b);
    let faces_of_b = face_word(b, 0u);
    var best = EdgeAxis(-3e38, vec3f(), array<vec3f, 4>());
    for (var i = 0u; i < count_a; i++) {
        let first = listed_edge(a, of_a, i);
        // The normals on the two sides of the first edge, along the second collider's axes.
        let p = plane_of(a, first.z).xyz * b.axes;
        let q = plane_of(a, first.w).xyz * b.axes;
        let first_arc = cross(q, p);
        var j = 0u;
        while j < count_b {
            // Two edges give a face of the Minkowski difference only if their arcs on the Gauss map cross.
            var second = vec4u();
            var crosses = false;
            while j < count_b && !crosses {
                second = listed_edge(b, of_b, j);
                j++;
                let r = -bitcast<vec3f>(tables[faces_of_b + 2u * second.z].xyz);
                let s = -bitcast<vec3f>(tables[faces_of_b + 2u * second.w].xyz);
                let second_arc = cross(s, r);
                let sides = vec4f(dot(r, first_arc), dot(s, first_arc), dot(p, second_arc), dot(q, second_arc));
                crosses = sides.x * sides.y < 0.0 && sides.z * sides.w < 0.0 && sides.x * sides.w > 0.0;
            }
            let ends = array(vertex_of(a, first.x), vertex_of(a, first.y), vertex_of(b, second.x), vertex_of(b, second.y));
            let across = cross(normalize(ends[1] - ends[0]), normalize(ends[3] - ends[2]));
            let sine = length(across);
            let normal = across * (select(-1.0, 1.0, dot(across, b.axes * (p + q)) > 0.0) / max(sine, 1e-9));
            let separation = dot(normal, ends[2] - ends[0]);
            if crosses && sine > 0.05 && separation > best.separation {
                best = EdgeAxis(separation, normal, ends);
            }
        }
    }
    // Rounding can make the arcs of a nearly flat edge seem to cross, which must not pass for a gap.
    best.separation = min(best.separation, -extent(b, -best.normal) - extent(a, best.normal));
    return best;
}

// Returns the point of the first edge that is nearest to the second's line.
fn nearest_on_first(ends: array<vec3f, 4>) -> vec3f {
    let first = ends[1] - ends[0];
    let second = normalize(ends[3] - ends[2]);
    let aside = first - second * dot(first, second);
    return ends[0] + first * saturate(dot(ends[2] - ends[0], aside) / max(dot(aside, aside), 1e-12));
}
