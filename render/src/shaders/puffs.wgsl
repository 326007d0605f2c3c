struct Puff {
    @location(0) at: vec3f,
    @location(1) radius: f32,
    @location(2) color: vec4f,
    @location(3) seed: f32,
}

struct Billboard {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) radii_above_ground: f32,
    @location(2) billow: vec2f,
    @location(3) @interpolate(flat) color: vec4f,
}

@vertex
fn place_puff(@builtin(vertex_index) index: u32, puff: Puff) -> Billboard {
    let corner = quad_corner(index);
    let world = puff.at + (globals.right * corner.x + globals.up * corner.y) * puff.radius;
    var clip = globals.clip_from_world * vec4f(world, 1.0);
    // A puff thins out as the eye enters it.
    let clearance = saturate(apparent_depth(clip.w) / puff.radius - 0.75);
    // Testing depth near the front of the ball keeps the rubble inside it from cutting it.
    if is_orthographic() {
        clip.z += 0.9 * puff.radius / globals.orthographic_depth;
    } else {
        clip.z *= clip.w / max(clip.w - 0.9 * puff.radius, 2.0 * globals.near);
    }
    let color = mix(puff.color.rgb, HORIZON, haze(clip.w));
    return Billboard(
        clip,
        corner,
        min((world.y - globals.ground_height) / puff.radius, 100.0),
        corner * 1.9 + vec2f(0.13, -0.45) * puff.seed,
        vec4f(color, puff.color.a * clearance),
    );
}

@fragment
fn shade_puff(in: Billboard) -> @location(0) vec4f {
    let billow = sloping_noise(in.billow) + 0.45 * sloping_noise(in.billow * 2.4 + in.billow.yx * 0.6);
    let core = saturate(1.0 - dot(in.corner, in.corner));
    let density = smoothstep(0.0, 1.0, core * (0.9 + 1.1 * billow.x)) * sqrt(core);
    let alpha = in.color.a * density * saturate(in.radii_above_ground * 3.0 + 0.1);
    // Each lobe is lit from above.
    let light = 0.94 + 0.13 * in.corner.y - 0.07 * billow.y;
    return vec4f(in.color.rgb * light, 1.0) * alpha;
}
