//! Writes a tree of flat-shaded polygons as a binary glTF.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use topple_sim::math::Vec3;

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

#[derive(Clone, Debug, PartialEq)]
pub struct GlbMaterial {
    pub name: String,
    pub srgb: [u8; 3],
    pub opacity: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GlbFace {
    /// A convex polygon, counter-clockwise from outside, in the node's own space.
    /// One with fewer than three corners, or any that is not finite, is left out.
    pub corners: Vec<Vec3>,
    pub normal: Vec3,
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

/// The same input gives the same bytes. The format cannot hold more than 4 GiB.
pub fn encode(root: &GlbNode, materials: &[GlbMaterial]) -> Vec<u8> {
    let mut writer = Writer { materials: materials.iter().map(material_json).collect(), ..Writer::default() };
    writer.add_node(root);
    writer.finish()
}

#[derive(Default)]
struct Writer {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    binary: Vec<u8>,
}

impl Writer {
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
            if face.corners.len() >= 3 && face.corners.iter().all(|corner| corner.is_finite()) {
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
        let (mut positions, mut normals, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for face in faces {
            let first = positions.len() as u32;
            positions.extend(&face.corners);
            normals.resize(positions.len(), unit_normal(face));
            for corner in first + 2..positions.len() as u32 {
                indices.extend([first, corner - 1, corner]);
            }
        }
        let position_accessor = self.add_vectors(&positions);
        let min = positions.iter().copied().fold(Vec3::MAX, Vec3::min);
        let max = positions.iter().copied().fold(Vec3::MIN, Vec3::max);
        self.accessors[position_accessor]["min"] = json!(min.to_array());
        self.accessors[position_accessor]["max"] = json!(max.to_array());

        let mut primitive = json!({
            "attributes": {"POSITION": position_accessor, "NORMAL": self.add_vectors(&normals)},
            "indices": self.add_indices(&indices, positions.len()),
        });
        if material < self.materials.len() {
            primitive["material"] = material.into();
        }
        primitive
    }

    fn add_vectors(&mut self, vectors: &[Vec3]) -> usize {
        let numbers = vectors.iter().flat_map(Vec3::to_array);
        let view = self.add_view(numbers.flat_map(f32::to_le_bytes), VERTEX_BUFFER);
        self.add_accessor(view, FLOAT, "VEC3", vectors.len())
    }

    fn add_indices(&mut self, indices: &[u32], vertex_count: usize) -> usize {
        // The index 65,535 is reserved, so shorts reach that many vertices and no more.
        let (component, width) =
            if vertex_count <= usize::from(u16::MAX) { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(width));
        let view = self.add_view(bytes, INDEX_BUFFER);
        self.add_accessor(view, component, "SCALAR", indices.len())
    }

    fn add_accessor(&mut self, view: usize, component: u32, kind: &str, count: usize) -> usize {
        let accessor = json!({"bufferView": view, "componentType": component, "type": kind, "count": count});
        push(&mut self.accessors, accessor)
    }

    fn add_view(&mut self, bytes: impl Iterator<Item = u8>, target: u32) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        let length = self.binary.len() - offset;
        pad(&mut self.binary, 0);
        let view = json!({"buffer": 0, "byteOffset": offset, "byteLength": length, "target": target});
        push(&mut self.views, view)
    }

    fn finish(self) -> Vec<u8> {
        let mut document = json!({
            "asset": {"version": "2.0", "generator": "Topple"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
        });
        // glTF forbids empty lists and empty buffers.
        for (key, list) in [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", self.materials),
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

/// glTF requires unit normals, even on a sliver that has no direction.
fn unit_normal(face: &GlbFace) -> Vec3 {
    face.normal.try_normalize().unwrap_or(Vec3::Y)
}

fn material_json(material: &GlbMaterial) -> Value {
    let [red, green, blue] = material.srgb.map(linear_from_srgb);
    let is_translucent = material.opacity < 1.0;
    let opacity = if is_translucent { material.opacity.max(0.0) } else { 1.0 };
    json!({
        "name": material.name,
        "alphaMode": if is_translucent { "BLEND" } else { "OPAQUE" },
        "pbrMetallicRoughness": {
            "baseColorFactor": [red, green, blue, opacity],
            "metallicFactor": 0.0,
            "roughnessFactor": if is_translucent { 0.1 } else { 0.9 },
        },
    })
}

/// Rounded, because the last digit of `powf` differs between platforms.
fn linear_from_srgb(channel: u8) -> f64 {
    let encoded = f64::from(channel) / 255.0;
    let linear = if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
    (linear * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use gltf::Gltf;

    use super::*;

    fn square(material: usize) -> GlbFace {
        GlbFace { corners: vec![Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y], normal: Vec3::Z * 2.0, material }
    }

    fn materials() -> [GlbMaterial; 2] {
        [("brick", 1.0), ("glass", 0.25)].map(|(name, opacity)| GlbMaterial {
            name: name.into(),
            srgb: [255, 128, 0],
            opacity,
        })
    }

    fn node(faces: Vec<GlbFace>) -> GlbNode {
        GlbNode { faces, ..GlbNode::default() }
    }

    fn indices(file: &Gltf, primitive: &gltf::Primitive) -> Vec<u32> {
        let reader = primitive.reader(|_| file.blob.as_deref());
        reader.read_indices().unwrap().into_u32().collect()
    }

    #[test]
    fn a_tree_reads_back() {
        let mut root = node(Vec::new());
        root.children.push(GlbNode {
            name: "café \"7\"\\".into(),
            translation: Vec3::new(1.0, 2.0, 3.0),
            extras: json!({"chunk": 7}),
            ..node(vec![square(1), square(0), square(1)])
        });
        let bytes = encode(&root, &materials());
        assert_eq!(bytes, encode(&root, &materials()));

        let file = Gltf::from_slice(&bytes).unwrap();
        let top = file.default_scene().unwrap().nodes().next().unwrap();
        assert!(top.mesh().is_none() && top.extras().is_none());
        let child = top.children().next().unwrap();
        assert_eq!(child.name(), Some("café \"7\"\\"));
        assert_eq!(child.transform().decomposed().0, [1.0, 2.0, 3.0]);
        assert_eq!(child.extras().as_ref().unwrap().get(), r#"{"chunk":7}"#);

        let primitives: Vec<_> = child.mesh().unwrap().primitives().collect();
        let [brick, glass] = primitives.as_slice() else {
            panic!("expected one primitive for each material");
        };
        assert_eq!(indices(&file, glass), [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]);
        let reader = brick.reader(|_| file.blob.as_deref());
        assert!(reader.read_positions().unwrap().map(Vec3::from).eq(square(0).corners));
        assert!(reader.read_normals().unwrap().eq([[0.0, 0.0, 1.0]; 4]));
        assert_eq!(brick.bounding_box().max, [1.0, 1.0, 0.0]);
        assert_eq!(glass.material().alpha_mode(), gltf::material::AlphaMode::Blend);
        let color = glass.material().pbr_metallic_roughness().base_color_factor();
        assert_eq!(color, [1.0, 0.215861, 0.0, 0.25]);
    }

    #[test]
    fn indices_widen_for_a_large_mesh() {
        let file = Gltf::from_slice(&encode(&node(vec![square(0); 16_385]), &[])).unwrap();
        let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
        assert_eq!(indices(&file, &primitive).last(), Some(&65_539));
    }

    #[test]
    fn unusable_faces_leave_no_mesh_or_buffer() {
        let (mut line, mut broken) = (square(0), square(0));
        line.corners.truncate(2);
        broken.corners[0] = Vec3::NAN;
        let file = Gltf::from_slice(&encode(&node(vec![line, broken]), &materials())).unwrap();
        assert_eq!((file.meshes().len(), file.buffers().len()), (0, 0));
        assert!(file.blob.is_none());
    }
}
