// What all the passes share. `layout.rs` mirrors the structs that the processor writes or reads.

struct Step {
    gravity: vec3f,
    secs: f32,
    // The slots below this number may be in use.
    slots: u32,
    capacity: u32,
    commands: u32,
    // The nodes of the obstacles' trees. Only those from `first_waking_node` on can wake a sleeper.
    nodes: u32,
    first_waking_node: u32,
    // A bit for each level of the grid that has bodies.
    levels: u32,
    grid_mask: u32,
    top_speed: f32,
}

struct Round {
    colour: u32,
    // Which of each body's two moves the last iteration wrote.
    parity: u32,
}

// What a body is, which no step changes. Its own axes are its principal ones.
struct Form {
    // Half the size of the box around it, and the radius of the ball.
    half: vec3f,
    radius: f32,
    // The moments of inertia for each kilogram.
    inertia: vec3f,
    mass: f32,
    // Its centre and its axes in the space that it is drawn from.
    origin: vec3f,
    friction: f32,
    axes: vec4f,
    shape: u32,
    level: u32,
}

struct State {
    position: vec3f,
    life: u32,
    rotation: vec4f,
    linear: vec3f,
    // Whether something bore on it in the last step.
    is_borne: u32,
    angular: vec3f,
    calm_secs: f32,
}

// How far a body moves and turns in this step.
struct Move {
    shift: vec3f,
    turn: vec3f,
}

struct Body {
    state: State,
    form: Form,
    moves: array<Move, 2>,
    // Where it was when it last stirred. It sleeps once it has stayed near there.
    anchor_rotation: vec4f,
    anchor: vec3f,
    has_stirred: u32,
    cell: vec3i,
    next_in_cell: u32,
    colours: array<u32, 2>,
    must_wake: u32,
    // The mass of the heaviest body that presses on it, or its own.
    heaviest: f32,
    slow_secs: f32,
}

struct Command {
    state: State,
    form: Form,
    kind: u32,
    slot: u32,
}

struct Obstacle {
    position: vec3f,
    shape: u32,
    rotation: vec4f,
    half: vec3f,
    friction: f32,
    linear: vec3f,
    yields: u32,
    angular: vec3f,
}

struct Point {
    // From the owner's centre to its surface.
    arm: vec3f,
    // How far the two may close in this step. It is negative where they have to part.
    gap: f32,
    // The multiplier: the force on the owner.
    force: vec3f,
    stiffness: f32,
}

// Two things that are near each other. The smaller body owns the pair, and keeps it in one place while it lasts.
struct Pair {
    // The normal points at the owner.
    normal: vec3f,
    count: u32,
    // From the owner's centre to the other body's.
    offset: vec3f,
    friction: f32,
    // How far an obstacle's surface slides in this step.
    drift: vec3f,
    most_force: f32,
    other: u32,
    // The next link of the owner, and that of the other body.
    next: array<u32, 2>,
    points: array<Point, 4>,
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var<uniform> round: Round;
@group(0) @binding(2) var<storage, read_write> bodies: array<Body>;
@group(0) @binding(3) var<storage, read_write> pairs: array<Pair>;
// Counters, then each body's first link, then the grid. All start each step at zero.
@group(0) @binding(4) var<storage, read_write> marks: array<atomic<u32>>;
// The awake bodies, then those of each colour, then the active pairs. Their order changes no result.
@group(0) @binding(5) var<storage, read_write> lists: array<u32>;
// Two words for each slot to draw from, then four to read back.
@group(0) @binding(6) var<storage, read_write> results: array<vec4f>;
// The nodes of the obstacles' trees, and then the hulls.
@group(0) @binding(7) var<storage, read> tables: array<vec4u>;
@group(0) @binding(8) var<storage, read> obstacles: array<Obstacle>;
@group(0) @binding(9) var<storage, read> commands: array<Command>;

const FREE = 0u;
const AWAKE = 1u;
const ASLEEP = 2u;

const NONE = 0xffffffffu;
// A pair's `other` has this bit if it is an obstacle.
const OBSTACLE = 0x80000000u;

const AWAKE_COUNT = 0u;
const PAIR_COUNT = 1u;
const OVERFLOWS = 2u;
const COLOUR_COUNTS = 4u;

// Contacts are made this many metres before they touch, beyond what the bodies travel in the step.
const MARGIN = 0.012;

fn first_link_mark(slot: u32) -> u32 {
    return COUNTERS + slot;
}

fn colour_list(colour: u32) -> u32 {
    return (1u + colour) * step.capacity;
}

fn pair_list() -> u32 {
    return colour_list(COLOURS);
}

fn is_awake_body(other: u32) -> bool {
    return other < OBSTACLE && bodies[other].state.life == AWAKE;
}

fn scramble(number: u32) -> u32 {
    let mixed = (number ^ (number >> 15u)) * 0x2c1b3c6du;
    return mixed ^ (mixed >> 13u);
}

fn multiply(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn axes_of(rotation: vec4f) -> mat3x3f {
    let q = rotation;
    let d = q.xyz * 2.0;
    return mat3x3f(
        vec3f(1.0 - d.y * q.y - d.z * q.z, d.x * q.y + d.z * q.w, d.x * q.z - d.y * q.w),
        vec3f(d.x * q.y - d.z * q.w, 1.0 - d.x * q.x - d.z * q.z, d.y * q.z + d.x * q.w),
        vec3f(d.x * q.z + d.y * q.w, d.y * q.z - d.x * q.w, 1.0 - d.x * q.x - d.y * q.y),
    );
}

fn absolute(matrix: mat3x3f) -> mat3x3f {
    return mat3x3f(abs(matrix[0]), abs(matrix[1]), abs(matrix[2]));
}

fn largest(values: vec3f) -> f32 {
    return max(values.x, max(values.y, values.z));
}
