//! Looks up the materials of a part.

use crate::data::Name;
use crate::data::archetype::{Baked, BakedMaterial};
use crate::data::design::{Field, Invalid, Material, MaterialLibrary, Part};
use crate::data::id::MaterialId;

/// One of the materials of a part.
pub struct PartMaterial {
    pub name: Name,
    pub id: MaterialId,
    pub material: Material,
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
            materials.push(PartMaterial { name: name.clone(), id, material });
        }
    }
    Ok(materials)
}
