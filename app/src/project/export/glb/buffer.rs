//! A glTF's binary data, with the views and accessors that name it.

use super::{pad, push};
use gltf::json::accessor::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
pub use gltf::json::buffer::ARRAY_BUFFER as VERTICES;
use gltf::json::buffer::ELEMENT_ARRAY_BUFFER as INDICES;
use serde_json::{Value, json};
use std::collections::HashMap;

/// An accessor's content is its bytes, component type, width and target, and whether it has bounds.
type Content = (Vec<u8>, u32, usize, Option<u32>, bool);

#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
    known: HashMap<Content, usize>,
}

impl Buffer {
    pub fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.bytes.extend(bytes);
        pad(&mut self.bytes, 0);
        if let Some(target) = target {
            view["target"] = target.into();
        }
        push(&mut self.views, view)
    }

    /// glTF wants the bounds of positions and of times.
    pub fn add_floats<const WIDTH: usize>(
        &mut self,
        items: impl ExactSizeIterator<Item = [f32; WIDTH]> + Clone,
        target: Option<u32>,
        has_bounds: bool,
    ) -> usize {
        let bytes = items.clone().flatten().flat_map(f32::to_le_bytes).collect();
        let accessor = self.add_accessor((bytes, FLOAT, WIDTH, target, has_bounds), items.len());
        if !has_bounds {
            return accessor;
        }
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = items.clone().reduce(|a, b| std::array::from_fn(|axis| pick(a[axis], b[axis])));
            self.accessors[accessor][key] = json!(bound.map(Vec::from));
        }
        accessor
    }

    pub fn add_indices(&mut self, indices: &[u32], vertex_count: usize) -> usize {
        // The index 65,535 is reserved, so shorts reach that many vertices and no more.
        let (component, size) =
            if vertex_count <= usize::from(u16::MAX) { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)).collect();
        self.add_accessor((bytes, component, 1, Some(INDICES), false), indices.len())
    }

    fn add_accessor(&mut self, content: Content, count: usize) -> usize {
        if let Some(&known) = self.known.get(&content) {
            return known;
        }
        let (ref bytes, component, width, target, _) = content;
        let kind = if width == 1 { "SCALAR".into() } else { format!("VEC{width}") };
        let view = self.add_view(bytes, target);
        let accessor = json!({"bufferView": view, "componentType": component, "type": kind, "count": count});
        *self.known.entry(content).or_insert(push(&mut self.accessors, accessor))
    }
}
