//! Tells slabs from storeys by how much is solid at each height.

use super::section;
use crate::data::geometry::{Hull, polygon};

/// A slab has at least this many times the solid area of the walls under it.
const SLAB_RATIO: f32 = 2.0;
/// Heights nearer each other than this share of the building's count as one.
const SAME_HEIGHT: f32 = 2e-4;

#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub floor: f32,
    pub ceiling: f32,
    /// A slab lies on the band. Otherwise `ceiling` is the top of the building.
    pub has_ceiling: bool,
    /// The band is a model's roof, which carries nothing but itself.
    pub is_roof: bool,
}

impl Band {
    /// Returns the height at which the band's plan is read. That is off the middle, where joints tend to lie.
    pub fn waist(&self) -> f32 {
        self.floor + (self.ceiling - self.floor) * if self.has_ceiling { 0.47 } else { 0.31 }
    }
}

#[derive(Clone, Copy)]
struct Layer {
    bottom: f32,
    top: f32,
    area: f32,
}

pub fn find(hulls: &[Hull]) -> Vec<Band> {
    let layers = layers(hulls);
    let mut rest = &layers[..];
    let mut bands = Vec::new();
    // A thin, wide layer at the very bottom is a floor on the ground.
    if let Some(base) = rest.first() {
        let thickness = |slab: &[Layer]| slab.last().map_or(0.0, |last| last.top - base.bottom);
        let (slab, above) = rest.split_at(slab_len(rest));
        if !above.is_empty() && thickness(slab) < base.area.sqrt() * 0.2 {
            rest = above;
        }
    }
    while let (Some(first), Some(last)) = (rest.first(), rest.last()) {
        let mut volume = 0.0;
        let slab = rest.iter().position(|layer| {
            let is_slab = volume > 0.0 && layer.area * (layer.bottom - first.bottom) >= volume * SLAB_RATIO;
            volume += layer.area * (layer.top - layer.bottom);
            is_slab
        });
        let ceiling = slab.map_or(last.top, |slab| rest[slab].bottom);
        bands.push(Band { floor: first.bottom, ceiling, has_ceiling: slab.is_some(), is_roof: false });
        rest = slab.map_or(&[], |slab| &rest[slab + slab_len(&rest[slab..])..]);
    }
    bands
}

/// Returns how many layers, from the first, belong to one slab.
fn slab_len(layers: &[Layer]) -> usize {
    let mut widest = 0.0_f32;
    let within = |layer: &&Layer| {
        widest = widest.max(layer.area);
        layer.area * SLAB_RATIO >= widest
    };
    layers.iter().take_while(within).count()
}

fn layers(hulls: &[Hull]) -> Vec<Layer> {
    let spans: Vec<[f32; 2]> = hulls.iter().map(Hull::bounds).map(|bounds| [bounds.mins.y, bounds.maxs.y]).collect();
    let mut heights: Vec<f32> = spans.iter().flatten().copied().collect();
    heights.sort_by(f32::total_cmp);
    let same = heights.last().zip(heights.first()).map_or(0.0, |(top, bottom)| (top - bottom) * SAME_HEIGHT);
    heights.dedup_by(|next, kept| *next - *kept <= same);

    let mut layers: Vec<Layer> =
        heights.windows(2).map(|pair| Layer { bottom: pair[0], top: pair[1], area: 0.0 }).collect();
    let middle = |layer: &Layer| (layer.bottom + layer.top) / 2.0;
    for (hull, [bottom, top]) in hulls.iter().zip(spans) {
        let first = layers.partition_point(|layer| middle(layer) < bottom);
        for layer in layers[first..].iter_mut().take_while(|layer| middle(layer) < top) {
            layer.area += polygon::measure(&section(hull, middle(layer))).0 as f32;
        }
    }
    // The thin gap between parts that stand on each other is not a storey.
    layers.retain(|layer| layer.area > 0.0 && layer.top - layer.bottom > same * 10.0);
    layers
}
