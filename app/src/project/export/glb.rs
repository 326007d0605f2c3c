//! Writes a tree of meshes as a binary glTF.

mod buffer;

use buffer::Buffer;
use gltf::json::texture::{CLAMP_TO_EDGE, LINEAR, MIRRORED_REPEAT, NEAREST, REPEAT};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use topple_sim::Id;
use topple_sim::archetype::{Alpha, Finish, Wrap};
use topple_sim::math::{Pose, Vec3, linear_from_srgb};

const TRANSMISSION: &str = "KHR_materials_transmission";
const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

#[derive(Clone, Debug, Default)]
pub struct Primitive {
    /// Positions are in the node's own space. A primitive with no triangles, or a position that is not finite, is left
    /// out.
    pub positions: Vec<Vec3>,
    pub normals: Vec<[f32; 3]>,
    /// A primitive may have no texture coordinates.
    pub uvs: Vec<[f32; 2]>,
    pub colors: Vec<[u8; 4]>,
    pub indices: Vec<u32>,
    /// A position in the list of materials. Past its end, it gets glTF's default.
    pub material: usize,
}

#[derive(Clone, Debug)]
pub struct Material {
    pub finish: Finish,
    /// How often its image repeats for each unit of the texture coordinates, if not once.
    pub repeats: Option<[f32; 2]>,
}

impl From<Finish> for Material {
    fn from(finish: Finish) -> Self {
        Self { finish, repeats: None }
    }
}

/// Keys, each with its time in seconds.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub poses: Vec<(f32, Pose)>,
    /// glTF has no visibility, so a node that is not shown has a scale of zero.
    pub is_shown: Vec<(f32, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub translation: Vec3,
    pub primitives: Vec<Primitive>,
    /// Left out when null. Blender and most engines read it only if it is an object.
    pub extras: Value,
    pub track: Track,
    pub children: Vec<Node>,
}

/// Each root is a scene, and the first is the one to show. The same input gives the same bytes.
pub fn encode(roots: &[Node], materials: &[Material], images: &[Arc<[u8]>]) -> Vec<u8> {
    let mut writer = Writer::default();
    for bytes in images {
        let kind = if bytes.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
        writer.images.push(json!({"bufferView": writer.buffer.add_view(bytes, None), "mimeType": kind}));
    }
    materials.iter().for_each(|material| writer.add_material(material));
    let scenes = roots.iter().map(|root| json!({"name": root.name, "nodes": [writer.add_node(root)]})).collect();
    writer.finish(scenes, roots.first().map_or("", |root| &root.name))
}

#[derive(Default)]
struct Writer {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    /// Meshes are known by the text of their primitives, so that equal ones are written once.
    known_meshes: HashMap<String, usize>,
    materials: Vec<Value>,
    textures: Vec<Value>,
    samplers: Vec<Value>,
    images: Vec<Value>,
    channels: Vec<Value>,
    curves: Vec<Value>,
    extensions: BTreeSet<&'static str>,
    buffer: Buffer,
}

impl Writer {
    fn add_material(&mut self, Material { finish: material, repeats }: &Material) {
        let mut record = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.color,
                "metallicFactor": material.metalness,
                "roughnessFactor": material.roughness,
            },
        });
        match material.alpha {
            Alpha::Opaque => record["alphaMode"] = "OPAQUE".into(),
            Alpha::Blend => record["alphaMode"] = "BLEND".into(),
            Alpha::Mask { cutoff } => {
                record["alphaMode"] = "MASK".into();
                record["alphaCutoff"] = cutoff.into();
            }
        }
        if material.emission != [0.0; 3] {
            record["emissiveFactor"] = json!(material.emission);
        }
        if material.is_double_sided {
            record["doubleSided"] = true.into();
        }
        if material.transmission > 0.0 {
            record["extensions"][TRANSMISSION] = json!({"transmissionFactor": material.transmission});
            self.extensions.insert(TRANSMISSION);
        }
        let slots: [&[&str]; 4] = [
            &["pbrMetallicRoughness", "baseColorTexture"],
            &["pbrMetallicRoughness", "metallicRoughnessTexture"],
            &["normalTexture"],
            &["emissiveTexture"],
        ];
        for (image, slot) in material.images().into_iter().zip(slots).filter_map(|(image, slot)| Some((image?, slot))) {
            let [across, down] = material.wrap.map(|wrap| match wrap {
                Wrap::Repeat => REPEAT,
                Wrap::Mirror => MIRRORED_REPEAT,
                Wrap::Clamp => CLAMP_TO_EDGE,
            });
            let filter = if material.is_pixelated { NEAREST } else { LINEAR };
            let sampler = push(&mut self.samplers, json!({"wrapS": across, "wrapT": down, "magFilter": filter}));
            let texture = push(&mut self.textures, json!({"source": image.index(), "sampler": sampler}));
            let reference = slot.iter().fold(&mut record, |within, &key| &mut within[key]);
            *reference = json!({"index": texture});
            if let Some(repeats) = repeats {
                reference["extensions"][TEXTURE_TRANSFORM] = json!({"scale": repeats});
                self.extensions.insert(TEXTURE_TRANSFORM);
            }
        }
        if material.normal_image.is_some() {
            record["normalTexture"]["scale"] = material.normal_scale.into();
        }
        self.materials.push(record);
    }

    fn add_node(&mut self, node: &Node) -> usize {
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
        self.add_track(index, &node.track);
        if !node.children.is_empty() {
            let children: Value = node.children.iter().map(|child| self.add_node(child)).collect();
            self.nodes[index]["children"] = children;
        }
        index
    }

    fn add_track(&mut self, node: usize, Track { poses, is_shown }: &Track) {
        let scales = || is_shown.iter().map(|&(time, is_shown)| (time, [f32::from(is_shown); 3]));
        self.add_curve(
            node,
            "translation",
            poses.iter().map(|(time, pose)| (*time, pose.translation.to_array())).collect(),
        );
        self.add_curve(node, "rotation", poses.iter().map(|(time, pose)| (*time, pose.rotation.to_array())).collect());
        self.add_curve(node, "scale", scales().collect());
    }

    /// The first key is also the node's value at rest.
    fn add_curve<const WIDTH: usize>(&mut self, node: usize, path: &str, keys: Vec<(f32, [f32; WIDTH])>) {
        let Some((_, first)) = keys.first() else { return };
        self.nodes[node][path] = json!(first[..]);
        if keys.len() > 1 {
            let input = self.buffer.add_floats(keys.iter().map(|&(time, _)| [time]), None, true);
            let output = self.buffer.add_floats(keys.iter().map(|&(_, value)| value), None, false);
            let interpolation = if path == "scale" { "STEP" } else { "LINEAR" };
            let curve =
                push(&mut self.curves, json!({"input": input, "output": output, "interpolation": interpolation}));
            self.channels.push(json!({"sampler": curve, "target": {"node": node, "path": path}}));
        }
    }

    fn add_mesh(&mut self, node: &Node) -> Option<usize> {
        let is_usable =
            |own: &&Primitive| !own.indices.is_empty() && own.positions.iter().all(|corner| corner.is_finite());
        let primitives: Vec<Value> =
            node.primitives.iter().filter(is_usable).map(|own| self.add_primitive(own)).collect();
        let primitives = Some(primitives).filter(|primitives| !primitives.is_empty()).map(Value::Array)?;
        let known = self.known_meshes.entry(primitives.to_string());
        Some(*known.or_insert_with(|| push(&mut self.meshes, json!({"name": node.name, "primitives": primitives}))))
    }

    fn add_primitive(&mut self, own: &Primitive) -> Value {
        // To about a hundredth of a millimetre, so that twins in different places have the same bytes.
        let rounded = own.positions.iter().map(|&corner| ((corner * 65536.0).round() / 65536.0 + 0.0).to_array());
        let buffer = &mut self.buffer;
        let mut attributes = json!({
            "POSITION": buffer.add_floats(rounded, Some(buffer::VERTICES), true),
            "NORMAL": buffer.add_floats(own.normals.iter().copied(), Some(buffer::VERTICES), false),
        });
        if !own.uvs.is_empty() {
            attributes["TEXCOORD_0"] = buffer.add_floats(own.uvs.iter().copied(), Some(buffer::VERTICES), false).into();
        }
        if own.colors.iter().any(|&color| color != [255; 4]) {
            let linear = |&[red, green, blue, opacity]: &[u8; 4]| {
                [linear_from_srgb(red), linear_from_srgb(green), linear_from_srgb(blue), f32::from(opacity) / 255.0]
            };
            attributes["COLOR_0"] =
                buffer.add_floats(own.colors.iter().map(linear), Some(buffer::VERTICES), false).into();
        }
        let mut primitive =
            json!({"attributes": attributes, "indices": buffer.add_indices(&own.indices, own.positions.len())});
        if own.material < self.materials.len() {
            primitive["material"] = own.material.into();
        }
        primitive
    }

    fn finish(self, scenes: Value, name: &str) -> Vec<u8> {
        let animation = (!self.channels.is_empty())
            .then(|| json!({"name": name, "channels": self.channels, "samplers": self.curves}));
        let mut document = json!({
            "asset": {"version": "2.0", "generator": "Topple"},
            "scene": 0,
            "scenes": scenes,
        });
        // glTF forbids empty lists and empty buffers.
        for (key, list) in [
            ("extensionsUsed", self.extensions.into_iter().map(Value::from).collect()),
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", self.materials),
            ("textures", self.textures),
            ("samplers", self.samplers),
            ("images", self.images),
            ("animations", animation.into_iter().collect()),
            ("accessors", self.buffer.accessors),
            ("bufferViews", self.buffer.views),
        ] {
            if !list.is_empty() {
                document[key] = Value::Array(list);
            }
        }
        if !self.buffer.bytes.is_empty() {
            document["buffers"] = json!([{"byteLength": self.buffer.bytes.len()}]);
        }
        let mut text = document.to_string().into_bytes();
        pad(&mut text, b' ');

        let mut glb = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
        for (kind, data) in [(b"JSON", text), (b"BIN\0", self.buffer.bytes)] {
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

#[cfg(test)]
mod tests;
