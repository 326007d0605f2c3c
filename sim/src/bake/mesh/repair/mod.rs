//! Makes closed shells of whatever triangles an artist left: welded, split, turned outward, capped or thickened.

mod caps;
mod patch;
mod sheet;
mod weld;

use super::shell::{Bounds, Face, Kind, Shell};
use super::volume::Volume;
use super::{RepairKind, Repairs};
use crate::data::math::DVec3;
use patch::Patch;

/// Vertices nearer each other than this share of the model's size are one.
const WELD: f64 = 1e-5;
/// A surface whose caps have this share of its own area is a sheet, unless it is a deep tray.
const SHEET_CAPS: f64 = 0.75;
/// A surface is also a sheet if it encloses less than this share of the cube of the root of its area.
const SHEET_VOLUME: f64 = 1e-4;
/// An inward-facing surface with less of a hole than this is inside out, and not a niche.
const NEARLY_CLOSED: f64 = 0.25;
/// Caps under this share of the surface close cracks that no one sees.
const CRACK: f64 = 1e-6;
const DENT_SAMPLES: u32 = 10;

/// Repairs objects into shells, and returns the largest shell first. `objects` gives each one's index in the model and
/// its faces.
pub fn shells(objects: Vec<(usize, Vec<Face>)>, size: f64, sheet_metres: f64, repairs: &mut Repairs) -> Vec<Shell> {
    let mut solids = Vec::new();
    let mut doubtful = Vec::new();
    for (object, faces) in objects {
        let (welded, moved) = weld::weld(faces, size * WELD);
        repairs.extend(moved.map(|bounds| (RepairKind::Welded, object, bounds)));
        for mut patch in welded.split() {
            repairs.extend(patch.orient().map(|bounds| (RepairKind::Flipped, object, bounds)));
            let caps = caps::close(&patch);
            let shell = Shell::new(object, patch.faces.iter().copied().chain(caps.iter().flatten().copied()).collect());
            let area = shell.area_of(Kind::Surface);
            let holes: Vec<Bounds> = (caps.iter())
                .filter(|cap| cap.iter().map(Face::area).sum::<f64>() > area * CRACK)
                .map(|cap| Bounds::of(cap.iter().flat_map(|face| face.corners)))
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
                repairs.extend(holes.into_iter().map(|bounds| (RepairKind::Capped, object, bounds)));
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
        let (object, bounds) = (shell.object, shell.bounds);
        if faces_inward && let Some(host) = host_of(&shell, &volume, size * WELD) {
            solids[host].faces.append(&mut shell.faces);
            solids[host].volume += shell.volume;
        } else if faces_inward && shell.area_of(Kind::Cap) < shell.area_of(Kind::Surface) * NEARLY_CLOSED {
            shell.faces.iter_mut().for_each(Face::flip);
            solids.push(Shell::new(object, shell.faces));
            repairs.push((RepairKind::Flipped, object, bounds));
        } else {
            solids.push(thickened(object, &patch, shell.area_of(Kind::Surface), sheet_metres));
            repairs.push((RepairKind::Thickened, object, bounds));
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
    // A small sheet, such as a decal, stays thin.
    Shell::new(object, sheet::thicken(patch, metres.min(area.sqrt() / 4.0)))
}

/// Returns the solid in which an inward-facing shell is a cavity or a niche.
fn host_of(dent: &Shell, volume: &Volume, margin: f64) -> Option<usize> {
    let inside = |face: &&Face| -> DVec3 { face.centre() + face.normal() * margin * 10.0 };
    let mut hosts: Vec<usize> =
        dent.samples(DENT_SAMPLES).iter().flat_map(|face| volume.shells_at(inside(face))).collect();
    hosts.sort_unstable();
    let holds_most = |votes: &&[usize]| votes.len() * 10 >= DENT_SAMPLES as usize * 8;
    hosts.chunk_by(|a, b| a == b).find(holds_most).map(|votes| votes[0])
}
