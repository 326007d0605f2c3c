//! Writes a tree of polygons as a binary glTF.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use std::sync::Arc;
use topple_sim::Id;
use topple_sim::archetype::{Alpha, Finish, Wrap};
use topple_sim::math::Vec3;
use topple_sim::mesh::Shading;

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

#[derive(Clone, Debug, PartialEq)]
pub struct GlbFace {
    /// A convex polygon, counter-clockwise from outside, in the node's own space.
    /// One with fewer than three corners, or any that is not finite, is left out.
    pub corners: Vec<(Vec3, Shading)>,
    /// A position in the list of materials. Past its end, the face gets glTF's default.
    pub material: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlbNode {
    pub name: String,
    pub translation: Vec3,
    pub faces: Vec<GlbFace>,
    /// Left out when null. Blender and most engines read it only if it is an object.
    pub extras: Value,
    pub children: Vec<GlbNode>,
}

/// Each root is a scene, and the first is the one to show. The same input gives the same bytes. The format cannot hold more than 4 GiB.
pub fn encode(roots: &[GlbNode], materials: &[Finish], images: &[Arc<[u8]>]) -> Vec<u8> {
    let mut writer = Writer::default();
    for bytes in images {
        let kind = if bytes.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
        let view = writer.add_view(bytes.iter().copied(), None);
        writer.images.push(json!({"bufferView": view, "mimeType": kind}));
    }
    materials.iter().for_each(|material| writer.add_material(material));
    let scenes = roots.iter().map(|root| json!({"nodes": [writer.add_node(root)]})).collect();
    writer.finish(scenes)
}

#[derive(Default)]
struct Writer {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    textures: Vec<Value>,
    samplers: Vec<Value>,
    images: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    binary: Vec<u8>,
}

impl Writer {
    fn add_material(&mut self, material: &Finish) {
        let mut record = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.color,
                "metallicFactor": 0.0,
                "roughnessFactor": if material.alpha == Alpha::Blend { 0.1 } else { 0.9 },
            },
        });
        match material.alpha {
            Alpha::Opaque => record["alphaMode"] = "OPAQUE".into(),
            Alpha::Blend => record["alphaMode"] = "BLEND".into(),
            Alpha::Mask { cutoff } => (record["alphaMode"], record["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
        }
        if let Some(image) = material.image {
            let [across, down] = material.wrap.map(|wrap| match wrap {
                Wrap::Repeat => REPEAT,
                Wrap::Mirror => MIRRORED_REPEAT,
                Wrap::Clamp => CLAMP_TO_EDGE,
            });
            let filter = if material.is_pixelated { NEAREST } else { LINEAR };
            let sampler = push(&mut self.samplers, json!({"wrapS": across, "wrapT": down, "magFilter": filter}));
            let texture = push(&mut self.textures, json!({"source": image.index(), "sampler": sampler}));
            record["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": texture});
        }
        self.materials.push(record);
    }

    fn add_node(&mut self, node: &GlbNode) -> usize {
        let mut record = json!({"name": node.name});
        if node.translation != Vec3::ZERO && node.translation.is_finite() {
            record["translation"] = json!(node.translation.to_array());
        }
        if let Some(mesh) = self.add_mesh(node) {
            record["mesh"] = mesh.into();
        }
        if !node.extras.is_null() {
            record["extras"] = node.extras.clone();
        }
        let index = push(&mut self.nodes, record);
        if !node.children.is_empty() {
            let children: Value = node.children.iter().map(|child| self.add_node(child)).collect();
            self.nodes[index]["children"] = children;
        }
        index
    }

    fn add_mesh(&mut self, node: &GlbNode) -> Option<usize> {
        let mut by_material = BTreeMap::<usize, Vec<&GlbFace>>::new();
        for face in &node.faces {
            if face.corners.len() >= 3 && face.corners.iter().all(|(corner, _)| corner.is_finite()) {
                by_material.entry(face.material).or_default().push(face);
            }
        }
        if by_material.is_empty() {
            return None;
        }
        let primitives: Vec<Value> =
            by_material.into_iter().map(|(material, faces)| self.add_primitive(&faces, material)).collect();
        let mesh = json!({"name": node.name, "primitives": primitives});
        Some(push(&mut self.meshes, mesh))
    }

    fn add_primitive(&mut self, faces: &[&GlbFace], material: usize) -> Value {
        let (mut positions, mut shading, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for face in faces {
            let first = positions.len() as u32;
            positions.extend(face.corners.iter().map(|corner| corner.0));
            shading.extend(face.corners.iter().map(|corner| corner.1));
            for corner in first + 2..positions.len() as u32 {
                indices.extend([first, corner - 1, corner]);
            }
        }
        let position_accessor = self.add_vectors(positions.iter().map(Vec3::to_array));
        let min = positions.iter().copied().fold(Vec3::MAX, Vec3::min);
        let max = positions.iter().copied().fold(Vec3::MIN, Vec3::max);
        self.accessors[position_accessor]["min"] = json!(min.to_array());
        self.accessors[position_accessor]["max"] = json!(max.to_array());

        // glTF requires unit normals, even on a sliver that has no direction.
        let normals = shading.iter().map(|shading| shading.normal.normalize_or(Vec3::Y).to_array());
        let mut primitive = json!({
            "attributes": {"POSITION": position_accessor, "NORMAL": self.add_vectors(normals)},
            "indices": self.add_indices(&indices, positions.len()),
        });
        if let Some(record) = self.materials.get(material) {
            primitive["material"] = material.into();
            if !record["pbrMetallicRoughness"]["baseColorTexture"].is_null() {
                primitive["attributes"]["TEXCOORD_0"] =
                    self.add_vectors(shading.iter().map(|own| own.uv.to_array())).into();
            }
        }
        if shading.iter().any(|shading| shading.color != [255; 4]) {
            let linear = |&Shading { color: [red, green, blue, opacity], .. }: &Shading| {
                [linear_from_srgb(red), linear_from_srgb(green), linear_from_srgb(blue), f32::from(opacity) / 255.0]
            };
            primitive["attributes"]["COLOR_0"] = self.add_vectors(shading.iter().map(linear)).into();
        }
        primitive
    }

    fn add_vectors<const WIDTH: usize>(&mut self, vectors: impl ExactSizeIterator<Item = [f32; WIDTH]>) -> usize {
        let count = vectors.len();
        let view = self.add_view(vectors.flatten().flat_map(f32::to_le_bytes), Some(VERTEX_BUFFER));
        self.add_accessor(view, FLOAT, &format!("VEC{WIDTH}"), count)
    }

    fn add_indices(&mut self, indices: &[u32], vertex_count: usize) -> usize {
        // The index 65,535 is reserved, so shorts reach that many vertices and no more.
        let (component, width) =
            if vertex_count <= usize::from(u16::MAX) { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(width));
        let view = self.add_view(bytes, Some(INDEX_BUFFER));
        self.add_accessor(view, component, "SCALAR", indices.len())
    }

    fn add_accessor(&mut self, view: usize, component: u32, kind: &str, count: usize) -> usize {
        let accessor = json!({"bufferView": view, "componentType": component, "type": kind, "count": count});
        push(&mut self.accessors, accessor)
    }

    fn add_view(&mut self, bytes: impl Iterator<Item = u8>, target: Option<u32>) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        let length = self.binary.len() - offset;
        pad(&mut self.binary, 0);
        let mut view = json!({"buffer": 0, "byteOffset": offset, "byteLength": length});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        push(&mut self.views, view)
    }

    fn finish(self, scenes: Value) -> Vec<u8> {
        let mut document = json!({
            "asset": {"version": "2.0", "generator": "Topple"},
            "scene": 0,
            "scenes": scenes,
        });
        // glTF forbids empty lists and empty buffers.
        for (key, list) in [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", self.materials),
            ("textures", self.textures),
            ("samplers", self.samplers),
            ("images", self.images),
            ("accessors", self.accessors),
            ("bufferViews", self.views),
        ] {
            if !list.is_empty() {
                document[key] = Value::Array(list);
            }
        }
        if !self.binary.is_empty() {
            document["buffers"] = json!([{"byteLength": self.binary.len()}]);
        }
        let mut text = document.to_string().into_bytes();
        pad(&mut text, b' ');

        let mut glb = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
        for (kind, data) in [(b"JSON", text), (b"BIN\0", self.binary)] {
            if !data.is_empty() {
                glb.extend((data.len() as u32).to_le_bytes());
                glb.extend(kind);
                glb.extend(data);
            }
        }
        let length = glb.len() as u32;
        glb[8..12].copy_from_slice(&length.to_le_bytes());
        glb
    }
}

fn push(list: &mut Vec<Value>, record: Value) -> usize {
    list.push(record);
    list.len() - 1
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}

/// Rounded, because the last digit of `powf` differs between platforms.
pub fn linear_from_srgb(channel: u8) -> f32 {
    let encoded = f64::from(channel) / 255.0;
    let linear = if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
    ((linear * 1e6).round() / 1e6) as f32
}

#[cfg(test)]
mod tests;
