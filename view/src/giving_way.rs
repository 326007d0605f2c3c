//! Shows a failed storey's last moment: what it carries shudders.

use topple_sim::math::Vec3;
use topple_sim::{BuildingView, Piece, StoreySupport};

const SHUDDER_METRES: f32 = 0.025;
/// Along x and z, in rad/s.
const SHUDDER_RATES: [f64; 2] = [138.0, 102.0];

/// Returns how far from its pose each piece is drawn.
pub fn offsets(building: BuildingView<'_>, elapsed_secs: f64) -> impl Fn(&Piece) -> Vec3 {
    let storeys: Vec<StoreySupport> = if building.is_giving_way() {
        building.storeys().filter(|storey| storey.is_groaning).collect()
    } else {
        Vec::new()
    };
    let [x, z] = SHUDDER_RATES.map(|rate| elapsed_secs * rate);
    let shudder = Vec3::new(x.sin() as f32, 0.0, z.cos() as f32) * SHUDDER_METRES;
    move |piece| {
        let archetype = building.archetype();
        let offset = |support: &StoreySupport| {
            let storey = &archetype.storeys()[support.storey];
            let units = &archetype.parts()[archetype.chunks()[piece.chunk].part].units;
            let is_carried = storey.unit.as_ref().is_none_or(|unit| units.contains(unit));
            // Debris that has already come down is carried by nothing.
            let is_in_place = piece.centre().distance(building.pose().transform_point(piece.solid.centre()))
                < storey.ceiling - storey.floor;
            let share = ((piece.solid.centre().y - storey.floor) / (storey.ceiling - storey.floor)).clamp(0.0, 1.0);
            if is_carried && is_in_place { shudder * share } else { Vec3::ZERO }
        };
        storeys.iter().map(offset).sum()
    }
}
