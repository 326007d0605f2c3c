//! Makes panes of the glass faces of a shell that is no pane itself.

use super::super::Settings;
use super::super::shell::{Face, Kind, Shell};
use super::super::volume::Volume;
use super::{sheet, weld};

/// A shell that is no thicker than this, in metres, can be one pane, and so can the glass on its two sides.
const THICKEST_PANE: f64 = 0.3;
/// It is one pane if this share of its surface is glass.
const MOSTLY_GLASS: f64 = 0.75;

/// Returns the panes, and the shell that they are set into, unless that is all glass and so hollow.
pub fn separate(mut shell: Shell, settings: &Settings, tolerance: f64) -> Vec<Shell> {
    let is_glass = |face: &Face| face.kind == Kind::Surface && settings.is_pane[usize::from(face.material)];
    let glass: Vec<Face> = shell.faces.iter().copied().filter(is_glass).collect();
    let (glass_area, area) = (glass.iter().map(Face::area).sum::<f64>(), shell.area_of(Kind::Surface));
    if glass.is_empty() || (glass_area >= area * MOSTLY_GLASS && 2.0 * shell.volume <= area * THICKEST_PANE) {
        return vec![shell];
    }
    let volume = Volume::new([&shell], &[]);
    let mut shells = Vec::new();
    for patch in weld::weld(glass, tolerance).0.split() {
        let Some(largest) = patch.faces.iter().max_by(|a, b| a.area().total_cmp(&b.area())) else { continue };
        let inward = -largest.normal();
        let back = volume.first_hit(largest.centre() + inward * tolerance, inward * THICKEST_PANE);
        let through = back.filter(|(_, back)| settings.is_pane[usize::from(back.material)]);
        let thickness = through.map_or(settings.sheet.into(), |(share, _)| tolerance + share * THICKEST_PANE);
        let mut faces = sheet::thicken(&patch, thickness);
        faces
            .iter_mut()
            .skip(patch.faces.len())
            .filter(|_| through.is_some())
            .for_each(|face| face.kind = Kind::Hidden);
        shells.push(Shell { is_inlay: true, ..Shell::new(shell.object, faces) });
    }
    shell.faces.iter_mut().filter(|face| is_glass(face)).for_each(|face| face.kind = Kind::Hidden);
    shells.extend((shell.area_of(Kind::Surface) > 0.0).then_some(shell));
    shells
}
