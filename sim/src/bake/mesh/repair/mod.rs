//! Makes closed shells of whatever triangles an artist left: welded, split, turned outward, capped or thickened.

mod caps;
mod patch;
mod sheet;
mod weld;

use super::shell::{Face, Kind, Shell, Span};
use super::volume::Volume;
use super::{Mend, Mends};
use crate::data::math::DVec3;
use patch::Patch;

/// Vertices nearer each other than this share of the model's size are one.
const WELD: f64 = 1e-5;
/// A surface whose caps have this share of its own area is a sheet, unless it is a deep tray.
const SHEET_CAPS: f64 = 0.75;
/// So is one with less volume than this share of a cube on its area.
const SHEET_VOLUME: f64 = 1e-4;
/// An inward-facing surface with less of a hole than this is inside out, and not a niche.
const NEARLY_CLOSED: f64 = 0.25;
/// Caps under this share of the surface close cracks that no one sees.
const CRACK: f64 = 1e-6;
const DENT_SAMPLES: u32 = 10;

/// `objects` gives each one's place in the model and its faces. The largest shell comes first.
pub fn shells(objects: Vec<(usize, Vec<Face>)>, size: f64, sheet_metres: f64, mends: &mut Mends) -> Vec<Shell> {
    let mut solids = Vec::new();
    let mut doubtful = Vec::new();
    for (object, faces) in objects {
        let (welded, moved) = weld::weld(faces, size * WELD);
        mends.extend(moved.map(|span| (Mend::Welded, object, span)));
        for mut patch in welded.split() {
            mends.extend(patch.orient().map(|span| (Mend::Flipped, object, span)));
            let caps = caps::close(&patch);
            let shell = Shell::new(object, patch.faces.iter().copied().chain(caps.iter().flatten().copied()).collect());
            let area = shell.area_of(Kind::Surface);
            let holes: Vec<Span> = (caps.iter())
                .filter(|cap| cap.iter().map(Face::area).sum::<f64>() > area * CRACK)
                .map(|cap| Span::of(cap.iter().flat_map(|face| face.corners)))
                .collect();
            let is_flat =
                shell.volume.abs() < area * if holes.is_empty() { size * WELD } else { area.sqrt() * SHEET_VOLUME };
            if is_flat && holes.is_empty() {
                patch.peel();
            }
            // A flat rim is where something was left open. A bent one is only the edge of a sheet.
            let bent: f64 = caps.iter().filter(|cap| !is_level(cap)).flatten().map(Face::area).sum();
            let is_shallow = shell.area_of(Kind::Cap) >= area * SHEET_CAPS && shell.volume < area * sheet_metres;
            if shell.volume > 0.0 && !is_flat && !is_shallow && bent < area * SHEET_CAPS {
                mends.extend(holes.into_iter().map(|span| (Mend::Capped, object, span)));
                solids.push(shell);
            } else {
                doubtful.push((patch, shell, is_flat));
            }
        }
    }

    sort(&mut solids);
    let volume = Volume::new(&solids, &[]);
    for (patch, mut shell, is_flat) in doubtful {
        let faces_inward = shell.volume < 0.0 && !is_flat;
        let (object, span) = (shell.object, shell.span);
        if let Some(host) = faces_inward.then(|| host_of(&shell, &volume, size * WELD)).flatten() {
            solids[host].faces.append(&mut shell.faces);
            solids[host].volume += shell.volume;
        } else if faces_inward && shell.area_of(Kind::Cap) < shell.area_of(Kind::Surface) * NEARLY_CLOSED {
            shell.faces.iter_mut().for_each(Face::flip);
            solids.push(Shell::new(object, shell.faces));
            mends.push((Mend::Flipped, object, span));
        } else {
            solids.push(thickened(object, &patch, shell.area_of(Kind::Surface), sheet_metres));
            mends.push((Mend::Thickened, object, span));
        }
    }
    sort(&mut solids);
    solids
}

fn is_level(cap: &[Face]) -> bool {
    let (facing, area) = cap
        .iter()
        .fold((DVec3::ZERO, 0.0), |(facing, area), face| (facing + face.normal() * face.area(), area + face.area()));
    facing.length() >= area * 0.95
}

fn sort(shells: &mut [Shell]) {
    shells.sort_by(|a, b| b.volume.total_cmp(&a.volume));
}

fn thickened(object: usize, patch: &Patch, area: f64, metres: f64) -> Shell {
    // A decal is not to become a block.
    Shell::new(object, sheet::thicken(patch, metres.min(area.sqrt() / 4.0)))
}

/// The solid in which an inward-facing shell is a cavity or a niche.
fn host_of(dent: &Shell, volume: &Volume, margin: f64) -> Option<usize> {
    let inside = |face: &&Face| -> DVec3 { face.centre() + face.normal() * margin * 10.0 };
    let mut hosts: Vec<usize> =
        dent.samples(DENT_SAMPLES).iter().flat_map(|face| volume.shells_at(inside(face))).collect();
    hosts.sort_unstable();
    let holds_most = |votes: &&[usize]| votes.len() * 10 >= DENT_SAMPLES as usize * 8;
    hosts.chunk_by(|a, b| a == b).find(holds_most).map(|votes| votes[0])
}
