struct Sight {
    clip_from_world: mat4x4f,
    section: Slab,
    sees_moving: u32,
}

struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
}

@group(0) @binding(0) var<uniform> sight: Sight;

@vertex
fn place_caster(vertex: Vertex, span: Span) -> Caster {
    let pose = pose_of(span, vertex.piece);
    if !is_drawn(vertex, span, pose) || pose.is_moving > sight.sees_moving {
        return Caster(COLLAPSED, vec3f());
    }
    let world = world_position(pose, vertex.position);
    return Caster(sight.clip_from_world * vec4f(world, 1.0), world);
}

@fragment
fn trim_caster(in: Caster) {
    if !is_in_slab(sight.section, in.world) {
        discard;
    }
}
