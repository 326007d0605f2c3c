//! Where a MagicaVoxel scene puts its models.

use super::chunks::{Content, Dictionary, Model, Node};
use crate::{Cause, MAX_OBJECTS};
use topple_sim::limits::MAX_GRID_COORDINATE;
use topple_sim::math::IVec3;

/// Groups are never nested this deep, unless they form a loop.
const MAX_DEPTH: usize = 256;

/// A transform of quarter turns, mirrorings and a translation, with z up.
#[derive(Clone, Copy)]
pub struct Transform {
    rows: [IVec3; 3],
    translation: IVec3,
}

impl Transform {
    const IDENTITY: Self = Self { rows: IVec3::AXES, translation: IVec3::ZERO };

    fn of(frame: &Dictionary) -> Result<Self, String> {
        let mut transform = Self::IDENTITY;
        if let Some(text) = frame.get("_r") {
            let columns = |bits: usize| [bits & 3, bits >> 2 & 3];
            let is_turn = |&bits: &usize| matches!(columns(bits), [a @ ..3, b @ ..3] if a != b && bits < 128);
            let bits =
                text.trim().parse().ok().filter(is_turn).ok_or(format!("has the rotation `{text}`, which is none"))?;
            let [first, second] = columns(bits);
            for (row, column) in [first, second, 3 - first - second].into_iter().enumerate() {
                transform.rows[row] = IVec3::AXES[column] * if bits >> (4 + row) & 1 == 1 { -1 } else { 1 };
            }
        }
        if let Some(text) = frame.get("_t") {
            let is_near = |cells: &i32| (-MAX_GRID_COORDINATE..=MAX_GRID_COORDINATE).contains(cells);
            let mut numbers = text.split_whitespace().map(|word| word.parse().ok().filter(is_near));
            let [Some(x), Some(y), Some(z)] = [(); 3].map(|()| numbers.next().flatten()) else {
                return Err(format!("is at `{text}`, which is not three whole numbers within {MAX_GRID_COORDINATE}"));
            };
            transform.translation = IVec3::new(x, y, z);
        }
        Ok(transform)
    }

    fn rotate(&self, vector: IVec3) -> IVec3 {
        self.rows.map(|row| row.dot(vector)).into()
    }

    fn after(&self, inner: Self) -> Self {
        let rows = self.rows.map(|row| inner.rows[0] * row.x + inner.rows[1] * row.y + inner.rows[2] * row.z);
        Self { rows, translation: self.rotate(inner.translation) + self.translation }
    }

    /// Lists a model's voxels, each as its cell with y up, and its colour from 1.
    pub fn voxels(self, model: &Model) -> impl Iterator<Item = (IVec3, u8)> {
        model.voxels.iter().filter(|voxel| voxel[3] > 0).map(move |&[x, y, z, color]| {
            // The centre is in half cells. A model turns about the corner of a cell that is nearest its middle.
            let centre = (IVec3::new(x.into(), y.into(), z.into()) - model.size / 2) * 2 + 1;
            let cell = (self.rotate(centre) - 1) / 2 + self.translation;
            (IVec3::new(cell.x, cell.z, -cell.y - 1), color)
        })
    }
}

/// Lists the models that can be seen. A file with no scene shows its first.
pub fn visible<'a>(content: &'a Content) -> Result<Vec<(Transform, &'a Model<'a>)>, Cause> {
    if content.nodes.is_empty() {
        return Ok(content.models.iter().take(1).map(|model| (Transform::IDENTITY, model)).collect());
    }
    let (mut placed, mut open, mut met) = (Vec::new(), vec![(0, Transform::IDENTITY, 0)], 0);
    while let Some((id, transform, depth)) = open.pop() {
        let damaged = |cause: String| Cause::DamagedVox(format!("node {id} of its scene {cause}"));
        let (node, is_hidden) = content.nodes.get(&id).ok_or_else(|| damaged("is missing".into()))?;
        met += if let Node::Group(children) = node { children.len() } else { 1 };
        if depth > MAX_DEPTH {
            return Err(damaged(format!("contains itself, or lies more than {MAX_DEPTH} groups deep")));
        } else if met > MAX_OBJECTS {
            return Err(Cause::TooManyVoxObjects);
        }
        match node {
            _ if *is_hidden => {}
            Node::Transform { layer, .. } if content.hidden_layers.contains(layer) => {}
            Node::Transform { child, frame, .. } => {
                open.push((*child, transform.after(Transform::of(frame).map_err(damaged)?), depth + 1));
            }
            Node::Group(children) => open.extend(children.iter().rev().map(|&child| (child, transform, depth + 1))),
            &Node::Shape(Some(model)) => {
                let found = usize::try_from(model).ok().and_then(|model| content.models.get(model));
                placed
                    .push((transform, found.ok_or_else(|| damaged(format!("shows model {model}, which is missing")))?));
            }
            Node::Shape(None) => {}
        }
    }
    Ok(placed)
}
