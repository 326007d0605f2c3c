//! Decodes a primitive that Draco has compressed.

use super::buffers::Buffers;
use super::document::Document;
use crate::MAX_TRIANGLES;
use crate::error::Cause;
use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::Primitive;
use gltf::json::validation::Checked::Valid;
use serde_json::Value;
use std::collections::HashMap;

/// The content of each of a primitive's accessors, by its index: `u32` for indices, and `f32` for the rest.
pub(super) type Decoded = HashMap<usize, Vec<u8>>;

/// `extension` is the primitive's record of its compressed data.
pub(super) fn decode(
    document: &Document,
    buffers: &Buffers,
    primitive: &Primitive,
    extension: &Value,
) -> Result<Decoded, Cause> {
    let view = extension["bufferView"].as_u64().ok_or_else(|| Cause::damaged("its Draco data is missing"))?;
    let limits =
        DecodeLimits::default().with_max_faces(MAX_TRIANGLES as u64).with_max_decoded_bytes(crate::MAX_FILE_BYTES);
    let (mut data, mut mesh) =
        (DecoderBuffer::new(buffers.view(view as usize)?.bytes).with_limits(limits), Mesh::new());
    let undecodable = |error| Cause::Damaged(format!("its Draco data cannot be decoded ({error})"));
    MeshDecoder::new().decode(&mut data, &mut mesh).map_err(undecodable)?;
    if mesh.num_points() > 3 * MAX_TRIANGLES {
        return Err(Cause::TooManyTriangles);
    }

    let mut decoded = Decoded::new();
    let corners = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes());
    decoded.extend(primitive.indices.map(|indices| (indices.value(), corners.collect())));
    for (semantic, accessor) in &primitive.attributes {
        let (Valid(semantic), Some(record)) = (semantic, document.accessors.get(accessor.value())) else { continue };
        let id = extension["attributes"][semantic.to_string()].as_u64();
        let (Some(own), Valid(kind)) = (id.and_then(|id| mesh.attribute_by_unique_id(id as u32)), record.type_) else {
            continue;
        };
        let values = own.read_f32s(mesh.num_points(), kind.multiplicity());
        decoded.insert(accessor.value(), values.into_iter().flat_map(f32::to_le_bytes).collect());
    }
    Ok(decoded)
}
