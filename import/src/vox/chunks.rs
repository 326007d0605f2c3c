//! The records of a MagicaVoxel file. No count in it is believed beyond the bytes that follow.

use crate::Cause;
use std::collections::BTreeMap;
use topple_sim::math::IVec3;

/// The side of the largest model that the format's one-byte coordinates can fill.
const MAX_SIDE: i32 = 256;
/// A blended material that lets this share of the light through is glass.
const CLEAR: f32 = 0.3;

pub type Dictionary<'a> = BTreeMap<&'a str, &'a str>;

pub struct Model<'a> {
    pub size: IVec3,
    /// Each voxel is x, y, z and a colour, which is counted from 1.
    pub voxels: &'a [[u8; 4]],
}

pub enum Node<'a> {
    Transform {
        child: i32,
        layer: i32,
        frame: Dictionary<'a>,
    },
    Group(Vec<i32>),
    /// A shape holds the model of its first frame.
    Shape(Option<i32>),
}

#[derive(Default)]
pub struct Content<'a> {
    pub models: Vec<Model<'a>>,
    /// The scene's nodes by id, each with whether it is hidden.
    pub nodes: BTreeMap<i32, (Node<'a>, bool)>,
    pub hidden_layers: std::collections::BTreeSet<i32>,
    /// The file's own palette, which starts at colour 1.
    pub palette: Option<&'a [[u8; 4]]>,
    /// The `_type` of each colour that has one.
    pub kinds: BTreeMap<i32, &'a str>,
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], String> {
        let left = self.0.len();
        self.0.split_off(..count).ok_or_else(|| format!("claims {count} bytes where {left} are left"))
    }

    fn number(&mut self) -> Result<i32, String> {
        self.take(4).map(|bytes| i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    fn count(&mut self) -> Result<usize, String> {
        self.number().map(|number| number.cast_unsigned() as usize)
    }

    fn text(&mut self) -> Result<&'a str, String> {
        let length = self.count()?;
        // Only names are ever in another encoding, and none is used.
        Ok(str::from_utf8(self.take(length)?).unwrap_or_default())
    }

    fn dictionary(&mut self) -> Result<Dictionary<'a>, String> {
        (0..self.count()?).map(|_| Ok((self.text()?, self.text()?))).collect()
    }

    fn is_hidden(&mut self) -> Result<bool, String> {
        Ok(self.dictionary()?.get("_hidden") == Some(&"1"))
    }

    /// Reads a record's content, and its children.
    fn record(&mut self) -> Result<(Self, Self), String> {
        let (own, children) = (self.count()?, self.count()?);
        Ok((Self(self.take(own)?), Self(self.take(children)?)))
    }
}

impl<'a> Content<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, Cause> {
        if !file.starts_with(b"VOX ") || file.get(8..12) != Some(b"MAIN") {
            return Err(Cause::NotVox);
        }
        let damaged = |name: &[u8], at: usize, cause: String| {
            Cause::DamagedVox(format!("its {} record at byte {at} {cause}", name.escape_ascii()))
        };
        let mut after = Bytes(&file[12..]);
        let (_, mut records) = after.record().map_err(|cause| damaged(b"MAIN", 8, cause))?;
        let (mut content, mut size) = (Self::default(), None);
        while !records.0.is_empty() {
            let at = file.len() - after.0.len() - records.0.len();
            let name = records.take(4).map_err(|cause| damaged(b"last", at, cause))?;
            let added = records.record().and_then(|(bytes, _)| content.add(name, bytes, &mut size));
            added.map_err(|cause| damaged(name, at, cause))?;
        }
        Ok(content)
    }

    fn add(&mut self, name: &[u8], mut bytes: Bytes<'a>, size: &mut Option<IVec3>) -> Result<(), String> {
        match name {
            b"SIZE" => {
                let found = IVec3::new(bytes.number()?, bytes.number()?, bytes.number()?);
                if found.min_element() < 0 || found.max_element() > MAX_SIDE {
                    let IVec3 { x, y, z } = found;
                    return Err(format!("claims {x} by {y} by {z} cells, and a model has at most {MAX_SIDE} a side"));
                }
                *size = Some(found);
            }
            b"XYZI" => {
                let (size, count) = (size.take().ok_or("has no SIZE before it")?, bytes.count()?);
                self.models.push(Model { size, voxels: bytes.take(count.saturating_mul(4))?.as_chunks().0 });
            }
            b"RGBA" => self.palette = Some(bytes.take(255 * 4)?.as_chunks().0),
            b"MATL" => {
                let color = bytes.number()?;
                let material = bytes.dictionary()?;
                let is_clear = |key: &&str| {
                    material.get(key).is_some_and(|text| text.parse().is_ok_and(|share: f32| share >= CLEAR))
                };
                let kind = material.get("_type").copied();
                let is_glass = kind == Some("_blend") && ["_trans", "_alpha"].iter().any(is_clear);
                self.kinds.extend((if is_glass { Some("_glass") } else { kind }).map(|kind| (color, kind)));
            }
            // Older files number their kinds of material.
            b"MATT" => {
                let (color, kind) = (bytes.number()?, bytes.count()?);
                self.kinds.extend(["_diffuse", "_metal", "_glass"].get(kind).map(|&kind| (color, kind)));
            }
            b"LAYR" => {
                let layer = bytes.number()?;
                if bytes.is_hidden()? {
                    self.hidden_layers.insert(layer);
                }
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let (id, is_hidden) = (bytes.number()?, bytes.is_hidden()?);
                let node = match name {
                    b"nTRN" => {
                        let (child, _reserved, layer) = (bytes.number()?, bytes.number()?, bytes.number()?);
                        let frame = if bytes.count()? > 0 { bytes.dictionary()? } else { Dictionary::new() };
                        Node::Transform { child, layer, frame }
                    }
                    b"nGRP" => Node::Group((0..bytes.count()?).map(|_| bytes.number()).collect::<Result<_, _>>()?),
                    _ => Node::Shape((bytes.count()? > 0).then(|| bytes.number()).transpose()?),
                };
                self.nodes.insert(id, (node, is_hidden));
            }
            _ => {}
        }
        Ok(())
    }
}
