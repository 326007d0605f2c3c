//! A pattern as an image that repeats, for programs that have no shader of ours. It follows `patterns.wgsl`.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::surface::{Bond, Recipe};
use crate::{Image, Surface};

const SIDE: u32 = 256;
/// A tile is about this many metres wide.
const METRES: f32 = 1.6;
const MORTAR: Vec3 = Vec3::new(0.74, 0.71, 0.66);
const SPECKS_PER_BLOTCH: f32 = 13.0;

/// Returns three numbers from 0 to 1 for a cell of a grid that repeats.
fn random(cell: IVec2, cells: IVec2) -> Vec3 {
    let cell = cell.rem_euclid(cells).as_uvec2();
    let mixed =
        cell.x.wrapping_mul(0x9e37_79b1).wrapping_add(cell.y.wrapping_mul(0x85eb_ca77)).wrapping_add(0x27d4_eb2f);
    let bits = (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae3d);
    Vec3::from([22, 12, 2].map(|shift| (bits >> shift & 1023) as f32 / 1023.0))
}

/// Returns smooth noise from -0.5 to 0.5 that has about this many periods in the tile.
fn noise(uv: Vec2, periods: Vec2) -> f32 {
    let cells = periods.round().clamp(Vec2::ONE, Vec2::splat(SIDE as f32 / 2.0));
    let (cell, within) = ((uv * cells).floor().as_ivec2(), (uv * cells).fract_gl());
    let blend = within * within * (3.0 - 2.0 * within);
    let row = |y| [0, 1].map(|x| random(cell + IVec2::new(x, y), cells.as_ivec2()).x);
    let [low, high] = [0, 1].map(row).map(|[left, right]| left + (right - left) * blend.x);
    low + (high - low) * blend.y - 0.5
}

/// Lays this many blocks over a colour.
fn lay_blocks(color: Vec3, uv: Vec2, blocks: Vec2, recipe: &Recipe) -> Vec3 {
    let (row, cells) = ((uv.y * blocks.y).floor(), blocks.as_ivec2());
    let is_regular = matches!(recipe.bond, Bond::Brick | Bond::Tile);
    let at = uv * blocks + Vec2::X * if is_regular { 0.5 * row } else { random(IVec2::new(0, row as i32), cells).z };
    let (lot, within) =
        ((random(at.floor().as_ivec2(), cells).xy() - 0.5) * recipe.block_variation, at.fract_gl() - 0.5);
    let shade = if recipe.bond == Bond::Tile { 1.06 - 0.26 * within.y - 0.72 * within.x * within.x } else { 1.0 };
    let block = color * (1.0 + lot.x + lot.y * Vec3::new(0.12, -0.06, -0.18)) * shade;
    let joint = if recipe.bond == Bond::Brick { MORTAR.lerp(color, 0.2) } else { color * 0.6 };
    let (width, pixel) = (recipe.joint_width / Vec2::from(recipe.block_size), blocks / SIDE as f32);
    let lines =
        (((width + pixel) / 2.0 - (0.5 - within.abs())) / pixel).clamp(Vec2::ZERO, (width / pixel).min(Vec2::ONE));
    block.lerp(joint, lines.max_element())
}

impl Surface {
    /// Returns the pattern in the surface's colour as an image that repeats, and that image's size in metres. A pattern
    /// of one flat colour has none. The pixels are the same on every machine.
    pub fn tile(&self) -> Option<(Image, Vec2)> {
        let recipe = Some(self.pattern.recipe()).filter(|recipe| recipe.speck_contrast > 0.0)?;
        let block = Vec2::from(recipe.block_size);
        // The courses are even in number, since every other one is shifted.
        let blocks = (recipe.bond != Bond::None)
            .then(|| (METRES / (block * Vec2::new(1.0, 2.0))).ceil().min(Vec2::splat(16.0)) * Vec2::new(1.0, 2.0));
        let metres = blocks.map_or(Vec2::splat(METRES), |blocks| blocks * block);
        let (color, blotches) =
            (Vec3::from(self.color.0.map(f32::from)) / 255.0, Vec2::from(recipe.blotches_per_metre) * metres);
        let pixel = |index: u32| {
            let uv = (UVec2::new(index % SIDE, SIDE - 1 - index / SIDE).as_vec2() + 0.5) / SIDE as f32;
            let mottling = noise(uv, blotches) * recipe.blotch_contrast
                + noise(uv, blotches * SPECKS_PER_BLOTCH) * recipe.speck_contrast;
            let shown = blocks.map_or(color, |blocks| lay_blocks(color, uv, blocks, &recipe)) * (1.0 + mottling);
            shown.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8)
        };
        Some((Image { size: UVec2::splat(SIDE), rgba: (0..SIDE * SIDE).flat_map(pixel).collect() }, metres))
    }
}
