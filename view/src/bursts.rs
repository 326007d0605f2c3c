//! The particles that a cue throws.

use super::effects::RecordedCue;
use topple_render::{Burst, Grain, Srgb};
use topple_sim::design::Pattern;
use topple_sim::effects::CueKind;
use topple_sim::math::Vec3;

const MAX_PARTICLES_PER_BURST: f32 = 1500.0;
/// Particles for each m² of a cube of the volume that broke.
const CHIPS_PER_AREA: f32 = 130.0;

pub fn of(&RecordedCue { cue, look, tick }: &RecordedCue) -> Burst {
    let (grain, abundance) = match look.pattern {
        Pattern::Glass => (Grain::Shard, 2.5),
        Pattern::Wood => (Grain::Splinter, 0.8),
        Pattern::Metal => (Grain::Splinter, 0.1),
        _ => (Grain::Chip, 1.0),
    };
    let (volume, scatter) = match cue.kind {
        CueKind::Break => (cue.volume, (1.5 + 0.02 * cue.joules.sqrt()).min(7.0)),
        CueKind::Crumble => (cue.volume, 1.2),
        CueKind::Impact => ((cue.joules * 3e-7).min(cue.volume), (1.0 + 0.015 * cue.joules.sqrt()).min(5.0)),
        CueKind::Groan => (cue.volume * 0.005, 0.3),
        _ => (0.0, 0.0),
    };
    let side = volume.cbrt();
    Burst::default()
        .with_tick(tick)
        .with_at(cue.at)
        .with_radius(1.3 * cue.spread + 0.5 * side)
        .with_velocity(cue.velocity + Vec3::Y * 0.25 * scatter)
        .with_scatter(scatter)
        .with_count(
            (side * side * CHIPS_PER_AREA * abundance * (cue.events as f32).cbrt()).min(MAX_PARTICLES_PER_BURST) as u32,
        )
        .with_size((0.07 + 0.12 * side).min(0.26) * if grain == Grain::Shard { 1.4 } else { 1.0 })
        .with_grain(grain)
        .with_color(Srgb(look.color))
}
