//! A glTF's materials, as far as they decide the base colour. A flaw in one is only a warning.

use super::buffers::Buffers;
use super::document::{Document, usable_name};
use crate::Model;
use serde_json::Value;
use std::collections::HashMap;
use topple_sim::ImageId;
use topple_sim::archetype::{Alpha, Finish, Wrap};
use topple_sim::math::{DVec2, Vec2};

const NEAREST: u64 = 9728;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

/// Which of a mesh's UV sets a material's texture follows, and how.
pub(super) struct UvMapping {
    pub set: u32,
    offset: DVec2,
    rotation: DVec2,
    scale: DVec2,
}

impl UvMapping {
    pub fn of(document: &Document, material: Option<usize>) -> Self {
        let texture =
            material.and_then(|index| document.materials.get(index)).map_or(&Value::Null, |material| base(material).1);
        let transform = &texture["extensions"]["KHR_texture_transform"];
        let pair = |key: &str, default: f64| {
            DVec2::from_array([0, 1].map(|axis| transform[key][axis].as_f64().unwrap_or(default)))
        };
        Self {
            set: transform["texCoord"].as_u64().or(texture["texCoord"].as_u64()).unwrap_or(0) as u32,
            offset: pair("offset", 0.0),
            // The rotation is counter-clockwise in an image whose y runs down.
            rotation: DVec2::from_angle(-transform["rotation"].as_f64().unwrap_or(0.0)),
            scale: pair("scale", 1.0),
        }
    }

    pub fn apply(&self, uv: [f64; 2]) -> Vec2 {
        let uv = (self.offset + self.rotation.rotate(DVec2::from_array(uv) * self.scale)).as_vec2();
        if uv.is_finite() { uv } else { Vec2::ZERO }
    }
}

/// Returns a material's colour and its texture, in either of the two ways that they are written.
fn base(material: &Value) -> (&Value, &Value) {
    match (&material["extensions"]["KHR_materials_pbrSpecularGlossiness"], &material["pbrMetallicRoughness"]) {
        (Value::Null, usual) => (&usual["baseColorFactor"], &usual["baseColorTexture"]),
        (older, _) => (&older["diffuseFactor"], &older["diffuseTexture"]),
    }
}

fn item<'a, T>(list: &'a [T], index: &Value) -> Option<&'a T> {
    list.get(usize::try_from(index.as_u64()?).ok()?)
}

/// Adds one finish for each material, in order.
pub(super) fn add(document: &Document, buffers: &Buffers, model: &mut Model) {
    let mut images: HashMap<u64, Result<ImageId, String>> = HashMap::new();
    for (index, material) in document.materials.iter().enumerate() {
        let mut finish = Finish::new(
            usable_name(material["name"].as_str()).unwrap_or_else(|| format!("material {}", index + 1)).as_str(),
        );
        let share = |value: &Value, default: f64| value.as_f64().unwrap_or(default).clamp(0.0, 1.0) as f32;
        let (color, texture) = base(material);
        finish.color = [0, 1, 2, 3].map(|channel| share(&color[channel], 1.0));
        finish.alpha = match material["alphaMode"].as_str() {
            Some("BLEND") => Alpha::Blend,
            Some("MASK") => Alpha::Mask { cutoff: share(&material["alphaCutoff"], 0.5) },
            _ => Alpha::Opaque,
        };
        if !texture.is_null() {
            let texture = item(&document.textures, &texture["index"]).unwrap_or(&Value::Null);
            let sampler = item(&document.samplers, &texture["sampler"]).unwrap_or(&Value::Null);
            finish.is_pixelated = sampler["magFilter"] == NEAREST;
            finish.wrap = ["wrapS", "wrapT"].map(|key| match sampler[key].as_u64() {
                Some(CLAMP_TO_EDGE) => Wrap::Clamp,
                Some(MIRRORED_REPEAT) => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
            let read = || {
                let image = item(&document.images, &texture["source"]).ok_or("is not a PNG or JPEG file")?;
                model.add_image(&buffers.image(image)?)
            };
            match images.entry(texture["source"].as_u64().unwrap_or(u64::MAX)).or_insert_with(read) {
                Ok(image) => finish.image = Some(*image),
                Err(cause) => model.warnings.push(format!("the texture of `{}` {cause}, and is left out", finish.name)),
            }
        }
        model.finishes.push(finish);
    }
}
