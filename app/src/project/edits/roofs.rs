//! The parts of a roof over a plan.

use super::plan::Plan;
use super::sketch::{SLAB_METRES, WALL_METRES};
use topple_sim::Name;
use topple_sim::design::{Heading, Layout, Part, Ridge, Shape, long_axis};
use topple_sim::math::Vec3;

const EAVES_METRES: f32 = 0.3;
const ROOF_METRES: f32 = 0.12;
/// The pitch of a roof is its rise over its run.
const PITCH: f32 = 0.6;
const SINGLE_PITCH: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RoofStyle {
    #[default]
    Gabled,
    Hipped,
    Flat,
    SinglePitch,
}

pub fn is_roofing(shape: &Shape) -> bool {
    matches!(
        shape,
        Shape::Roof { .. }
            | Shape::Gable { .. }
            | Shape::HippedRoof { .. }
            | Shape::ShedRoof { .. }
            | Shape::ShedWalls { .. }
    )
}

impl RoofStyle {
    pub const ALL: [(&str, Self); 4] =
        [("Gabled", Self::Gabled), ("Hipped", Self::Hipped), ("Flat", Self::Flat), ("Single pitch", Self::SinglePitch)];

    /// Any walls are of `walling`. The slopes come last, and so cut into them.
    pub(super) fn parts(self, plan: &Plan, material: Option<&Name>, walling: &Name) -> Vec<Part> {
        let ([min, max], eaves) = (plan.corners_of_box(), plan.grown(EAVES_METRES));
        let along = long_axis(max - min);
        let (ahead, span) = (Vec3::AXES[along], (max - min)[2 - along]);
        let roof = |shape, usual: &str| Part::new("roof", shape, material.cloned().unwrap_or(usual.into()));
        // The box of slopes that lie on the walls, and climb this far above them.
        let slopes = |pitch: f32, rise: f32| {
            let [low, high] = eaves.corners_of_box();
            (low + Vec3::Y * (ROOF_METRES - EAVES_METRES * pitch), high + Vec3::Y * (ROOF_METRES + rise))
        };
        let (thickness, outline) = (ROOF_METRES, eaves.outline());
        match self {
            Self::Gabled => {
                let (rise, length) = (span / 2.0 * PITCH, (max - min)[along] - WALL_METRES);
                let (peak, (low, high)) = (max + Vec3::Y * rise, slopes(PITCH, rise));
                let gable = |min, max| Part::new("gable", Shape::Gable { min, max }, walling.clone());
                let ridge = if along == 0 { Ridge::X } else { Ridge::Z };
                let slopes = roof(Shape::Roof { min: low, max: high, thickness, ridge }, "tile");
                vec![gable(min, peak - ahead * length), gable(min + ahead * length, peak), slopes]
            }
            Self::Hipped => {
                let (min, max) = slopes(PITCH, plan.half_span() * PITCH);
                vec![roof(Shape::HippedRoof { min, max, thickness, outline }, "tile")]
            }
            Self::Flat => {
                let [min, max] = eaves.corners_of_box();
                let slab = Shape::Floor { min, max: max + Vec3::Y * SLAB_METRES, outline, holes: Vec::new() };
                vec![roof(slab, "concrete").with_layout(Layout::Grid { cell: 1.0 })]
            }
            Self::SinglePitch => {
                let up = if along == 0 { Heading::MinusZ } else { Heading::MinusX };
                let (top, (low, high)) =
                    (max + Vec3::Y * span * SINGLE_PITCH, slopes(SINGLE_PITCH, (span + EAVES_METRES) * SINGLE_PITCH));
                let walls = Shape::ShedWalls { min, max: top, thickness: WALL_METRES, up, outline: plan.outline() };
                let slope = roof(Shape::ShedRoof { min: low, max: high, thickness, up, outline }, "tile");
                vec![Part::new("roof walls", walls, walling.clone()), slope]
            }
        }
    }
}
