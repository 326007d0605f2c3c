struct Particle {
    // Of its foot.
    position: vec3f,
    // Zero for one that has gone.
    size: f32,
    velocity: vec3f,
    // The tick that it has been moved up to.
    tick: u32,
    color_and_grain: u32,
    seed: u32,
    // Radians from lying flat.
    tumble: f32,
    is_resting: u32,
}

const TAU = 6.2831853;

// The `index`th of a particle's four numbers in 0..1.
fn lot(particle: Particle, index: u32) -> f32 {
    return unpack4x8unorm((particle.seed ^ (particle.seed >> 15u)) * 0xc2b2ae3du)[index];
}
