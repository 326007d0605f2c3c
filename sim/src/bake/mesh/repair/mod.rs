//! Makes closed shells of whatever triangles an artist left: welded, split, turned outward, capped or thickened.

mod caps;
mod cells;
mod panes;
mod patch;
mod seams;
mod sheet;
mod shreds;
mod weld;

use super::shell::{Bounds, Face, Kind, Shell, spread, volume_of};
use super::volume::Volume;
use super::{RepairKind, Repairs, Settings};
use crate::bake::progress::{Cancelled, ProgressRange};
use crate::data::math::DVec3;
use patch::Patch;
use seams::Seams;
use std::collections::BTreeSet;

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
/// Rims that are this near each other are one, in metres and as a share of the model's size, whichever is less.
const SEAM: [f64; 2] = [0.002, 1e-3];
/// Patches are joined at their seams if that leaves no more than this share of their holes.
const HOLES_LEFT: f64 = 0.75;
/// A hole that is this many metres wide, and open to view, shows that a shell is one-sided walls.
const ROOM_METRES: f64 = 2.0;
const HOLE_SAMPLES: u32 = 16;

/// A connected surface with its holes capped, which may yet prove to be a sheet or a cavity.
struct Capped {
    patch: Patch,
    caps: Vec<Vec<Face>>,
    object: usize,
    volume: f64,
    is_flat: bool,
    is_solid: bool,
    /// The box around the faces that were turned.
    turned: Option<Bounds>,
}

fn area(faces: &[Face]) -> f64 {
    faces.iter().map(Face::area).sum()
}

impl Capped {
    fn new(object: usize, mut patch: Patch, tolerance: f64, sheet_metres: f64) -> Self {
        let (turned, caps) = (patch.orient(), caps::close(&patch));
        let volume = volume_of(patch.faces.iter().chain(caps.iter().flatten()));
        let (own, holes) = (area(&patch.faces), caps.iter().map(|cap| area(cap)).sum::<f64>());
        let is_flat = volume.abs() < own * if holes <= own * CRACK { tolerance } else { own.sqrt() * SHEET_VOLUME };
        // A flat rim is where something was left open. A bent one is only the edge of a sheet.
        let bent: f64 = caps.iter().filter(|cap| !is_level(cap)).map(|cap| area(cap)).sum();
        let is_shallow = holes >= own * SHEET_CAPS && volume < own * sheet_metres;
        let is_solid = volume > 0.0 && !is_flat && !is_shallow && bent < own * SHEET_CAPS;
        Self { patch, caps, object, volume, is_flat, is_solid, turned }
    }

    fn hole_area(&self) -> f64 {
        self.caps.iter().map(|cap| area(cap)).sum()
    }

    /// Returns the caps that close more than a crack.
    fn holes(&self) -> impl Iterator<Item = &Vec<Face>> {
        let least = area(&self.patch.faces) * CRACK;
        self.caps.iter().filter(move |cap| area(cap) > least)
    }

    fn into_shell(self) -> Shell {
        let mut faces = self.patch.faces;
        faces.extend(self.caps.into_iter().flatten());
        Shell::new(self.object, faces)
    }
}

/// Repairs objects into shells, and returns the largest shell first. `objects` gives each one's index in the model and
/// its faces.
pub fn shells(
    objects: impl ExactSizeIterator<Item = (usize, Vec<Face>)>,
    size: f64,
    settings: &Settings,
    repairs: &mut Repairs,
    progress: &ProgressRange,
) -> Result<Vec<Shell>, Cancelled> {
    let (tolerance, sheet_metres, count) = (size * WELD, f64::from(settings.sheet), objects.len());
    let cap = |object: usize, welded: Patch| -> Vec<Capped> {
        let patches = welded.split().into_iter().flat_map(cells::separate);
        patches.map(|patch| Capped::new(object, patch, tolerance, sheet_metres)).collect()
    };
    let mut surfaces = Vec::new();
    for (place, (object, faces)) in objects.enumerate() {
        progress.report(0.7 * place as f64 / count as f64)?;
        let (welded, moved) = weld::weld(faces, tolerance);
        repairs.extend(moved.map(|bounds| (RepairKind::Welded, object, bounds)));
        surfaces.extend(cap(object, welded));
    }
    progress.report(0.7)?;
    let (surfaces, torn) = join_at_seams(surfaces, size, repairs, cap);
    progress.report(0.8)?;
    let mut shells = tell_solids_from_sheets(surfaces, size, sheet_metres, repairs);
    progress.report(0.9)?;
    if settings.is_pane.contains(&true) {
        shells = shells.into_iter().flat_map(|shell| panes::separate(shell, settings, tolerance)).collect();
    }
    shells.iter_mut().for_each(|shell| shell.is_shred = torn.contains(&shell.object));
    shells.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    Ok(shells)
}

/// Joins the open surfaces that close each other's holes. `cap` makes surfaces of an object's welded faces. Also returns
/// the objects that are shreds, which stay apart as sheets.
fn join_at_seams(
    mut surfaces: Vec<Capped>,
    size: f64,
    repairs: &mut Repairs,
    cap: impl Fn(usize, Patch) -> Vec<Capped>,
) -> (Vec<Capped>, BTreeSet<usize>) {
    let mut torn = BTreeSet::new();
    let open = surfaces.iter().enumerate().filter(|(_, own)| !own.caps.is_empty());
    let seams = Seams::find(open.map(|(index, own)| (index, &own.patch)), surfaces.len(), SEAM[0].min(size * SEAM[1]));
    let (mut is_replaced, mut joined) = (vec![false; surfaces.len()], Vec::new());
    for group in &seams.groups {
        let members = || group.iter().map(|&index| &surfaces[index]);
        // Solids that meet on flat caps are right as they are, and each keeps its own material.
        if members().all(|own| own.is_solid && own.holes().all(|cap| is_level(cap))) {
            continue;
        }
        let faces = || members().flat_map(|own| &own.patch.faces);
        let closed = faces().map(|face| Face { corners: face.corners.map(|corner| seams.closed(corner)), ..*face });
        let object = surfaces[group[0]].object;
        let new = cap(object, weld::weld(closed, size * WELD).0);
        if new.iter().map(Capped::hole_area).sum::<f64>() > members().map(Capped::hole_area).sum::<f64>() * HOLES_LEFT {
            continue;
        }
        // What closes altogether is a solid, however its surface is shared out.
        if new.iter().any(|own| own.holes().next().is_some()) && shreds::are_shreds(members()) {
            for &index in group {
                torn.insert(surfaces[index].object);
                (surfaces[index].is_solid, surfaces[index].is_flat) = (false, true);
            }
        } else {
            repairs.push((RepairKind::Welded, object, Bounds::of(faces().flat_map(|face| face.corners))));
            group.iter().for_each(|&index| is_replaced[index] = true);
            joined.extend(new);
        }
    }
    let kept = surfaces.into_iter().zip(is_replaced).filter(|(_, is_replaced)| !is_replaced);
    (kept.map(|(own, _)| own).chain(joined).collect(), torn)
}

/// Makes each surface a solid, a cavity in one, or a sheet with a thickness, by what is around it.
fn tell_solids_from_sheets(
    mut surfaces: Vec<Capped>,
    size: f64,
    sheet_metres: f64,
    repairs: &mut Repairs,
) -> Vec<Shell> {
    repairs.extend(surfaces.iter().filter_map(|own| Some((RepairKind::Flipped, own.object, own.turned?))));
    let doubtful: Vec<Capped> = surfaces.extract_if(.., |own| !own.is_solid).collect();
    surfaces.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    let holes: Vec<Vec<Vec<Face>>> = surfaces.iter().map(|own| own.holes().cloned().collect()).collect();
    let (mut solids, mut sheets): (Vec<Shell>, _) =
        (surfaces.into_iter().map(Capped::into_shell).collect(), Vec::new());

    let is_inward = |own: &Capped| own.volume < 0.0 && !own.is_flat;
    let has_inward = doubtful.iter().any(is_inward);
    let hosts = Volume::new(solids.iter().filter(|_| has_inward), &[]);
    let thicken = |object: usize, faces: &[Face], repairs: &mut Repairs| {
        repairs.push((RepairKind::Thickened, object, Bounds::of(faces.iter().flat_map(|face| face.corners))));
        let patch = weld::weld(faces.iter().copied().filter(|face| face.kind != Kind::Cap), size * WELD).0;
        // A small sheet, such as a decal, stays thin.
        let metres = sheet_metres.min(area(&patch.faces).sqrt() / 4.0);
        let by_material = patch.grouped(|face, _| face.material);
        by_material.map(|patch| Shell::new(object, sheet::thicken(&patch, metres))).collect::<Vec<_>>()
    };
    for own in doubtful {
        let (faces_inward, mut shell) = (is_inward(&own), own.into_shell());
        if faces_inward && let Some(host) = host_of(&shell, &hosts, size * WELD) {
            solids[host].faces.append(&mut shell.faces);
            solids[host].volume += shell.volume;
        } else if faces_inward && shell.area_of(Kind::Cap) < shell.area_of(Kind::Surface) * NEARLY_CLOSED {
            shell.faces.iter_mut().for_each(Face::flip);
            repairs.push((RepairKind::Flipped, shell.object, shell.bounds));
            solids.push(Shell::new(shell.object, shell.faces));
        } else {
            sheets.extend(thicken(shell.object, &shell.faces, repairs));
        }
    }
    drop(hosts);

    let has_wide_hole = holes.iter().flatten().any(|cap| is_wide(cap));
    let all = Volume::new(solids.iter().chain(&sheets).filter(|_| has_wide_hole), &[]);
    let mut shells = Vec::new();
    for (index, solid) in solids.into_iter().enumerate() {
        let holes = holes.get(index).map_or(&[][..], Vec::as_slice);
        if holes.iter().any(|cap| is_wide(cap) && is_in_view(cap, index, &all, size)) {
            shells.extend(thicken(solid.object, &solid.faces, repairs));
        } else {
            let bounds = holes.iter().map(|cap| Bounds::of(cap.iter().flat_map(|face| face.corners)));
            repairs.extend(bounds.map(|bounds| (RepairKind::Capped, solid.object, bounds)));
            shells.push(solid);
        }
    }
    shells.extend(sheets);
    shells
}

/// Returns whether a cap would span a room, and is no underside.
fn is_wide(cap: &[Face]) -> bool {
    let facing: DVec3 = cap.iter().map(|face| face.normal() * face.area()).sum();
    let length = Bounds::of(cap.iter().flat_map(|face| face.corners)).size().max_element();
    facing.y > -0.7 * facing.length() && facing.length() >= length * ROOM_METRES && length >= ROOM_METRES
}

/// Returns whether most of a shell's cap has that shell behind it, and nothing in front.
fn is_in_view(cap: &[Face], shell: usize, all: &Volume, size: f64) -> bool {
    let is_seen = |&(face, point): &(&Face, DVec3)| {
        let behind = point - face.normal() * size * WELD * 10.0;
        all.shells_at(behind) == [shell] && all.first_hit(behind, face.normal() * size).is_none()
    };
    let samples = spread(cap.iter().map(|face| (face, face.corners)), HOLE_SAMPLES);
    samples.filter(is_seen).count() * 2 > HOLE_SAMPLES as usize
}

fn is_level(cap: &[Face]) -> bool {
    let (facing, area) = cap
        .iter()
        .fold((DVec3::ZERO, 0.0), |(facing, area), face| (facing + face.normal() * face.area(), area + face.area()));
    facing.length() >= area * 0.95
}

/// Returns the solid in which an inward-facing shell is a cavity or a niche.
fn host_of(dent: &Shell, volume: &Volume, margin: f64) -> Option<usize> {
    let inside = dent.samples(DENT_SAMPLES).map(|(face, point)| point + face.normal() * margin * 10.0);
    let mut hosts: Vec<usize> = inside.flat_map(|point| volume.shells_at(point)).collect();
    hosts.sort_unstable();
    let holds_most = |votes: &&[usize]| votes.len() * 10 >= DENT_SAMPLES as usize * 8;
    hosts.chunk_by(|a, b| a == b).find(holds_most).map(|votes| votes[0])
}
