// Lines are pulled towards the eye, so that one lying on a face shows.
const LINE_PULL = 0.004;

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
    @location(3) width_px: f32,
    @location(4) on_top: u32,
}

struct Stroke {
    @builtin(position) clip: vec4f,
    // Pixels from the centre times w, and w: their ratio is free of perspective.
    @location(0) across: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) width_px: f32,
}

// Slides an end that is behind the eye along the line, to just past the near plane.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
    let near = globals.near * 1.01;
    if end.w < near && other.w > near {
        return mix(end, other, (near - end.w) / (other.w - end.w));
    }
    return end;
}

@vertex
fn place_line(@builtin(vertex_index) index: u32, line: Line) -> Stroke {
    let corner = quad_corner(index);
    let a = globals.clip_from_world * vec4f(line.start, 1.0);
    let b = globals.clip_from_world * vec4f(line.end, 1.0);
    let start = in_front(a, b);
    let end = in_front(b, a);

    let span = (end.xy / end.w - start.xy / start.w) * globals.viewport_px;
    let along = select(vec2f(1.0, 0.0), normalize(span), dot(span, span) > 1e-8);
    // Square caps close the corners of a box; the extra pixel across is for the soft edge.
    let reach_px = corner * (0.5 * line.width_px + vec2f(0.0, 1.0));
    let offset_px = along * reach_px.x + vec2f(-along.y, along.x) * reach_px.y;

    let at = select(start, end, corner.x > 0.0);
    let xy = at.xy + 2.0 * offset_px / globals.viewport_px * at.w;
    let z = select(nearer(at.z, LINE_PULL), at.w * 0.999, line.on_top != 0u);
    return Stroke(vec4f(xy, z, at.w), vec2f(reach_px.y, 1.0) * at.w, line.color, line.width_px);
}

fn stroke_over(in: Stroke, scene_depth: f32) -> vec4f {
    let across_px = abs(in.across.x / in.across.y);
    let coverage = clamp(0.5 * in.width_px + 0.5 - across_px, 0.0, min(in.width_px, 1.0));
    return vec4f(in.color.rgb, 1.0) * in.color.a * coverage * step(scene_depth, in.clip.z);
}

// Each entry point uses one of these.
@group(1) @binding(0) var depths: texture_depth_2d;
@group(1) @binding(0) var sampled_depths: texture_depth_multisampled_2d;

@fragment
fn shade_line(in: Stroke) -> @location(0) vec4f {
    return stroke_over(in, textureLoad(depths, vec2i(in.clip.xy), 0));
}

@fragment
fn shade_line_over_samples(in: Stroke) -> @location(0) vec4f {
    // These two samples lie on opposite sides of the pixel's centre.
    let px = vec2i(in.clip.xy);
    return stroke_over(in, min(textureLoad(sampled_depths, px, 0), textureLoad(sampled_depths, px, 3)));
}
