//! Which buildings are drawn chunk by chunk: the largest on screen, up to a budget.

use super::DrawRequest;
use topple_sim::{BuildingView, Lod};

/// The chunks that a frame spends on intact buildings, and again on the overlay's lines. The first building is free.
const CHUNK_BUDGET: usize = 9000;
/// A building whose radius is under this share of its distance, at the usual field of view, is small on screen.
const SMALL: f32 = 0.05;

pub struct Ranked<'a> {
    pub building: BuildingView<'a>,
    /// Whether the building is drawn chunk by chunk, even if it is intact.
    pub is_detailed: bool,
    pub is_highlighted: bool,
    /// Which of its models' own LODs suits its size on screen.
    pub level: u8,
}

/// Orders the buildings: highlighted ones first, and then the largest on screen.
pub fn rank<'a>(request: &DrawRequest<'a>, aspect: f32) -> Vec<Ranked<'a>> {
    let (camera, eye) = (request.camera, request.camera.eye());
    let slope = (camera.fov_y_radians / 2.0).tan();
    let half_diagonal = (slope * aspect.hypot(1.0)).atan();
    let measure = |building: BuildingView<'a>| {
        let (offset, radius) = (building.bounds().center() - eye, building.bounds().half_extents().length());
        let size = radius / camera.apparent_distance(building.bounds().center()).max(1e-3);
        let is_in_view = if camera.is_orthographic {
            offset.reject_from(camera.target - eye).length() < camera.distance * half_diagonal.tan() + radius
        } else {
            size >= 1.0 || offset.angle_between(camera.target - eye) < half_diagonal + size.asin()
        };
        let is_highlighted =
            request.highlight.as_ref().is_some_and(|highlight| highlight.buildings.contains(&building.id()));
        (if is_in_view { size * 0.38 / slope } else { 0.0 }, is_in_view && is_highlighted, building)
    };
    let mut sized: Vec<_> = request.destruction.buildings().map(measure).collect();
    sized.sort_by(|a, b| b.1.cmp(&a.1).then(b.0.total_cmp(&a.0)));

    let mut spent = 0;
    let rank = |(size, is_highlighted, building): (f32, bool, BuildingView<'a>)| {
        let chunks = building.archetype().unscaled().chunks().len();
        let least = if building.lod() == Lod::Far { 3.0 * SMALL } else { SMALL };
        let is_detailed = (size > least || is_highlighted) && (spent == 0 || spent + chunks <= CHUNK_BUDGET);
        spent += if is_detailed { chunks } else { 0 };
        let is_highlighted = is_highlighted
            || request.highlight.as_ref().is_some_and(|highlight| highlight.buildings.contains(&building.id()));
        let level = [1.0, 0.4, 0.15].iter().filter(|&&share| size <= least * share).count() as u8;
        Ranked { building, is_detailed, is_highlighted, level }
    };
    sized.into_iter().map(rank).collect()
}
