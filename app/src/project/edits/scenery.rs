//! Makes and changes scenery.

use super::change::{LEAST_SIZE_METRES, swung, turned_about};
use super::{Body, Change, tidy};
use crate::import::{SurfaceFile, is_heightmap};
use std::path::Path;
use topple_sim::Obstacle;
use topple_sim::design::{FilePath, Scenery, UpAxis};
use topple_sim::math::{Vec3, euler_degrees};
use topple_sim::text::Diagnostic;

const NEW_BOX: Vec3 = Vec3::new(4.0, 1.0, 4.0);
const NEW_HEIGHTMAP: Vec3 = Vec3::new(128.0, 12.0, 128.0);

fn corners_on(foot: Vec3, size: Vec3) -> [Vec3; 2] {
    let min = foot - size.with_y(0.0) / 2.0;
    [min, min + size].map(|corner| corner.map(tidy))
}

pub fn new_box(foot: Vec3) -> Scenery {
    let [min, max] = corners_on(foot, NEW_BOX);
    Scenery::cuboid(min, max)
}

/// Checks a model or a heightmap, and returns scenery of it at the origin. `adopt` gives its path in the project.
pub fn of_file(path: &Path, adopt: impl FnOnce() -> Result<FilePath, Diagnostic>) -> Result<Scenery, Diagnostic> {
    if is_heightmap(path) {
        let [min, max] = corners_on(Vec3::ZERO, NEW_HEIGHTMAP);
        SurfaceFile::heightmap(path)
            .and_then(|_| Ok(Scenery::Heightmap { name: None, group: None, file: adopt()?, min, max }))
    } else {
        let file = SurfaceFile::model(path).and_then(|_| adopt())?;
        Ok(Scenery::Model {
            name: None,
            group: None,
            file,
            scale: 1.0,
            at: Vec3::ZERO,
            up: UpAxis::default(),
            rotation_degrees: Vec3::ZERO,
        })
    }
}

pub fn name(scenery: &Scenery) -> String {
    let path = scenery.file().map(FilePath::to_string);
    let of_file = path.as_deref().and_then(|path| path.rsplit(['/', '\\']).next());
    scenery.name().map(topple_sim::Name::as_str).or(of_file).unwrap_or("box").to_owned()
}

impl Body {
    /// The box around a model is known only once its file has been read.
    pub fn of_scenery(scenery: &Scenery, loaded: Option<&Obstacle>) -> Option<Self> {
        Some(match *scenery {
            Scenery::Box { min, max, rotation_degrees, .. } => {
                Self { turn: euler_degrees(rotation_degrees), ..Self::between(min, max) }
            }
            Scenery::Heightmap { min, max, .. } => Self::between(min, max),
            _ => loaded.map(Obstacle::bounds).map(|bounds| Self::between(bounds.mins, bounds.maxs))?,
        })
    }
}

impl Change {
    pub fn of_scenery(self, original: &Scenery, body: &Body) -> Scenery {
        let mut scenery = original.clone();
        match (self, &mut scenery) {
            (Self::Move(by), scenery) => scenery.shift(by),
            (Self::Turn { axis, degrees }, Scenery::Box { rotation_degrees, .. }) => {
                *rotation_degrees = turned_about(*rotation_degrees, axis, degrees)
            }
            (Self::Turn { axis, degrees }, Scenery::Model { at, rotation_degrees, .. }) => {
                *at = swung(*at, body.centre, axis, degrees);
                *rotation_degrees = turned_about(*rotation_degrees, axis, degrees);
            }
            (Self::Scale(factor), Scenery::Model { at, scale, .. }) => {
                (*at, *scale) = (body.centre.lerp(*at, factor), *scale * factor)
            }
            (Self::Scale(factor), Scenery::Box { min, max, .. } | Scenery::Heightmap { min, max, .. }) => {
                (*min, *max) = (body.centre - body.half * factor, body.centre + body.half * factor)
            }
            (Self::Stretch { axis, by, .. }, Scenery::Model { at, scale, .. }) => {
                let (factor, foot) = (Self::factor(body, axis, by), body.point(Vec3::NEG_Y));
                *at = foot + (*at - foot) * factor;
                *scale *= factor;
            }
            (Self::Stretch { axis, side, by }, Scenery::Box { min, max, .. } | Scenery::Heightmap { min, max, .. }) => {
                let growth = Vec3::AXES[axis] * by.max(LEAST_SIZE_METRES - body.half[axis] * 2.0) / 2.0;
                let centre = body.centre + body.turn * growth * side;
                (*min, *max) = (centre - body.half - growth, centre + body.half + growth);
            }
            _ => {}
        }
        match &mut scenery {
            Scenery::Box { min, max, .. } | Scenery::Heightmap { min, max, .. } => {
                (*min, *max) = (min.map(tidy), max.map(tidy))
            }
            Scenery::Model { at, .. } => *at = at.map(tidy),
            _ => {}
        }
        scenery
    }
}
