//! A model's objects as convex pieces.

use super::gltf::{Model, Object};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use topple_sim::design::FilePath;
use topple_sim::math::Vec3;
use topple_sim::rapier3d::parry::transformation::try_convex_hull;
use topple_sim::{Models, Name};

/// An object that fills this share of its hull is taken to be that hull.
const CONVEX_ENOUGH: f64 = 0.95;
/// One whose hull has less volume than this share of its size cubed is a sheet.
const FLAT: f64 = 1e-5;

pub struct Piece {
    /// The source material that most of its surface has.
    pub material: Name,
    pub points: Vec<Vec3>,
}

fn volume(points: &[Vec3], triangles: impl Iterator<Item = [u32; 3]>) -> f64 {
    let middle = points.iter().map(|point| point.as_dvec3()).sum::<topple_sim::math::DVec3>() / points.len() as f64;
    let cone = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|corner| points[corner as usize].as_dvec3() - middle);
        a.dot(b.cross(c)) / 6.0
    };
    triangles.map(cone).sum::<f64>().abs()
}

fn main_material(model: &Model, object: &Object) -> Name {
    let mut areas = BTreeMap::new();
    for triangle in &object.triangles {
        let [a, b, c] = triangle.corners.map(|corner| object.positions[corner as usize]);
        *areas.entry(triangle.material).or_insert(0.0) += (b - a).cross(c - a).length();
    }
    let largest = areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|(material, _)| material);
    largest.and_then(|index| model.materials.get(index.0)).map_or("unnamed", |material| &material.name).into()
}

pub fn pieces(model: &Model, warnings: &mut Vec<String>) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    for object in &model.objects {
        let (min, max) =
            object.positions.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        let hull = try_convex_hull(&object.positions)
            .ok()
            .map(|(points, triangles)| (volume(&points, triangles.into_iter()), points));
        let Some((hull_volume, points)) =
            hull.filter(|(volume, _)| *volume > f64::from(min.distance(max)).powi(3) * FLAT)
        else {
            warnings.push(format!("`{}` is flat, and is left out", object.name));
            continue;
        };
        let filled = volume(&object.positions, object.triangles.iter().map(|triangle| triangle.corners)) / hull_volume;
        if filled < CONVEX_ENOUGH {
            return Err(format!(
                "`{}` is not one closed, convex piece: it fills {:.0}% of its hull. Cut it into convex objects first, \
                 as Blender's Cell Fracture does",
                object.name,
                filled * 100.0
            ));
        }
        pieces.push(Piece { material: main_material(model, object), points });
    }
    if pieces.is_empty() { Err("there is no solid in it".into()) } else { Ok(pieces) }
}

/// Reads the models that one building file names, each once.
pub struct ModelFiles<'a> {
    folder: &'a Path,
    read: BTreeMap<PathBuf, Vec<Piece>>,
}

impl<'a> ModelFiles<'a> {
    pub fn in_folder(folder: &'a Path) -> Self {
        Self { folder, read: BTreeMap::new() }
    }
}

impl Models for ModelFiles<'_> {
    fn convex_objects(&mut self, file: &FilePath, source_material: Option<&Name>) -> Result<Vec<Vec<Vec3>>, String> {
        let path = file.from_folder(self.folder);
        if !self.read.contains_key(&path) {
            let model = super::read(&path).map_err(|error| error.to_string())?;
            let pieces = pieces(&model, &mut Vec::new()).map_err(|cause| format!("{}: {cause}", path.display()))?;
            self.read.insert(path.clone(), pieces);
        }
        let wanted = self.read[&path].iter().filter(|piece| source_material.is_none_or(|name| *name == piece.material));
        match (wanted.map(|piece| piece.points.clone()).collect::<Vec<_>>(), source_material) {
            (objects, Some(name)) if objects.is_empty() => {
                Err(format!("{} has no object of the material `{name}`", path.display()))
            }
            (objects, _) => Ok(objects),
        }
    }
}
