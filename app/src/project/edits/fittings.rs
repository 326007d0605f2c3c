//! Keeps a building's glass, leaves and frames in step with its doors and windows.

use super::parts;
use std::mem::discriminant;
use topple_sim::design::{Aperture, Building, Layout, Part, Shape};

/// Returns whether a fitting of this shape goes in any of the building's openings.
fn is_needed(building: &Building, fitting: &Shape) -> bool {
    let takes_it = |aperture: Aperture| match fitting {
        Shape::Leaves { .. } => aperture.leaf.is_some(),
        Shape::Frames { .. } => aperture.has_frame,
        _ => aperture.is_window && aperture.leaf.is_none(),
    };
    building.parts.iter().flat_map(Part::apertures).any(takes_it)
}

/// Makes a change. The first opening that needs a fitting brings it, and the last takes it away.
pub fn refit<T>(building: &mut Building, change: impl FnOnce(&mut Building) -> T) -> T {
    let usual = [
        Part::new("glazing", Shape::glazing(), "glass"),
        Part::new("door leaves", Shape::leaves(), "wood").with_layout(Layout::Whole),
        Part::new("frames", Shape::frames(), "wood").with_layout(Layout::Whole),
    ];
    let before = usual.map(|fitting| (is_needed(building, &fitting.shape), fitting));
    let result = change(building);
    for (was_needed, fitting) in before {
        let is_alike = |part: &Part| discriminant(&part.shape) == discriminant(&fitting.shape);
        if !is_needed(building, &fitting.shape) {
            let gone: Vec<Part> = building.parts.extract_if(.., |part| is_alike(part)).collect();
            building.paint.retain(|stroke| gone.iter().all(|part| stroke.part.as_ref() != Some(&part.name)));
        } else if !was_needed && !building.parts.iter().any(is_alike) {
            parts::add(building, fitting);
        }
    }
    result
}
