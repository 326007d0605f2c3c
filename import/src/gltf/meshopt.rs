//! Decodes a buffer view that Meshopt has compressed.

use crate::error::Cause;
use serde::Deserialize;

/// The extension's record of a view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// The decoder takes its stride from a type's size.
#[derive(Clone)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

fn vertices<const WORDS: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>> {
    Some(meshopt::decode_vertex_buffer::<Vertex<WORDS>>(bytes, count).ok()?.into_iter().flat_map(|own| own.0).collect())
}

impl Compressed {
    pub fn decoded_bytes(&self) -> u64 {
        (self.count as u64).saturating_mul(self.byte_stride as u64)
    }

    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<u8>, Cause> {
        fn as_bytes<T: bytemuck::Pod>(items: Vec<T>) -> Vec<u8> {
            bytemuck::cast_slice(&items).to_vec()
        }
        let count = self.count;
        let decoded = match (self.mode, self.byte_stride) {
            (Mode::Triangles, _) if !count.is_multiple_of(3) => None,
            (Mode::Triangles, 2) => meshopt::decode_index_buffer::<u16>(bytes, count).ok().map(as_bytes),
            (Mode::Triangles, 4) => meshopt::decode_index_buffer::<u32>(bytes, count).ok().map(as_bytes),
            (Mode::Indices, 2) => meshopt::decode_index_sequence::<u16>(bytes, count).ok().map(as_bytes),
            (Mode::Indices, 4) => meshopt::decode_index_sequence::<u32>(bytes, count).ok().map(as_bytes),
            (Mode::Attributes, _) => self.attributes(bytes).map(as_bytes),
            _ => None,
        };
        decoded.ok_or_else(|| Cause::damaged("its Meshopt data cannot be decoded"))
    }

    fn attributes(&self, bytes: &[u8]) -> Option<Vec<u32>> {
        macro_rules! by_stride {
            ($($words:literal)*) => {
                match self.byte_stride {
                    $(stride if stride == $words * 4 => vertices::<$words>(bytes, self.count),)*
                    _ => None,
                }
            };
        }
        let mut words = by_stride!(
            1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40
            41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
        )?;
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Quaternion, 8) => meshopt::decode_filter_quat(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(words.as_chunks_mut().0),
            (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Color, 8) => meshopt::decode_filter_color::<u16>(bytemuck::cast_slice_mut(&mut words)),
            _ => return None,
        }
        Some(words)
    }
}
