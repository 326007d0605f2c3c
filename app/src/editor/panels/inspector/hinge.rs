//! The hinge that a part swings on.

use super::shape::pick;
use crate::editor::widgets::property::{Number, switch};
use crate::editor::widgets::row::heading;
use crate::project::edits::{Body, tidy};
use egui::Ui;
use topple_sim::design::{Hinge, Part, Shape, long_axis};
use topple_sim::math::Vec3;

/// The field shows this many kilonewtons until a force is set.
const USUAL_KILONEWTONS: f32 = 8.0;

/// `body` is where the part is written. Leaves have none, and each gets its hinge from its opening.
pub fn show(ui: &mut Ui, part: &mut Part, body: Option<Body>) {
    let is_leaves = matches!(part.shape, Shape::Leaves { .. });
    if !is_leaves && body.is_none() {
        return;
    }
    heading(ui, "Hinge");
    if let Some(body) = body {
        // A hinge is written before its part is turned.
        let (middle, along) =
            (part.pivot() + part.turn().inverse() * (body.centre - part.pivot()), long_axis(body.half));
        let on = |edge: Vec3, axis: Vec3| ((middle + body.half * edge).map(tidy), axis);
        let edges = [
            ("Left edge", on(-Vec3::AXES[along], Vec3::Y)),
            ("Right edge", on(Vec3::AXES[along], Vec3::Y)),
            ("Top edge", on(Vec3::Y, Vec3::AXES[along])),
        ];
        if let Some(is_on) = switch(ui, "Hinged", "It swings, and takes no bonds to other parts.", part.hinge.is_some())
        {
            part.hinge = is_on.then(|| Hinge::new(edges[0].1.0, Vec3::Y));
        }
        let Some(hinge) = &mut part.hinge else { return };
        let mut line = (hinge.at, hinge.axis);
        pick(ui, "Hangs by", "A door hangs by a side, and a sign by its top.", &mut line, &edges);
        let help = "It hangs on the nearest chunk of another part. Raise it to move the hinge.";
        hinge.at = Number::new("Pin", "m", -1e4..=1e4, help).show_vector(ui, line.0).unwrap_or(line.0);
        let axis = Number::new("Axis", "", -1.0..=1.0, "Raise one to lean the axis that way.").show_vector(ui, line.1);
        hinge.axis = axis.filter(|axis| axis.length() > 0.01).unwrap_or(line.1);
    }
    let mut hinge = part.hinge.unwrap_or_default();
    if let Some(is_on) = switch(ui, "Limited", "It stops at these angles.", hinge.limits_degrees.is_some()) {
        hinge.limits_degrees = is_on.then_some([-100.0, 100.0]);
    }
    if let Some([least, most]) = &mut hinge.limits_degrees {
        Number::new("Clockwise", "°", -180.0..=0.0, "Raise it to stop it sooner.").edit(ui, least);
        Number::new("Anticlockwise", "°", 0.0..=180.0, "Raise it to let it open wider.").edit(ui, most);
    }
    let help =
        "Unless it is set, it is 8 kN more than ten times the part's weight. Raise it to make it harder to tear off.";
    let kilonewtons = hinge.breaking_force.map_or(USUAL_KILONEWTONS, |newtons| newtons / 1000.0);
    if let Some(change) = Number::new("Tears off at", "kN", 0.01..=1e6, help).show_inherited(
        ui,
        kilonewtons,
        hinge.breaking_force.is_some(),
    ) {
        hinge.breaking_force = change.into_own().map(|kilonewtons| kilonewtons * 1000.0);
    }
    part.hinge = Some(hinge).filter(|hinge| !is_leaves || *hinge != Hinge::default());
}
