//! What a click or a drag with the build tool would add.

mod openings;

use super::plan::Plan;
use super::{Body, Change, Draft, Kind, RoofStyle, keep_valid, tidy};
use topple_render::glam::Vec3Swizzles;
use topple_sim::design::{Building, Heading, Layout, Part, Profile, Shape, long_axis};
use topple_sim::math::{Vec2, Vec3, turn_degrees};
use topple_sim::{Id, Name, PartId};

pub(super) const WALL_METRES: f32 = 0.24;
pub(super) const SLAB_METRES: f32 = 0.2;
const POST_METRES: f32 = 0.4;
const TOWER_METRES: f32 = 4.0;
/// A drag that is within this many degrees of an axis is along it.
const SQUARE_DEGREES: f32 = 4.0;
/// A shorter drag is a click.
const LEAST_DRAG_METRES: f32 = 0.25;

/// The choices that the build tool offers for what it adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub roof: RoofStyle,
    pub has_round_columns: bool,
    /// Doors get no leaf, and windows no frame.
    pub has_bare_openings: bool,
}

/// The face that a sketch begins on.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub normal: Vec3,
    /// The chunk there is this many metres thick behind it.
    pub depth: f32,
}

/// A drag, in the building's space. For a click, `to` is `from`.
#[derive(Clone, Debug)]
pub struct Sketch<'a> {
    pub kind: Kind,
    pub style: Style,
    pub surface: Surface,
    /// The corners of an outline that have been clicked.
    pub corners: &'a [Vec3],
    pub from: Vec3,
    pub to: Vec3,
    /// The part that it began on, and the box around that copy of it.
    pub on: Option<(PartId, Body)>,
    /// Walls, columns and stairs are this many metres high.
    pub height: f32,
    pub material: Option<&'a Name>,
    /// The model parts that `Kit` adds.
    pub kit: &'a [Part],
}

impl Sketch<'_> {
    fn is_click(&self) -> bool {
        self.from.distance(self.to) < LEAST_DRAG_METRES
    }

    fn part(&self, name: &str, shape: Shape) -> Part {
        Part::new(name, shape, self.material.cloned().unwrap_or(self.kind.usual_material().into()))
    }

    /// Returns the rectangle that was dragged. Both corners are at its foot.
    fn dragged(&self) -> [Vec3; 2] {
        let min = self.from.min(self.to);
        [min, self.from.max(self.to).max(min + WALL_METRES).with_y(min.y)]
    }

    fn rectangle(&self, for_a_click: [Vec3; 2]) -> [Vec3; 2] {
        if self.is_click() { for_a_click } else { self.dragged() }
    }

    fn around(&self, x: f32, z: f32) -> [Vec3; 2] {
        [-0.5, 0.5].map(|side| self.from + Vec3::new(x, 0.0, z) * side)
    }

    /// A straight run, with its width on the side toward `inside`, so that one along an edge stays on the floor.
    fn run(&self, usual_length: f32, width: f32, height: f32, inside: Vec3) -> [Vec3; 2] {
        let drag = if self.is_click() { Vec3::X * usual_length } else { self.to - self.from };
        let along = long_axis(drag.abs());
        let across = Vec3::AXES[2 - along] * width.copysign(inside[2 - along] - self.from[2 - along]);
        let length = drag[along].abs().max(width * 1.1).copysign(drag[along]);
        let far = self.from + Vec3::AXES[along] * length + across + Vec3::Y * height;
        [self.from.min(far), self.from.max(far)]
    }

    /// Returns the plan of the building's top. That takes a while, so it is asked for only when it is needed.
    fn top(&self, building: &Building) -> Plan {
        Plan::of_top(building).unwrap_or(Plan::of_box(self.around(4.0, 4.0)))
    }

    /// Returns the plan that was dragged, or `usual` for a click.
    fn plan(&self, usual: impl FnOnce() -> Plan) -> Plan {
        if self.is_click() { usual() } else { Plan::of_box(self.dragged()) }
    }

    pub fn draft(&self, building: &Building) -> Option<Draft> {
        let drag = self.to - self.from;
        let degrees = (-drag.z).atan2(drag.x).to_degrees();
        let is_oblique = !self.is_click() && (degrees - (degrees / 90.0).round() * 90.0).abs() > SQUARE_DEGREES;
        let middle = || {
            let [low, high] = self.top(building).corners_of_box();
            low.midpoint(high)
        };
        if !(is_oblique && matches!(self.kind, Kind::Wall | Kind::Beam | Kind::Arch)) {
            return self.square_draft(building, middle);
        }
        // It is drawn along x, and then swung about its start.
        let along_x = Self { to: self.from + Vec3::X * drag.length(), ..self.clone() };
        let inside = || self.from + turn_degrees(Vec3::Y, -degrees) * (middle() - self.from);
        let Draft::Parts(parts) = along_x.square_draft(building, inside)? else { return None };
        Some(Draft::Parts(parts.iter().map(|part| swung(part, self.from, degrees)).collect()))
    }

    fn square_draft(&self, building: &Building, inside: impl Fn() -> Vec3) -> Option<Draft> {
        let top = || self.top(building);
        let raised = |[min, max]: [Vec3; 2], by: f32| [min, max + Vec3::Y * by];
        let clicked = || self.corners.iter().map(|corner| corner.xz());
        let parts = match self.kind {
            Kind::Door | Kind::Window => return self.opening(building),
            Kind::Hole => return self.hole(building),
            Kind::Room => {
                let floor = self.on.filter(|(_, body)| body.half.x.min(body.half.z) > 0.5);
                let floor = floor.and_then(|(id, body)| Some(Plan::of_part(building.parts.get(id.index())?, &body)));
                let plan = self.plan(|| floor.unwrap_or_else(top));
                if plan.is_rectangle() {
                    self.room(raised(plan.corners_of_box(), self.height))?
                } else {
                    self.walls(&plan.edges().collect::<Vec<_>>(), plan.level)
                }
            }
            Kind::WallOutline if self.corners.len() > 2 && self.corners.first() == self.corners.last() => {
                self.walls(&Plan::new(clicked().collect(), self.from.y)?.edges().collect::<Vec<_>>(), self.from.y)
            }
            Kind::WallOutline => {
                let edges = clicked().zip(clicked().skip(1)).filter(|(from, to)| from.distance(*to) > WALL_METRES);
                self.walls(&edges.map(<[Vec2; 2]>::from).collect::<Vec<_>>(), self.from.y)
            }
            Kind::Wall => vec![self.wall("wall", self.run(4.0, WALL_METRES, self.height, inside()))],
            Kind::Tower => {
                let [min, max] = raised(self.rectangle(self.around(TOWER_METRES, TOWER_METRES)), self.height);
                let mut tower = Shape::tower(min, max, POST_METRES);
                keep_valid(&mut tower);
                vec![self.part("tower", tower)]
            }
            Kind::Slab => vec![self.floor(&self.plan(top))],
            Kind::FloorOutline => vec![self.floor(&Plan::new(clicked().collect(), self.from.y)?)],
            Kind::Stairs => {
                let [min, max] = self.run(4.0, 1.0, self.height + SLAB_METRES, inside());
                let along = long_axis(max - min);
                let headings = [Heading::PlusX, Heading::MinusX, Heading::PlusZ, Heading::MinusZ];
                let up = headings[along + usize::from(min[along] < self.from[along])];
                vec![self.part("stairs", Shape::Stairs { min, max, up, steps: None }).with_layout(Layout::Whole)]
            }
            Kind::Column => {
                let [min, max] = raised(self.rectangle(self.around(POST_METRES, POST_METRES)), self.height);
                let profile = if self.style.has_round_columns { Profile::Round } else { Profile::Square };
                vec![self.part("column", Shape::Column { min, max, profile })]
            }
            Kind::Beam => {
                let [min, max] = self.run(4.0, 0.2, 0.3, inside());
                vec![self.part("beam", Shape::Beam { min, max, profile: Profile::Square })]
            }
            Kind::Arch => {
                let [min, max] = self.run(4.0, POST_METRES, 0.0, inside());
                let max = max + Vec3::Y * (max - min).max_element() / 2.0;
                let mut arch = Shape::Arch { min, max, thickness: POST_METRES, voussoirs: 13, filled: false };
                keep_valid(&mut arch);
                vec![self.part("arch", arch).with_layout(Layout::Whole)]
            }
            Kind::Roof => {
                let wall =
                    building.parts.iter().rfind(|part| matches!(part.shape, Shape::Wall { .. } | Shape::Tower { .. }));
                self.style.roof.parts(
                    &self.plan(top),
                    self.material,
                    &wall.map_or("brick".into(), |wall| wall.material.clone()),
                )
            }
            Kind::Box => {
                let [min, max] = raised(self.rectangle(self.around(1.0, 1.0)), 1.0);
                vec![self.part("box", Shape::Box { min, max })]
            }
            Kind::Kit => {
                let (moved, body) = (Change::Move(self.to), Body::between(Vec3::ZERO, Vec3::ONE));
                self.kit.iter().map(|part| moved.of_part(part, &body)).collect()
            }
        };
        (!parts.is_empty()).then_some(Draft::Parts(parts))
    }

    fn wall(&self, name: &str, [min, max]: [Vec3; 2]) -> Part {
        self.part(name, Shape::Wall { min, max, doors: Vec::new(), windows: Vec::new() })
    }

    fn room(&self, [min, max]: [Vec3; 2]) -> Option<Vec<Part>> {
        let (inner_min, inner_max) = (min + WALL_METRES, max - WALL_METRES);
        let has_inside = (inner_max.x - inner_min.x).min(inner_max.z - inner_min.z) > WALL_METRES;
        has_inside.then(|| {
            vec![
                self.wall("front wall", [min.with_z(inner_max.z), max]),
                self.wall("back wall", [min, max.with_z(inner_min.z)]),
                self.wall("left wall", [min.with_z(inner_min.z), inner_max.with_x(inner_min.x).with_y(max.y)]),
                self.wall("right wall", [inner_min.with_x(inner_max.x).with_y(min.y), max.with_z(inner_max.z)]),
            ]
        })
    }

    /// Stands a wall along each edge, on the side of its `perp`. Later walls cut into earlier ones at the corners.
    fn walls(&self, edges: &[[Vec2; 2]], level: f32) -> Vec<Part> {
        let wall = |(&[from, to], &[start, next]): (&[Vec2; 2], &[Vec2; 2])| {
            let (ahead, from) = (to - from, Vec3::new(from.x, level, from.y));
            // Round an inner corner, two walls would only touch at an edge.
            let bend = if start == to { ahead.angle_to(next - start) } else { 0.0 };
            let length = ahead.length() + WALL_METRES * (-bend).clamp(0.0, std::f32::consts::FRAC_PI_2).sin();
            let along_x = self.wall("wall", [from, from + Vec3::new(length, self.height, WALL_METRES)]);
            swung(&along_x, from, -ahead.to_angle().to_degrees())
        };
        edges.iter().zip(edges.iter().cycle().skip(1)).map(wall).collect()
    }

    fn floor(&self, plan: &Plan) -> Part {
        let ([min, max], holes) = (plan.corners_of_box(), Vec::new());
        let max = max + Vec3::Y * SLAB_METRES;
        let shape = if plan.is_rectangle() {
            Shape::Slab { min, max, holes }
        } else {
            Shape::Floor { min, max, outline: plan.outline(), holes }
        };
        // A floor of the material's own fine cells would have more chunks than all its walls.
        self.part("floor", shape).with_layout(Layout::Grid { cell: 1.0 })
    }
}

/// Turns a part about the upright through a point. One that ends square to the axes is written with no turn.
fn swung(part: &Part, about: Vec3, degrees: f32) -> Part {
    let (arm, degrees) = (part.pivot() - about, tidy((degrees * 1e3).round() / 1e3));
    let mut part = part.clone();
    part.shift(turn_degrees(Vec3::Y, degrees) * arm - arm);
    part.rotation_degrees.y = degrees;
    if degrees % 90.0 == 0.0
        && let (Some(body), Some([min, max])) = (Body::as_written(&part), part.shape.corners_mut())
    {
        (*min, *max) = (body.bounds().mins, body.bounds().maxs);
        part.rotation_degrees.y = 0.0;
    }
    part
}
