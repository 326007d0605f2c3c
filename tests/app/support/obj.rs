//! Writes small OBJ files.

/// The corners of each side of a box. The bits of a corner say whether it is high in x, y and z.
pub const SIDES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

pub fn corners(min: [f64; 3], max: [f64; 3]) -> [[f64; 3]; 8] {
    std::array::from_fn(|bits| [0, 1, 2].map(|axis| if bits >> axis & 1 == 1 { max[axis] } else { min[axis] }))
}

/// Each box is an object. Where there are several, each has a material of its own name.
pub fn boxes(boxes: &[(&str, [f64; 3], [f64; 3])]) -> String {
    let mut lines = vec!["vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1".to_owned()];
    for (index, &(name, min, max)) in boxes.iter().enumerate() {
        lines.push(format!("o {name}"));
        lines.extend((boxes.len() > 1).then(|| format!("usemtl {name}")));
        lines.extend(corners(min, max).map(|[x, y, z]| format!("v {x} {y} {z}")));
        let sides = SIDES.map(|side| side.map(|corner| index * 8 + corner + 1));
        lines.extend(sides.map(|[a, b, c, d]| format!("f {a}/1 {b}/2 {c}/3 {d}/4")));
    }
    lines.join("\n")
}
