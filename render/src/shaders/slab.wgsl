struct Slab {
    normal: vec3f,
    low: f32,
    high: f32,
}

fn is_in_slab(slab: Slab, world: vec3f) -> bool {
    let along = dot(slab.normal, world);
    return along >= slab.low && along <= slab.high;
}

// A triangle with all its corners here has no area and is off screen.
const COLLAPSED = vec4f(2.0, 2.0, 2.0, 1.0);
