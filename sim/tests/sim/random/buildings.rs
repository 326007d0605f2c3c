//! Random buildings, as the RON that a designer would write.

use super::dice::Dice;
use topple_sim::math::Vec3;

const MASONRY: [&str; 5] = ["concrete", "brick", "stone", "reinforced concrete", "wood"];

pub struct Design {
    pub ron: String,
    /// It reaches from minus this to this in x and z, and from 0 in y.
    pub corner: Vec3,
}

pub fn building(dice: &mut Dice) -> Design {
    let kind = dice.pick(&[house, house, house, frame, frame, tower, arch, wall, stack]);
    let (parts, corner) = kind(dice);
    let (rules, seed, is_prop) = (rules(dice), dice.below(100), corner.y < 4.0 && dice.one_in(12));
    Design { ron: format!("(support: {rules}, seed: {seed}, prop: {is_prop}, parts: [{}])", parts.join(",")), corner }
}

pub fn rules(dice: &mut Dice) -> String {
    let margin = format!("Margin(margin: {})", dice.round(1.1, 2.5));
    let counter = format!("Counter(threshold: {})", dice.round(0.3, 0.8));
    let all = [(margin.as_str(), 2), (counter.as_str(), 5), ("Upward", 4), ("Stress", 3)];
    let chosen: Vec<_> = all.into_iter().filter(|&(_, odds)| dice.one_in(odds)).map(|(rule, _)| rule).collect();
    format!("[{}]", chosen.join(","))
}

/// The chunks are about `cell` metres across. One part in eight keeps its material's own, finer layout.
fn layout(dice: &mut Dice, cell: f32) -> String {
    let cell = dice.round(cell * 0.7, cell * 1.4);
    match dice.below(16) {
        0..2 => "None".into(),
        2 => "Whole".into(),
        3 => format!("Voxels(cell: {})", cell * 0.4),
        4 => format!("Splinters(width: {}, stretch: 4)", cell * 0.5),
        5..8 => format!("Bricks(length: {}, height: {})", cell * 1.5, cell * 0.5),
        8..11 => format!("Grid(cell: {cell})"),
        _ => format!("Voronoi(cell: {cell})"),
    }
}

fn part(shape: &str, [min, max]: [[f32; 3]; 2], more: &str, material: &str, layout: &str) -> String {
    let [min, max] = [min, max].map(|[x, y, z]| format!("({x:.2}, {y:.2}, {z:.2})"));
    format!("(shape: {shape}(min: {min}, max: {max}, {more}), material: {material:?}, layout: {layout})")
}

fn house(dice: &mut Dice) -> (Vec<String>, Vec3) {
    let (x, z, thickness) = (dice.round(1.8, 3.5), dice.round(1.5, 2.8), dice.round(0.15, 0.4));
    let (height, material, cut) = (dice.round(2.4, 3.2), dice.pick(&MASONRY), layout(dice, 0.9));
    let (mut parts, mut floor) = (Vec::new(), 0.0);
    let window = "windows: [(at: 1.2, sill: 0.9, width: 0.9, height: 1.1)]";
    for _ in 0..dice.pick(&[1, 1, 2]) {
        let top = floor + height;
        let door = format!("doors: [(at: 1.5, width: 0.9, height: 2.0, leaf: {})]", dice.pick(&["None", "Left"]));
        let walls = [
            ([[-x, floor, z - thickness], [x, top, z]], door.as_str()),
            ([[-x, floor, -z], [x, top, thickness - z]], dice.pick(&["", window])),
            ([[-x, floor, thickness - z], [thickness - x, top, z - thickness]], dice.pick(&["", window])),
            ([[x - thickness, floor, thickness - z], [x, top, z - thickness]], dice.pick(&["", window])),
        ];
        parts.extend(walls.map(|(corners, openings)| part("Wall", corners, openings, material, &cut)));
        floor = top + 0.2;
        parts.push(part(
            "Slab",
            [[-x, top, -z], [x, floor, z]],
            "",
            dice.pick(&["concrete", "wood"]),
            &layout(dice, 1.1),
        ));
    }
    if parts.iter().any(|part| part.contains("windows")) {
        parts.push("(shape: Glazing(), material: \"glass\")".into());
    }
    if parts.iter().any(|part| part.contains("Left")) {
        parts.push("(shape: Leaves(), material: \"wood\")".into());
    }
    if dice.one_in(2) {
        let (shape, covering) = (dice.pick(&["Roof", "HippedRoof"]), dice.pick(&["tile", "wood", "steel"]));
        parts.push(part(
            shape,
            [[-x, floor, -z], [x, floor + 1.4, z]],
            "thickness: 0.12",
            covering,
            &layout(dice, 1.0),
        ));
    }
    (parts, Vec3::new(x, floor, z))
}

fn frame(dice: &mut Dice) -> (Vec<String>, Vec3) {
    let (x, z, width) = (dice.round(2.0, 4.5), dice.round(1.5, 3.0), dice.round(0.3, 0.6));
    let material = dice.pick(&["concrete", "reinforced concrete", "steel", "wood"]);
    let profile = format!("profile: {}", dice.pick(&["Square", "Round", "I(thickness: 0.04)"]));
    let (deck, cut, rows) = (dice.pick(&["concrete", "reinforced concrete"]), layout(dice, 1.3), dice.pick(&[2, 3]));
    let (mut parts, mut floor) = (Vec::new(), 0.0);
    for _ in 0..=dice.below(4) {
        let top = floor + 2.8;
        for column in 0..rows * 2 {
            let left = -x + (2.0 * x - width) * (column / 2) as f32 / (rows - 1) as f32;
            let back = if column % 2 == 0 { -z } else { z - width };
            let corners = [[left, floor, back], [left + width, top, back + width]];
            parts.push(part("Column", corners, &profile, material, "Grid(cell: 1.0)"));
        }
        floor = top + 0.25;
        parts.push(part("Slab", [[-x, top, -z], [x, floor, z]], "", deck, &cut));
    }
    (parts, Vec3::new(x, floor, z))
}

fn tower(dice: &mut Dice) -> (Vec<String>, Vec3) {
    let (radius, height) = (dice.round(0.9, 2.0), dice.round(4.0, 12.0));
    let wall = format!("thickness: {}, sides: {}", dice.round(0.2, 0.45), dice.pick(&[6, 8, 12]));
    let corners = [[-radius, 0.0, -radius], [radius, height, radius]];
    (vec![part("Tower", corners, &wall, dice.pick(&MASONRY), &layout(dice, 1.0))], Vec3::new(radius, height, radius))
}

fn arch(dice: &mut Dice) -> (Vec<String>, Vec3) {
    let (x, z, height) = (dice.round(2.0, 5.0), dice.round(0.4, 1.5), dice.round(2.0, 4.0));
    let ring = format!("thickness: {}, filled: {}", dice.round(0.4, 0.8), dice.one_in(2));
    let arch = part("Arch", [[-x, 0.0, -z], [x, height, z]], &ring, dice.pick(&MASONRY), &layout(dice, 0.9));
    (vec![arch], Vec3::new(x, height, z))
}

fn wall(dice: &mut Dice) -> (Vec<String>, Vec3) {
    let material = dice.pick(&["concrete", "brick", "stone", "wood", "steel", "plaster", "tile", "glass"]);
    let z = if material == "glass" { 0.01 } else { dice.round(0.04, 0.3) };
    let (x, height) = (dice.round(1.5, 4.0), dice.round(2.0, 5.0));
    let cut = if material == "glass" { "None".into() } else { layout(dice, 0.5) };
    (vec![part("Box", [[-x, 0.0, -z], [x, height, z]], "", material, &cut)], Vec3::new(x, height, z))
}

/// Turned boxes of mixed materials, each sunk into the one below.
fn stack(dice: &mut Dice) -> (Vec<String>, Vec3) {
    let (mut parts, mut floor) = (Vec::new(), 0.0);
    for level in 0..2 + dice.below(4) {
        let ([x, z], height) = ([dice.round(0.3, 1.4), dice.round(0.3, 1.4)], dice.round(0.5, 1.8));
        let material = dice.pick(&["concrete", "stone", "wood", "steel", "plaster"]);
        let cut = if material == "wood" { "Grid(cell: 0.8)".into() } else { layout(dice, 0.8) };
        let tilt = if level == 0 { 0.0 } else { dice.round(-12.0, 12.0) };
        let turned = format!("{cut}, rotation_degrees: ({tilt}, {}, 0)", dice.round(0.0, 90.0));
        parts.push(part("Box", [[-x, floor, -z], [x, floor + height, z]], "", material, &turned));
        floor += height - 0.15;
    }
    (parts, Vec3::new(1.4, floor, 1.4))
}
