//! Debug lines.

use crate::api::view::BuildingView;
use crate::api::view::facts::Piece;
use crate::data::math::Vec3;
use crate::data::state::PieceState;
use crate::rules::building::Group;

/// A segment in the world's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// Red, green and blue, in sRGB.
    pub color: [u8; 3],
}

/// What debug lines can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lines {
    /// Each bond that holds, from centre to centre: blue if it is sound, and toward orange as it is worn.
    Bonds,
    /// A green cross at each anchor.
    Anchors,
    /// The edges of every hull: grey if it stands, orange if it moves, blue if it rests.
    Hulls,
}

const BLUE: [u8; 3] = [86, 156, 255];
const ORANGE: [u8; 3] = [242, 169, 59];
const GREEN: [u8; 3] = [76, 195, 138];
const GREY: [u8; 3] = [143, 150, 160];

impl Lines {
    /// Those of a building as it is now.
    pub fn of(self, building: &BuildingView) -> Vec<Line> {
        let solid = building.pieces().filter(Piece::is_solid);
        match self {
            Self::Bonds => bonds(building),
            Self::Anchors => {
                let cross =
                    |at: Vec3| Vec3::AXES.map(|axis| Line { from: at - axis * 0.1, to: at + axis * 0.1, color: GREEN });
                solid.filter(|piece| piece.anchored).flat_map(|piece| cross(piece.centre())).collect()
            }
            Self::Hulls => solid.flat_map(|piece| edges(&piece)).collect(),
        }
    }
}

fn bonds(building: &BuildingView) -> Vec<Line> {
    let (instance, archetype) = (building.instance, building.archetype());
    let holding = archetype.bonds().entries().filter(|&(id, _)| building.bond_health(id) > 0.0);
    let line = |(id, bond): (_, &crate::data::archetype::Bond)| {
        let group = Group { building: building.id, holder: instance.holder(bond.chunks[0]) };
        if !group.holder.is_solid() {
            return None;
        }
        let (pose, _) = building.debris.frame_of(&building.world.buildings, group)?;
        let [from, to] = bond.chunks.map(|chunk| pose.transform_point(archetype.chunks()[chunk].solid.centre));
        let health = building.bond_health(id);
        let mix =
            |channel: usize| (f32::from(BLUE[channel]) * health + f32::from(ORANGE[channel]) * (1.0 - health)) as u8;
        Some(Line { from, to, color: std::array::from_fn(mix) })
    };
    holding.filter_map(line).collect()
}

fn edges(piece: &Piece) -> Vec<Line> {
    let color = match piece.state {
        PieceState::Standing => GREY,
        PieceState::Moving => ORANGE,
        _ => BLUE,
    };
    let (hull, mut lines) = (piece.solid.hull(), Vec::new());
    for face in hull.faces() {
        let corners: Vec<Vec3> = hull.corners(face).collect();
        // Two faces share each edge, and run along it in opposite ways.
        let own = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(a, b)| a.to_array() < b.to_array());
        lines.extend(own.map(|(&a, &b)| Line {
            from: piece.pose.transform_point(a),
            to: piece.pose.transform_point(b),
            color,
        }));
    }
    lines
}
