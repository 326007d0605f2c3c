// One quad over the whole picture, in front of everything.
@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(quad_corner(index), 1.0, 1.0);
}

// What an earlier pass drew.
@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(1) var source_sampler: sampler;

fn source_at(px: vec2f) -> vec2f {
    return textureSampleLevel(source, source_sampler, px / globals.viewport_px, 0.0).xy;
}
