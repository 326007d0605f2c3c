//! An FBX file's materials, as `ufbx` maps each program's own to common terms. A flaw in one is only a warning.

use crate::{Model, Resolver, images};
use std::path::Path;
use topple_sim::archetype::{Alpha, Finish, Wrap};
use ufbx::{Material, MaterialMap, Texture};

fn shares(map: &MaterialMap, default: f32) -> [f32; 3] {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    [x, y, z].map(|value| if map.has_value && value.is_finite() { value.clamp(0.0, 1.0) as f32 } else { default })
}

/// Returns a texture's file, which is embedded, or lies where the model says, or beside it.
fn content(texture: &Texture, resolver: &dyn Resolver, model: &mut Model) -> Result<Vec<u8>, String> {
    if !texture.content.is_empty() {
        return Ok(texture.content.to_vec());
    }
    let named = if texture.relative_filename.is_empty() { &texture.filename } else { &texture.relative_filename };
    let beside = named.rsplit(['/', '\\']).next().unwrap_or_default();
    let found = model.side_file(resolver, Path::new(""), named);
    let found = found.or_else(|cause| model.side_file(resolver, Path::new(""), beside).map_err(|_| cause));
    found.map(|(_, bytes)| bytes).map_err(|cause| format!("\"{named}\" {cause}"))
}

/// Reads the texture of a map, if it has one, and warns if that fails.
fn take<T>(
    (map, name): (&MaterialMap, &str),
    resolver: &dyn Resolver,
    model: &mut Model,
    use_it: impl FnOnce(&mut Model, &[u8]) -> Result<T, String>,
) -> Option<T> {
    let texture = map.texture.as_ref()?.file_textures.first()?;
    let taken = content(texture, resolver, model).and_then(|bytes| use_it(model, &bytes));
    taken.map_err(|cause| model.warnings.push(format!("the texture of `{name}` {cause}, and is left out"))).ok()
}

pub(super) fn add(material: &Material, resolver: &dyn Resolver, model: &mut Model) {
    let (pbr, name) = (&material.pbr, super::short(&material.element.name));
    let mut finish = Finish::new(name.as_str());
    finish.image = take((&pbr.base_color, &name), resolver, model, Model::add_image);
    finish.normal_image = take((&pbr.normal_map, &name), resolver, model, Model::add_normals);
    finish.emission_image = take((&pbr.emission_color, &name), resolver, model, Model::add_image);
    let maps = [&pbr.roughness, &pbr.metalness]
        .map(|map| take((map, &name), resolver, model, |_, bytes| images::decode(bytes)));
    finish.roughness_image = model.add_roughness(maps.each_ref().map(Option::as_ref));

    // A texture replaces the value, as it does in the programs that write these files.
    let unless = |has_texture: bool, map, default| if has_texture { [1.0; 3] } else { shares(map, default) };
    let [red, green, blue] = unless(finish.image.is_some(), &pbr.base_color, 0.8);
    // Programs disagree on their factors of transparency, and all write this beside them.
    let written = ufbx::find_prop(&material.element.props, "Opacity").map(|prop| prop.value_vec4.x as f32);
    let opacity = written.filter(|&opacity| opacity > 0.0 && opacity <= 1.0).unwrap_or(shares(&pbr.opacity, 1.0)[0]);
    finish.color = [red, green, blue, if opacity > 0.0 { opacity } else { 1.0 }];
    finish.alpha = if finish.color[3] < 1.0 { Alpha::Blend } else { Alpha::Opaque };
    finish.roughness = unless(maps[0].is_some(), &pbr.roughness, finish.roughness)[0];
    finish.metalness = unless(maps[1].is_some(), &pbr.metalness, 0.0)[0];
    let glow = shares(&pbr.emission_factor, 1.0)[0];
    finish.emission = unless(finish.emission_image.is_some(), &pbr.emission_color, 0.0).map(|share| share * glow);
    finish.transmission =
        if material.features.transmission.enabled { shares(&pbr.transmission_factor, 0.0)[0] } else { 0.0 };
    if let Some(texture) = &pbr.base_color.texture {
        let wrap = |mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        finish.wrap = [texture.wrap_u, texture.wrap_v].map(wrap);
    }
    model.finishes.push(finish);
}
