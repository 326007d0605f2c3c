struct Pose {
    // A scale of zero hides the piece.
    translation_and_scale: vec4f,
    rotation: vec4f,
    tint: u32,
    damage: f32,
    is_moving: u32,
    // One more than the index of the driven pose that takes the place of this one, or zero.
    driver: u32,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) piece: u32,
    @location(3) covered_by: u32,
    @location(4) surface_and_cut: u32,
    @location(5) uv: vec2f,
    @location(6) color: vec4f,
}

struct Span {
    // The first pose, how many there are, the stride, and the first of the poses that hold tints.
    @location(7) poses: vec4u,
    @location(8) is_sectioned: u32,
}

@group(1) @binding(0) var<storage, read> poses: array<Pose>;
// Each is a translation with a mark that it is valid, and a rotation.
@group(1) @binding(1) var<storage, read> driven: array<array<vec4f, 2>>;

const UNCOVERED = 0xffffffffu;
const UNTINTED = 0xffffffffu;

fn pose_of(span: Span, piece: u32) -> Pose {
    let index = piece * span.poses.z;
    if index >= span.poses.y {
        return Pose();
    }
    var pose = poses[span.poses.x + index];
    if pose.driver != 0u && pose.driver <= arrayLength(&driven) {
        let own = driven[pose.driver - 1u];
        if own[0].w > 0.0 {
            pose.translation_and_scale = vec4f(own[0].xyz, pose.translation_and_scale.w);
            pose.rotation = own[1];
        }
    }
    return pose;
}

fn tint_of(span: Span, piece: u32, pose: Pose) -> vec4f {
    if span.poses.w == UNTINTED {
        return unpack4x8unorm(pose.tint);
    }
    return unpack4x8unorm(poses[span.poses.w + piece].tint);
}

fn is_drawn(vertex: Vertex, span: Span, pose: Pose) -> bool {
    if vertex.covered_by != UNCOVERED && span.is_sectioned == 0u {
        let cover = pose_of(span, vertex.covered_by);
        if all(cover.translation_and_scale == pose.translation_and_scale)
            && all(cover.rotation == pose.rotation) {
            return false;
        }
    }
    return pose.translation_and_scale.w > 0.0;
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn world_position(pose: Pose, position: vec3f) -> vec3f {
    let placement = pose.translation_and_scale;
    return rotate(pose.rotation, position * placement.w) + placement.xyz;
}
