struct Pose {
    // A scale of zero hides the piece.
    translation_and_scale: vec4f,
    rotation: vec4f,
    tint: u32,
    damage: f32,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) piece: u32,
    @location(3) covered_by: u32,
    @location(4) surface_and_cut: u32,
}

struct Span {
    @location(5) first: u32,
    @location(6) count: u32,
    @location(7) stride: u32,
}

@group(1) @binding(0) var<storage, read> poses: array<Pose>;

const UNCOVERED = 0xffffffffu;
// A triangle with all its corners here has no area and is off screen.
const COLLAPSED = vec4f(2.0, 2.0, 2.0, 1.0);

fn pose_of(span: Span, piece: u32) -> Pose {
    let index = piece * span.stride;
    if index >= span.count {
        return Pose();
    }
    return poses[span.first + index];
}

fn is_drawn(vertex: Vertex, span: Span, pose: Pose) -> bool {
    if vertex.covered_by != UNCOVERED {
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
