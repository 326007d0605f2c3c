const HOVERED = vec3f(1.0, 1.0, 1.0);
const SELECTED = vec3f(0.17, 0.48, 1.0);

struct Marked {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(flat) is_sectioned: u32,
}

@vertex
fn place_marked(vertex: Vertex, span: Span) -> Marked {
    let pose = pose_of(span, vertex.piece);
    let world = world_position(pose, vertex.position);
    let clip = select(COLLAPSED, globals.clip_from_world * vec4f(world, 1.0), is_drawn(vertex, span, pose));
    return Marked(clip, world, span.is_sectioned);
}

@fragment
fn mark(in: Marked) -> @location(0) vec4f {
    return vec4f(f32(in.is_sectioned == 0u || is_in_slab(globals.section, in.world)));
}

@fragment
fn trace(@builtin(position) at: vec4f) -> @location(0) vec4f {
    // Each of the four reads is a blend of four pixels, which softens the steps of the mask.
    let reach = vec2f(1.4, 0.6) * max(globals.viewport_px.y / 800.0, 1.0);
    let across = vec2f(-reach.y, reach.x);
    let around = 0.25 * (source_at(at.xy + reach) + source_at(at.xy - reach)
        + source_at(at.xy + across) + source_at(at.xy - across));
    let cover = max(saturate(3.2 * min(around, 1.0 - around)), around * vec2f(0.07, 0.12));
    return mix(vec4f(HOVERED, 1.0) * cover.x, vec4f(SELECTED, 1.0), cover.y);
}
