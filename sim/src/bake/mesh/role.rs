//! What an object's name says about it.

use wildmatch::WildMatch;

/// What an object of a model is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The object is part of the building. It has no suffix, or `_LOD0`.
    Intact,
    /// With `_damaged`, the object is how its namesake looks once that is damaged.
    Damaged,
    /// With `_debris`, the object is one of the pieces that its namesake breaks into.
    Debris,
    /// With `_LOD1` and up, the object is how its namesake looks from afar.
    Lod(u8),
    /// With `_rubble`, the object is the heap that is left of the model.
    Rubble,
    /// The object is no part of the building. It is a helper for an engine, such as `UCX_Wall`, or the user has skipped it.
    LeftOut,
}

/// Unreal's colliders and sockets, and IFC's rooms and openings.
const HELPER_PREFIXES: [&str; 8] =
    ["ucx_", "ubx_", "usp_", "ucp_", "mcdcx_", "socket_", "ifcspace", "ifcopeningelement"];
/// The words of Unity's users, and Godot's hints.
const HELPER_SUFFIXES: [&str; 7] = ["collider", "collision", "colonly", "convcolonly", "navmesh", "occonly", "noimp"];

impl Role {
    /// Returns an object's role, and its name without the suffix, in lower case. A number may follow a suffix, as in
    /// `Wall_debris.001` or `Wall_debris_12`.
    fn of(name: &str) -> (Self, String) {
        let name = name.trim().to_lowercase();
        let is_separator = |letter: char| "_-. ".contains(letter);
        let stem = |suffix: &str| {
            let (stem, number) = name.rsplit_once(suffix)?;
            let is_numbered = number.chars().all(|letter| letter.is_ascii_digit() || is_separator(letter));
            if is_numbered { Some((stem.strip_suffix(is_separator)?.to_owned(), number)) } else { None }
        };
        let level = |number: &str| number.trim_start_matches(is_separator).split(is_separator).next()?.parse().ok();
        let lod = stem("lod").and_then(|(stem, number)| match level(number)? {
            0 => Some((Self::Intact, stem)),
            level => Some((Self::Lod(level), stem)),
        });
        let others = [("damaged", Self::Damaged), ("debris", Self::Debris), ("rubble", Self::Rubble)];
        let other = || others.into_iter().find_map(|(suffix, role)| Some((role, stem(suffix)?.0)));
        let is_helper = HELPER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || HELPER_SUFFIXES.iter().any(|suffix| name == *suffix || stem(suffix).is_some());
        if is_helper { (Self::LeftOut, name) } else { lod.or_else(other).unwrap_or((Self::Intact, name)) }
    }

    /// Returns the role that each of a model's objects has. In a model with nothing intact, such as a heap of debris,
    /// the suffixes are only names.
    pub fn of_all(objects: &[super::Object]) -> Vec<(Self, String)> {
        Self::of_all_but(objects, &[])
    }

    /// The same, with the objects left out that a [`Shape::Model`](crate::design::Shape::Model) skips.
    pub fn of_all_but(objects: &[super::Object], skip: &[String]) -> Vec<(Self, String)> {
        let mut roles: Vec<_> = objects.iter().map(|object| Self::of(&object.name)).collect();
        let are_all_helpers = roles.iter().all(|(role, _)| *role == Self::LeftOut);
        if roles.iter().all(|(role, _)| *role != Self::Intact) {
            let nearest =
                roles.iter().filter_map(|(role, _)| if let Self::Lod(level) = role { Some(*level) } else { None });
            let promoted = nearest.min().map(Self::Lod);
            let is_promoted = |role: Self| promoted.map_or(role != Self::LeftOut || are_all_helpers, |own| own == role);
            roles.iter_mut().filter(|(role, _)| is_promoted(*role)).for_each(|(role, _)| *role = Self::Intact);
        }
        for pattern in skip.iter().map(|pattern| WildMatch::new_case_insensitive(pattern)) {
            let skipped = roles.iter_mut().zip(objects).filter(|(_, object)| pattern.matches(&object.name));
            skipped.for_each(|((role, _), _)| *role = Self::LeftOut);
        }
        roles
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_are_read_as_artists_write_them() {
        for (name, role, stem) in [
            ("Wall_LOD0", Role::Intact, "wall"),
            ("Wall.lod2.001", Role::Lod(2), "wall"),
            ("North Wall-Damaged", Role::Damaged, "north wall"),
            ("Wall.001_debris_12", Role::Debris, "wall.001"),
            ("Hut_rubble.003", Role::Rubble, "hut"),
            ("UCX_Wall_LOD1", Role::LeftOut, "ucx_wall_lod1"),
            ("Wall-colonly.001", Role::LeftOut, "wall-colonly.001"),
            ("IfcSpace/Kitchen", Role::LeftOut, "ifcspace/kitchen"),
            ("Wall-col", Role::Intact, "wall-col"),
            ("Undamaged", Role::Intact, "undamaged"),
            ("Old_lodge", Role::Intact, "old_lodge"),
            ("Rubble", Role::Intact, "rubble"),
        ] {
            assert_eq!(Role::of(name), (role, stem.into()), "{name}");
        }
    }
}
