//! A batch's material as Bevy's.

use super::texture::{Encoding, decode};
use bevy::prelude::*;
use std::sync::Arc;
use topple_sim::archetype::Alpha;
use topple_sim::draw::Material;

pub fn standard_material(material: &Material, images: &mut Assets<Image>) -> StandardMaterial {
    let Material { finish, images: [color, roughness, normals, emission], .. } = material;
    let mut texture = |file: &Option<Arc<[u8]>>, encoding| match decode(file.as_ref()?, encoding, finish) {
        Ok(image) => Some(images.add(image)),
        Err(error) => {
            warn!("The material `{}` is drawn without one of its images: {error}", finish.name);
            None
        }
    };
    let mut standard = StandardMaterial {
        base_color: LinearRgba::from_f32_array(finish.color).into(),
        base_color_texture: texture(color, Encoding::Srgb),
        perceptual_roughness: finish.roughness,
        metallic: finish.metalness,
        metallic_roughness_texture: texture(roughness, Encoding::Linear),
        normal_map_texture: texture(normals, Encoding::Linear),
        emissive: LinearRgba::from_f32_array_no_alpha(finish.emission),
        emissive_texture: texture(emission, Encoding::Srgb),
        alpha_mode: match finish.alpha {
            Alpha::Mask { cutoff } => AlphaMode::Mask(cutoff),
            Alpha::Blend => AlphaMode::Blend,
            Alpha::Opaque => AlphaMode::Opaque,
        },
        double_sided: finish.is_double_sided,
        ..default()
    };
    if finish.is_double_sided {
        standard.cull_mode = None;
    }
    standard
}
