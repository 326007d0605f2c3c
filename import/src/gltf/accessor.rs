//! Typed, bounds-checked lists of numbers: interleaved, quantised or sparse.
//!
//! Elements are decoded on demand, so a count in the file never decides an allocation.

use super::buffers::{Buffers, View, slice};
use super::document::Document;
use super::draco::Decoded;
use crate::MAX_TRIANGLES;
use crate::error::{Cause, look_up};
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked::Valid;
use std::collections::HashMap;

/// A list whose elements are `WIDTH` numbers each.
pub(super) struct Accessor<'a, const WIDTH: usize> {
    count: usize,
    component: ComponentType,
    /// The number that stands for 1, if the elements are normalised.
    full_scale: Option<f64>,
    /// The stored elements. Without them, every element that is not replaced is zero.
    elements: Option<Elements<'a>>,
    replaced: HashMap<usize, &'a [u8]>,
}

impl<'a, const WIDTH: usize> Accessor<'a, WIDTH> {
    /// Opens an accessor and checks its bounds. `role` names its content in messages, such as "vertex positions".
    pub fn open(document: &Document, buffers: &'a Buffers, index: usize, role: &str) -> Result<Self, Cause> {
        let damaged = |what| Cause::Damaged(format!("its {role} (accessor {index}) {what}"));
        let accessor = look_up(&document.accessors, index, "accessor")?;
        let component = match (accessor.component_type, accessor.type_, WIDTH) {
            (Valid(component), Valid(Type::Scalar), 1)
            | (Valid(component), Valid(Type::Vec2), 2)
            | (Valid(component), Valid(Type::Vec3), 3)
            | (Valid(component), Valid(Type::Vec4), 4) => component.0,
            _ => return Err(damaged("are of the wrong type")),
        };
        let count = count(document, index)?;
        let element_bytes = component.size() * WIDTH;

        let mut elements = None;
        if let Some(view) = accessor.buffer_view {
            let view = buffers.view(view.value())?;
            let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
            let fitted = Elements::fit(&view, offset, count, element_bytes);
            elements = Some(fitted.ok_or_else(|| damaged("do not fit in their data"))?);
        }
        let mut replaced = HashMap::new();
        if let Some(sparse) = &accessor.sparse {
            let indices = buffers.view(sparse.indices.buffer_view.value())?;
            let values = buffers.view(sparse.values.buffer_view.value())?;
            replaced = replacements(sparse, &indices, &values, count, element_bytes)
                .ok_or_else(|| damaged("have sparse entries that are out of range"))?;
        }
        Ok(Self {
            count,
            component,
            full_scale: full_scale(component).filter(|_| accessor.normalized),
            elements,
            replaced,
        })
    }

    /// Opens an accessor of a primitive, whose content Draco may have held.
    pub fn open_in(
        decoded: &'a Decoded,
        document: &Document,
        buffers: &'a Buffers,
        index: usize,
        role: &str,
    ) -> Result<Self, Cause> {
        let stored = Self::open(document, buffers, index, role)?;
        let Some(bytes) = decoded.get(&index) else { return Ok(stored) };
        let (component, element_bytes) = (if WIDTH == 1 { ComponentType::U32 } else { ComponentType::F32 }, 4 * WIDTH);
        let elements = Some(Elements { bytes, stride: element_bytes, element_bytes });
        Ok(Self { count: bytes.len() / element_bytes, component, elements, ..stored })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn holds_indices(&self) -> bool {
        is_unsigned(self.component) && self.full_scale.is_none()
    }

    /// Returns an element, or `None` past the end. An `f64` holds every component type exactly.
    pub fn get(&self, index: usize) -> Option<[f64; WIDTH]> {
        if index >= self.count {
            return None;
        }
        let bytes = match (self.replaced.get(&index), &self.elements) {
            (Some(bytes), _) => bytes,
            (None, Some(elements)) => elements.get(index)?,
            (None, None) => return Some([0.0; WIDTH]),
        };
        let mut element = [0.0; WIDTH];
        for (value, bytes) in element.iter_mut().zip(bytes.chunks(self.component.size())) {
            let number = number(bytes, self.component)?;
            *value = self.full_scale.map_or(number, |full_scale| (number / full_scale).max(-1.0));
        }
        Some(element)
    }
}

/// Returns how many elements an accessor claims to have, without touching its data.
pub(super) fn count(document: &Document, index: usize) -> Result<usize, Cause> {
    let accessor = look_up(&document.accessors, index, "accessor")?;
    Ok(usize::try_from(accessor.count.0).unwrap_or(usize::MAX))
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    element_bytes: usize,
}

impl<'a> Elements<'a> {
    fn fit(view: &View<'a>, offset: u64, count: usize, element_bytes: usize) -> Option<Self> {
        let stride = view.stride.unwrap_or(element_bytes);
        if stride < element_bytes {
            return None;
        }
        let length = match count.checked_sub(1) {
            Some(last) => last.checked_mul(stride)?.checked_add(element_bytes)?,
            None => 0,
        };
        Some(Self { bytes: slice(view.bytes, offset, length as u64)?, stride, element_bytes })
    }

    fn get(&self, index: usize) -> Option<&'a [u8]> {
        let start = index.checked_mul(self.stride)?;
        self.bytes.get(start..)?.get(..self.element_bytes)
    }
}

fn replacements<'a>(
    sparse: &Sparse,
    indices: &View,
    values: &View<'a>,
    accessor_count: usize,
    element_bytes: usize,
) -> Option<HashMap<usize, &'a [u8]>> {
    let Valid(index_type) = sparse.indices.component_type else {
        return None;
    };
    let index_type = index_type.0;
    let count = usize::try_from(sparse.count.0).ok()?;
    if !is_unsigned(index_type) || count > accessor_count.min(3 * MAX_TRIANGLES) {
        return None;
    }
    let indices = Elements::fit(indices, sparse.indices.byte_offset.0, count, index_type.size())?;
    let values = Elements::fit(values, sparse.values.byte_offset.0, count, element_bytes)?;
    (0..count)
        .map(|entry| {
            let index = number(indices.get(entry)?, index_type)? as usize;
            (index < accessor_count).then_some((index, values.get(entry)?))
        })
        .collect()
}

fn is_unsigned(component: ComponentType) -> bool {
    use ComponentType::{U8, U16, U32};
    matches!(component, U8 | U16 | U32)
}

fn full_scale(component: ComponentType) -> Option<f64> {
    let bits = 8 * component.size() as i32 - i32::from(!is_unsigned(component));
    (component != ComponentType::F32).then(|| 2f64.powi(bits) - 1.0)
}

fn number(bytes: &[u8], component: ComponentType) -> Option<f64> {
    use ComponentType::{F32, I8, I16, U8, U16, U32};
    Some(match component {
        I8 => i8::from_le_bytes(*bytes.first_chunk()?).into(),
        U8 => u8::from_le_bytes(*bytes.first_chunk()?).into(),
        I16 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
        U16 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
        U32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
        F32 => f32::from_le_bytes(*bytes.first_chunk()?).into(),
    })
}
