//! A glTF's materials. A flaw in one is only a warning.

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
        let texture = material.and_then(|index| document.materials.get(index)).map_or(&Value::Null, first_texture);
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

/// Returns a material's textures, in the order of [`Finish::images`].
fn textures(material: &Value) -> [&Value; 4] {
    let roughness = &material["pbrMetallicRoughness"]["metallicRoughnessTexture"];
    [base(material).1, roughness, &material["normalTexture"], &material["emissiveTexture"]]
}

/// Returns the texture whose mapping and sampler all of a material's follow.
fn first_texture(material: &Value) -> &Value {
    textures(material).into_iter().find(|texture| !texture.is_null()).unwrap_or(&Value::Null)
}

/// Returns the index of a texture's image. An extension may name it, and then a plain one may be there beside it.
fn source_of(texture: &Value) -> &Value {
    let others = ["EXT_texture_webp", "KHR_texture_basisu"].map(|name| &texture["extensions"][name]["source"]);
    [&texture["source"]].into_iter().chain(others).find(|source| !source.is_null()).unwrap_or(&Value::Null)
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
        finish.color = [0, 1, 2, 3].map(|channel| share(&base(material).0[channel], 1.0));
        finish.alpha = match material["alphaMode"].as_str() {
            Some("BLEND") => Alpha::Blend,
            Some("MASK") => Alpha::Mask { cutoff: share(&material["alphaCutoff"], 0.5) },
            _ => Alpha::Opaque,
        };
        let (usual, extensions) = (&material["pbrMetallicRoughness"], &material["extensions"]);
        if extensions["KHR_materials_pbrSpecularGlossiness"].is_null() {
            [finish.roughness, finish.metalness] =
                ["roughnessFactor", "metallicFactor"].map(|key| share(&usual[key], 1.0));
        }
        finish.normal_scale = material["normalTexture"]["scale"].as_f64().unwrap_or(1.0).clamp(-100.0, 100.0) as f32;
        finish.emission = [0, 1, 2].map(|channel| share(&material["emissiveFactor"][channel], 0.0));
        finish.transmission = share(&extensions["KHR_materials_transmission"]["transmissionFactor"], 0.0);
        finish.is_double_sided = material["doubleSided"] == true;

        let record_of = |texture: &Value| item(&document.textures, &texture["index"]).unwrap_or(&Value::Null);
        let sampler = item(&document.samplers, &record_of(first_texture(material))["sampler"]).unwrap_or(&Value::Null);
        finish.is_pixelated = sampler["magFilter"] == NEAREST;
        finish.wrap = ["wrapS", "wrapT"].map(|key| match sampler[key].as_u64() {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let name = finish.name.clone();
        for (slot, texture) in finish.images_mut().into_iter().zip(textures(material)).filter(|(_, own)| !own.is_null())
        {
            let source = source_of(record_of(texture));
            let read = || {
                model.add_image(
                    &buffers.image(item(&document.images, source).ok_or("names no image that can be read")?)?,
                )
            };
            match images.entry(source.as_u64().unwrap_or(u64::MAX)).or_insert_with(read) {
                Ok(image) => *slot = Some(*image),
                Err(cause) => model.warnings.push(format!("the texture of `{name}` {cause}, and is left out")),
            }
        }
        model.finishes.push(finish);
    }
}
