//! What the suffix of an object's name says about it.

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
}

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
        lod.or_else(other).unwrap_or((Self::Intact, name))
    }

    /// Returns the role that each of a model's objects has. In a model with nothing intact, such as a heap of debris,
    /// the suffixes are only names.
    pub fn of_all(objects: &[super::Object]) -> Vec<(Self, String)> {
        let mut roles: Vec<_> = objects.iter().map(|object| Self::of(&object.name)).collect();
        if roles.iter().all(|(role, _)| *role != Self::Intact) {
            let nearest =
                roles.iter().filter_map(|(role, _)| if let Self::Lod(level) = role { Some(*level) } else { None });
            let promoted = nearest.min().map(Self::Lod);
            for (role, _) in roles.iter_mut().filter(|(role, _)| promoted.is_none_or(|promoted| promoted == *role)) {
                *role = Self::Intact;
            }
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
            ("Undamaged", Role::Intact, "undamaged"),
            ("Old_lodge", Role::Intact, "old_lodge"),
            ("Rubble", Role::Intact, "rubble"),
        ] {
            assert_eq!(Role::of(name), (role, stem.into()), "{name}");
        }
    }
}
