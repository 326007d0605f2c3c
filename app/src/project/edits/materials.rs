//! Adds, copies, renames and deletes materials, and keeps all that names them in step.

use super::free_name;
use crate::project::document::Document;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use topple_sim::Name;
use topple_sim::design::{
    Brush, Building, Material, MaterialChange, MaterialLibrary, Materials, Property, Shape, Textures,
};

/// A material of the project's own starts from this one, unless it names another.
pub const DEFAULT_BASE: &str = "concrete";

pub fn is_built_in(name: &Name) -> bool {
    static BUILT_IN: LazyLock<MaterialLibrary> = LazyLock::new(MaterialLibrary::default);
    BUILT_IN.get(name).is_some()
}

pub fn exists(materials: &Materials, name: &Name) -> bool {
    is_built_in(name) || materials.materials.contains_key(name)
}

/// Returns whether `name` is `base`, or takes its values from it through any number of others.
pub fn descends_from(materials: &Materials, name: &Name, base: &Name) -> bool {
    let chain = std::iter::successors(Some(name), |name| materials.materials.get(*name)?.like.as_ref());
    // A built-in material may be like itself, which makes the chain endless.
    chain.take(materials.materials.len() + 1).any(|link| link == base)
}

/// Returns the material that stands in for one that has gone: the same under a new name, or else its base.
pub fn successor(gone: &Name, old: &Materials, new: &Materials) -> Option<Name> {
    let change = old.materials.get(gone)?;
    let renamed = new.materials.iter().find(|(name, other)| !exists(old, name) && *other == change);
    renamed.map(|(name, _)| name).or(change.like.as_ref()).filter(|name| exists(new, name)).cloned()
}

fn move_key(changes: &mut BTreeMap<Name, MaterialChange>, old: &Name, new: &Name) {
    if let Some(change) = changes.remove(old) {
        changes.insert(new.clone(), change);
    }
}

/// Makes of `new` all the parts and paint that were made of `old`.
fn replace_in(building: &mut Building, old: &Name, new: &Name) {
    let mut names: Vec<&mut Name> = Vec::new();
    for part in &mut building.parts {
        names.push(&mut part.material);
        if let Shape::Model { materials, .. } | Shape::Voxels { materials, .. } = &mut part.shape {
            names.extend(materials.values_mut());
        }
    }
    for stroke in &mut building.paint {
        if let Brush::Material { name } = &mut stroke.brush {
            names.push(name);
        }
    }
    names.into_iter().filter(|name| **name == *old).for_each(|name| name.clone_from(new));
}

/// Gives `heir` what it took from `base`, so that it stays the same without it. `values` are those that it has now.
fn inherit(heir: &mut MaterialChange, values: &Material, base: &MaterialChange) {
    for &property in Property::ALL.iter().filter(|&&property| base[property].is_some()) {
        heir[property] = Some(values.physical[property]);
    }
    heir.like.clone_from(&base.like);
    heir.hardness = heir.hardness.or(base.hardness);
    heir.joints = heir.joints.or(base.joints);
    heir.layout = heir.layout.or(base.layout);
    heir.fragment_size = heir.fragment_size.or(base.fragment_size);
    heir.color = heir.color.or(base.color);
    heir.opacity = heir.opacity.or(base.opacity);
    heir.pattern = heir.pattern.or(base.pattern);
    heir.interior_color = heir.interior_color.or(base.interior_color);
    heir.textures = heir.textures.take().or_else(|| base.textures.clone());
}

impl Document {
    pub fn free_material_name(&self, wanted: &str) -> Name {
        free_name(wanted.trim(), |name| exists(self.materials.get(), name))
    }

    pub fn change_material(&mut self, name: &Name, change: impl FnOnce(&mut MaterialChange)) {
        change(self.materials.edit().materials.entry(name.clone()).or_default());
    }

    pub fn copy_material(&mut self, of: &Name, name: &Name) {
        let mut copy = self.materials.get().materials.get(of).cloned().unwrap_or_default();
        if is_built_in(of) {
            copy.like.get_or_insert_with(|| of.clone());
        }
        self.change_material(name, |own| *own = copy);
    }

    /// Lists the buildings that have parts or paint of this material.
    pub fn users_of(&self, material: &Name) -> impl Iterator<Item = &Name> {
        let users = self.buildings.iter().filter(move |(_, file)| file.get().materials().any(|used| used == material));
        users.map(|(name, _)| name)
    }

    /// A built-in material cannot go, so it hands its changes and its users to a new one that is based on it.
    pub fn rename_material(&mut self, old: &Name, new: &Name) {
        self.materials.rename_keys([old, new], |file| move_key(&mut file.materials, old, new));
        for (name, change) in &mut self.materials.edit().materials {
            if name != new && change.like.as_ref() == Some(old) {
                change.like = Some(new.clone());
            }
        }
        if is_built_in(old) {
            self.change_material(new, |own| _ = own.like.get_or_insert_with(|| old.clone()));
        }
        self.project.rename_keys([old, new], |project| {
            project.placed.iter_mut().for_each(|placement| move_key(&mut placement.overrides.materials, old, new));
        });
        for file in self.buildings.values_mut() {
            file.rename_keys([old, new], |building| move_key(&mut building.overrides.materials, old, new));
            if file.get().materials().any(|used| used == old) {
                replace_in(file.edit(), old, new);
            }
        }
    }

    /// Makes of `new` all that was made of `old`. The overrides of `old` go.
    pub fn replace_material(&mut self, old: &Name, new: &Name) {
        for name in self.users_of(old).cloned().collect::<Vec<_>>() {
            self.change_building(&name, |building| replace_in(building, old, new));
        }
    }

    /// Removes a material that no building uses. Those that were based on it keep their values.
    pub fn delete_material(&mut self, name: &Name, library: &MaterialLibrary) {
        let materials = &mut self.materials.edit().materials;
        let Some(base) = materials.remove(name) else { return };
        for (heir, change) in materials.iter_mut().filter(|(_, change)| change.like.as_ref() == Some(name)) {
            library.get(heir).into_iter().for_each(|values| inherit(change, values, &base));
            // With no base, a built-in material would go back to its own values.
            if is_built_in(heir) {
                change.like.get_or_insert_with(|| DEFAULT_BASE.into());
            }
        }
    }

    /// Changes a material's textures, starting from those that it shows now.
    pub fn change_textures(&mut self, name: &Name, library: &MaterialLibrary, change: impl FnOnce(&mut Textures)) {
        let mut textures = library.textures(name).cloned().unwrap_or_default();
        change(&mut textures);
        self.change_material(name, |own| {
            // An empty set is written only to hide the textures of the base.
            let hides_base = own.like.as_ref().is_some_and(|base| base != name && library.textures(base).is_some());
            let is_needed = hides_base || textures.files().next().is_some();
            own.textures = is_needed.then_some(textures);
        });
    }
}
