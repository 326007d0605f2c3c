//! Writes MagicaVoxel files.

#[derive(Clone, Default)]
pub struct Vox(Vec<u8>);

pub fn numbers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn dictionary(entries: &[[&str; 2]]) -> Vec<u8> {
    let texts =
        entries.iter().flatten().flat_map(|text| [numbers(&[text.len() as i32]), text.as_bytes().into()].concat());
    numbers(&[entries.len() as i32]).into_iter().chain(texts).collect()
}

impl Vox {
    pub fn record(mut self, name: &str, content: &[Vec<u8>]) -> Self {
        let content = content.concat();
        self.0.extend([name.as_bytes(), &numbers(&[content.len() as i32, 0]), &content].concat());
        self
    }

    /// A full box, with z up. `color` gives each voxel's, from 1.
    pub fn model(self, [x, y, z]: [i32; 3], color: impl Fn([i32; 3]) -> i32) -> Self {
        let cells = (0..x * y * z).map(|index| [index % x, index / x % y, index / x / y]);
        let voxels = cells.flat_map(|[x, y, z]| [x, y, z, color([x, y, z])].map(|byte| byte as u8));
        self.record("SIZE", &[numbers(&[x, y, z])]).record("XYZI", &[numbers(&[x * y * z]), voxels.collect()])
    }

    /// Colour 1 is red, and the rest are blue. Colour 2 is glass.
    pub fn palette(self) -> Self {
        let glass = [numbers(&[2]), dictionary(&[["_type", "_glass"]])];
        self.record("RGBA", &[vec![255, 0, 0, 255], [0, 0, 255, 255].repeat(255)]).record("MATL", &glass)
    }

    pub fn transform(self, [id, child, layer]: [i32; 3], own: &[[&str; 2]], frame: &[[&str; 2]]) -> Self {
        self.record("nTRN", &[numbers(&[id]), dictionary(own), numbers(&[child, -1, layer, 1]), dictionary(frame)])
    }

    pub fn group(self, id: i32, children: &[i32]) -> Self {
        self.record("nGRP", &[numbers(&[id, 0, children.len() as i32]), numbers(children)])
    }

    pub fn shape(self, id: i32, model: i32) -> Self {
        self.record("nSHP", &[numbers(&[id, 0, 1, model, 0])])
    }

    pub fn hidden_layer(self, id: i32) -> Self {
        self.record("LAYR", &[numbers(&[id]), dictionary(&[["_hidden", "1"]]), numbers(&[-1])])
    }

    pub fn bytes(&self) -> Vec<u8> {
        [b"VOX ", &numbers(&[150])[..], b"MAIN", &numbers(&[0, self.0.len() as i32]), &self.0].concat()
    }
}
