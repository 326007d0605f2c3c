//! Looks up the materials of a part.

use crate::data::Name;
use crate::data::archetype::{Alpha, Baked, BakedMaterial, Finish};
use crate::data::design::{Field, FilePath, Invalid, Layout, Material, MaterialLibrary, Part};
use crate::data::id::{Id, MaterialId};
use std::sync::{Arc, LazyLock};

static USUAL_LAYOUTS: LazyLock<Vec<Layout>> = LazyLock::new(|| {
    let library = MaterialLibrary::default();
    library.names().filter_map(|name| Some(library.get(name)?.layout)).collect()
});

/// Gives the bytes of a texture's file, or the reason that it cannot.
pub type ReadTexture<'a> = dyn FnMut(&FilePath) -> Result<Arc<[u8]>, String> + 'a;

/// One of the materials of a part.
pub struct PartMaterial {
    pub name: Name,
    pub id: MaterialId,
    pub material: Material,
    /// The material's layout is a built-in one, which the designer did not choose for this building.
    pub has_usual_layout: bool,
}

/// Returns the part's own material and then those that its model maps to, and adds them all to `baked`.
pub fn of_part(
    part: &Part,
    field: &Field,
    library: &MaterialLibrary,
    baked: &mut Baked,
) -> Result<Vec<PartMaterial>, Invalid> {
    let mapped = part.shape.materials().map(|name| (name, field.get("shape").get("materials")));
    let mut materials: Vec<PartMaterial> = Vec::new();
    for (name, field) in [(&part.material, field.get("material"))].into_iter().chain(mapped) {
        let unknown = || Invalid::unknown(field.path, "material", name, library.names());
        let (name, &material) = library.entry(name).ok_or_else(unknown)?;
        if materials.iter().all(|known| known.name != *name) {
            let id = baked.material_id(BakedMaterial::new(name.clone(), material.look));
            let has_usual_layout = USUAL_LAYOUTS.contains(&material.layout);
            materials.push(PartMaterial { name: name.clone(), id, material, has_usual_layout });
        }
    }
    Ok(materials)
}

/// Gives each material that has textures a finish of them. One that cannot be read is a warning.
pub fn add_textures(baked: &mut Baked, library: &MaterialLibrary, read: &mut ReadTexture, warnings: &mut Vec<Invalid>) {
    for (id, material) in baked.materials.ids().zip(baked.materials.iter_mut()) {
        let Some(textures) = library.textures(&material.name) else { continue };
        let part = baked.chunks.iter().find(|chunk| chunk.material == id).map_or(0, |chunk| chunk.part.index());
        let mut finish = Finish::new(material.name.clone());
        [finish.image, finish.normal_image] = [&textures.color, &textures.normals].map(|file| {
            let field = Field::root().get("parts").item(part).get("material");
            let warn = |cause| {
                warnings.push(field.invalid(format!("`{}` is drawn without its texture: {cause}", material.name)))
            };
            Some(baked.appearance.image_id(&read(file.as_ref()?).map_err(warn).ok()?))
        });
        let linear = |channel: u8| libm::powf((f32::from(channel) / 255.0 + 0.055) / 1.055, 2.4).min(1.0);
        let [red, green, blue] = if finish.image.is_some() { [1.0; 3] } else { material.look.color.map(linear) };
        finish.color = [red, green, blue, material.look.opacity];
        finish.alpha = if material.look.opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        let has_images = finish.images() != [None; 4];
        material.texture = has_images.then(|| (baked.appearance.finish_id(finish), textures.size));
    }
}
