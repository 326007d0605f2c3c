@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

@vertex
fn place_caster(vertex: Vertex, span: Span) -> @builtin(position) vec4f {
    let pose = pose_of(span, vertex.piece);
    if !is_drawn(vertex, span, pose) {
        return COLLAPSED;
    }
    return clip_from_world * vec4f(world_position(pose, vertex.position), 1.0);
}
