// Each body's list of touching pairs, and a colour that none of its neighbours has.
//
// A link is one more than twice its pair's index plus the body's side, and zero ends a list.

// A body is solved against no more pairs than this.
const MOST_LINKS = 256u;

fn next_link(link: u32) -> u32 {
    return pairs[(link - 1u) / 2u].next[(link - 1u) & 1u];
}

fn set_next_link(link: u32, next: u32) {
    pairs[(link - 1u) / 2u].next[(link - 1u) & 1u] = next;
}

// Returns the body or the obstacle at the far end of a link.
fn far_end(link: u32) -> u32 {
    let pair = (link - 1u) / 2u;
    return select(pair / PAIRS, pairs[pair].other, ((link - 1u) & 1u) == 0u);
}

// Threads add links in any order, and sums of floats depend on it.
fn sort_links(slot: u32) {
    var unsorted = atomicLoad(&marks[first_link_mark(slot)]);
    var first = 0u;
    var heaviest = bodies[slot].form.mass;
    for (var count = 0u; unsorted != 0u && count < MOST_LINKS; count++) {
        let link = unsorted;
        unsorted = next_link(link);
        var before = 0u;
        var after = first;
        while after != 0u && after < link {
            before = after;
            after = next_link(after);
        }
        set_next_link(link, after);
        if before == 0u {
            first = link;
        } else {
            set_next_link(before, link);
        }
        let other = far_end(link);
        let toward = pairs[(link - 1u) / 2u].normal * select(-1.0, 1.0, ((link - 1u) & 1u) == 0u);
        // What it lies on does not press it, and contacts that are needlessly stiff converge too slowly for friction.
        if is_awake_body(other) && dot(toward, step.gravity) > -0.7 * length(step.gravity) {
            heaviest = max(heaviest, bodies[other].form.mass);
        }
    }
    if unsorted != 0u {
        atomicAdd(&marks[OVERFLOWS], 1u);
    }
    atomicStore(&marks[first_link_mark(slot)], first);
    bodies[slot].heaviest = heaviest;
}

// Returns a body's colour, or a free one if it clashes with a neighbour that goes before it. Colours last from step to
// step, so few clash. Two that still do are solved against each other's last iteration.
fn recolour(slot: u32, side: u32) -> u32 {
    let own = bodies[slot].colours[side];
    var free = (1u << COLOURS) - 1u;
    var clashes = false;
    for (var link = atomicLoad(&marks[first_link_mark(slot)]); link != 0u; link = next_link(link)) {
        let other = far_end(link);
        if is_awake_body(other) {
            let colour = bodies[other].colours[side];
            free &= ~(1u << colour);
            clashes |= colour == own && scramble(other) < scramble(slot);
        }
    }
    let start = scramble(slot + own * step.capacity) % COLOURS;
    let next_free = (start + firstTrailingBit((free | free << COLOURS) >> start)) % COLOURS;
    return select(own, next_free, clashes && free != 0u);
}

@compute @workgroup_size(GROUP)
fn order_links(@builtin(global_invocation_id) id: vec3u) {
    if id.x < atomicLoad(&marks[AWAKE_COUNT]) {
        let slot = lists[id.x];
        sort_links(slot);
        bodies[slot].colours[1] = recolour(slot, 0u);
    }
}

@compute @workgroup_size(GROUP)
fn colour_bodies(@builtin(global_invocation_id) id: vec3u) {
    if id.x < atomicLoad(&marks[AWAKE_COUNT]) {
        let slot = lists[id.x];
        let colour = recolour(slot, 1u);
        bodies[slot].colours[0] = colour;
        let first = first_guess(slot);
        bodies[slot].moves = array(first, first);
        // A body in free flight has nothing to solve.
        if atomicLoad(&marks[first_link_mark(slot)]) != 0u {
            lists[colour_list(colour) + atomicAdd(&marks[COLOUR_COUNTS + colour], 1u)] = slot;
        } else {
            bodies[slot].state.is_borne = 0u;
        }
    }
}
