// The broad phase. Bodies are in a hashed grid with a level for each size, and obstacles are in trees.

// The leaf of a place that an obstacle has left.
const VACATED = 0xfffffffeu;
// No search looks at more bodies of one cell.
const MOST_IN_A_CELL = 256u;

fn predicted(slot: u32) -> vec3f {
    return bodies[slot].state.position + bodies[slot].state.linear * step.secs;
}

fn cell_size(level: u32) -> f32 {
    return FINEST_CELL * f32(1u << level);
}

fn cell_of(position: vec3f, level: u32) -> vec3i {
    return vec3i(floor(position / cell_size(level)));
}

// Each cell has one list of awake bodies and one of sleepers, since a sleeper need not look at its like.
fn cell_mark(cell: vec3i, level: u32, life: u32) -> u32 {
    let key = bitcast<vec3u>(cell);
    let row = scramble(key.y * 0x9e3779b1u + key.z * 0x85ebca77u + level);
    return COUNTERS + step.slots + 2u * ((row + key.x) & step.grid_mask) + life - AWAKE;
}

// Goes on through the trees, which are stored in preorder, and returns the next leaf that meets a box.
fn next_leaf(node: ptr<function, u32>, low: vec3f, high: vec3f) -> u32 {
    var leaf = NONE;
    while *node < step.nodes && leaf == NONE {
        let first = tables[2u * *node];
        let second = tables[2u * *node + 1u];
        let meets = all(bitcast<vec3f>(first.xyz) <= high) && all(bitcast<vec3f>(second.xyz) >= low);
        *node += select(first.w, 1u, meets);
        leaf = select(NONE, second.w, meets);
    }
    return leaf;
}

fn owns(slot: u32, other: u32) -> bool {
    let own = bodies[slot].form.radius;
    let others = bodies[other].form.radius;
    return own < others || (own == others && slot < other);
}

// The nearest things that have been found so far. Which these are does not depend on the order of the search.
var<private> chosen: array<u32, PAIRS>;
var<private> scores: array<f32, PAIRS>;
var<private> chosen_count: u32;

fn place_among_chosen(other: u32) -> u32 {
    var found = NONE;
    for (var place = 0u; place < chosen_count; place++) {
        found = select(found, place, chosen[place] == other);
    }
    return found;
}

fn choose(other: u32, score: f32) {
    if place_among_chosen(other) != NONE {
        return;
    }
    var place = chosen_count;
    if place == PAIRS {
        var worst = score;
        var worst_other = other;
        for (var rival = 0u; rival < PAIRS; rival++) {
            if scores[rival] > worst || (scores[rival] == worst && chosen[rival] > worst_other) {
                worst = scores[rival];
                worst_other = chosen[rival];
                place = rival;
            }
        }
    } else {
        chosen_count++;
    }
    if place < PAIRS {
        chosen[place] = other;
        scores[place] = score;
    }
}

fn consider(own: Collider, origin: vec3f, other: u32) {
    let collider = collider_of(other, origin);
    let apart = clearance(own, collider);
    if apart < 0.0 {
        // Obstacles come first, or a crowd could push a body through a wall. Among neighbours in a lattice, which are
        // all as near, those that share a face do.
        choose(other, apart + select(0.3 * length(collider.position), -length(own.half), other >= OBSTACLE));
    }
}

fn search_grid(slot: u32, own: Collider, origin: vec3f, last_life: u32) {
    let centre = predicted(slot);
    let radius = bodies[slot].form.radius + MARGIN;
    let least_level = bodies[slot].form.level;
    var levels = step.levels >> least_level << least_level;
    while levels != 0u {
        let level = firstTrailingBit(levels);
        levels &= levels - 1u;
        let reach = radius + cell_size(level) / 2.0;
        let low = cell_of(centre - reach, level);
        let size = vec3u(cell_of(centre + reach, level) - low + 1);
        let lists_to_read = size.x * size.y * size.z * last_life;
        // One flat loop keeps the threads of a group together, although their cells hold different numbers.
        var list = 0u;
        var next = 0u;
        var seen = 0u;
        var cell = low;
        while list < lists_to_read || next != 0u {
            var found = NONE;
            while found == NONE && (list < lists_to_read || next != 0u) {
                if next == 0u {
                    let index = list / last_life;
                    cell = low + vec3i(vec3u(index % size.x, index / size.x % size.y, index / (size.x * size.y)));
                    next = atomicLoad(&marks[cell_mark(cell, level, AWAKE + list % last_life)]);
                    seen = 0u;
                    list++;
                } else {
                    let other = next - 1u;
                    seen++;
                    next = select(bodies[other].next_in_cell, 0u, seen == MOST_IN_A_CELL);
                    if distance(predicted(other), centre) < radius + bodies[other].form.radius && owns(slot, other) {
                        found = other;
                    }
                }
            }
            if found != NONE {
                consider(own, origin, found);
            }
        }
    }
}

@compute @workgroup_size(GROUP)
fn find_pairs(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot >= step.slots || bodies[slot].state.life == FREE {
        return;
    }
    let is_awake = bodies[slot].state.life == AWAKE;
    let origin = bodies[slot].state.position;
    let own = collider_of(slot, origin);
    let first = slot * PAIRS;
    search_grid(slot, own, origin, select(AWAKE, ASLEEP, is_awake));
    var node = select(step.nodes, 0u, is_awake);
    let half = absolute(own.axes) * own.half + MARGIN + length(own.angular) * length(own.half) * step.secs;
    let end = origin + (own.linear + step.gravity * step.secs) * step.secs;
    loop {
        let leaf = next_leaf(&node, min(origin, end) - half, max(origin, end) + half);
        if leaf == NONE {
            break;
        }
        if leaf != VACATED {
            consider(own, origin, leaf | OBSTACLE);
        }
    }

    // A pair that touches is kept although it parts, so that it can wake a sleeper. One that sleeps keeps its forces.
    var kept = 0u;
    var free = 0u;
    for (var place = 0u; place < PAIRS; place++) {
        let other = pairs[first + place].other;
        let found = place_among_chosen(other);
        let touches = other != NONE && pairs[first + place].count > 0u;
        let is_dormant = !is_awake && !is_awake_body(other);
        let is_body = other < OBSTACLE && bodies[other].state.life != FREE && owns(slot, other);
        if found != NONE {
            kept |= 1u << found;
        } else if !(touches && (is_dormant || (is_body && chosen_count + place - countOneBits(free) - countOneBits(kept) < PAIRS))) {
            free |= 1u << place;
            pairs[first + place].other = NONE;
        }
    }
    for (var index = 0u; index < chosen_count && free != 0u; index++) {
        // The best of those that are new takes the first free place, whatever order they were found in.
        var best = NONE;
        for (var rival = 0u; rival < chosen_count; rival++) {
            let is_better = best == NONE || scores[rival] < scores[best] || (scores[rival] == scores[best] && chosen[rival] < chosen[best]);
            best = select(best, rival, (kept >> rival & 1u) == 0u && is_better);
        }
        if best == NONE {
            break;
        }
        kept |= 1u << best;
        let pair = first + firstTrailingBit(free);
        free &= free - 1u;
        pairs[pair].other = chosen[best];
        pairs[pair].count = 0u;
        pairs[pair].normal = vec3f();
    }
    for (var pair = first; pair < first + PAIRS; pair++) {
        let other = pairs[pair].other;
        if other != NONE && (is_awake || is_awake_body(other)) {
            lists[pair_list() + atomicAdd(&marks[PAIR_COUNT], 1u)] = pair;
        }
    }
}
