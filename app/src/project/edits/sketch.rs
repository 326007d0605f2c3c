//! What a click or a drag with the build tool would add.

use super::{Body, Change, Draft, Kind, keep_valid, tidy};
use topple_sim::design::{Building, Heading, Hole, Layout, Part, Profile, Ridge, Shape, WallOpening, long_axis};
use topple_sim::math::Vec3;
use topple_sim::{Id, Name, PartId};

const WALL_METRES: f32 = 0.24;
const SLAB_METRES: f32 = 0.2;
const POST_METRES: f32 = 0.4;
const EAVES_METRES: f32 = 0.3;
const ROOF_METRES: f32 = 0.12;
/// The pitch of a roof is its rise over half its span.
const PITCH: f32 = 0.6;
/// A shorter drag is a click.
const LEAST_DRAG_METRES: f32 = 0.25;

/// A drag, in the building's space. For a click, `to` is `from`.
#[derive(Clone, Debug)]
pub struct Sketch<'a> {
    pub kind: Kind,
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

    /// Returns the rectangle that was dragged, or `usual` for a click. Both corners are at its foot.
    fn rectangle(&self, usual: [Vec3; 2]) -> [Vec3; 2] {
        let min = self.from.min(self.to);
        if self.is_click() { usual } else { [min, self.from.max(self.to).max(min + WALL_METRES).with_y(min.y)] }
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

    pub fn draft(&self, building: &Building) -> Option<Draft> {
        let top = top_of(building).unwrap_or(self.around(4.0, 4.0));
        let inside = top[0].midpoint(top[1]);
        let raised = |[min, max]: [Vec3; 2], by: f32| [min, max + Vec3::Y * by];
        let parts = match self.kind {
            Kind::Door | Kind::Window => return self.opening(building),
            Kind::Hole => return self.hole(building),
            Kind::Room => {
                let floor = self
                    .on
                    .map(|(_, body)| body.bounds())
                    .filter(|floor| floor.extents().x.min(floor.extents().z) > 1.0);
                let usual = floor.map_or(top, |floor| [floor.mins.with_y(floor.maxs.y), floor.maxs]);
                self.room(raised(self.rectangle(usual), self.height))?
            }
            Kind::Wall => vec![self.wall("wall", self.run(4.0, WALL_METRES, self.height, inside))],
            Kind::Slab => {
                let [min, max] = raised(self.rectangle(top), SLAB_METRES);
                // A floor of the material's own fine cells would have more chunks than all its walls.
                vec![
                    self.part("floor", Shape::Slab { min, max, holes: Vec::new() })
                        .with_layout(Layout::Grid { cell: 1.0 }),
                ]
            }
            Kind::Stairs => {
                let [min, max] = self.run(4.0, 1.0, self.height + SLAB_METRES, inside);
                let along = long_axis(max - min);
                let headings = [Heading::PlusX, Heading::MinusX, Heading::PlusZ, Heading::MinusZ];
                let up = headings[along + usize::from(min[along] < self.from[along])];
                vec![self.part("stairs", Shape::Stairs { min, max, up, steps: None }).with_layout(Layout::Whole)]
            }
            Kind::Column => {
                let [min, max] = raised(self.rectangle(self.around(POST_METRES, POST_METRES)), self.height);
                vec![self.part("column", Shape::Column { min, max, profile: Profile::Square })]
            }
            Kind::Beam => {
                let [min, max] = self.run(4.0, 0.2, 0.3, inside);
                vec![self.part("beam", Shape::Beam { min, max, profile: Profile::Square })]
            }
            Kind::Arch => {
                let [min, max] = self.run(4.0, POST_METRES, 0.0, inside);
                let max = max + Vec3::Y * (max - min).max_element() / 2.0;
                let mut arch = Shape::Arch { min, max, thickness: POST_METRES, voussoirs: 13, filled: false };
                keep_valid(&mut arch);
                vec![self.part("arch", arch).with_layout(Layout::Whole)]
            }
            Kind::Roof => self.roof(self.rectangle(top), building),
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

    /// Two gables of the walls' material, and the slopes, which come last and so cut into them.
    fn roof(&self, [min, max]: [Vec3; 2], building: &Building) -> Vec<Part> {
        let along = long_axis(max - min);
        let (ahead, aside) = (Vec3::AXES[along], Vec3::AXES[2 - along]);
        let peak = max + Vec3::Y * ((max - min).dot(aside) / 2.0 * PITCH);
        let wall = building.parts.iter().rfind(|part| matches!(part.shape, Shape::Wall { .. }));
        let gable = |min, max| {
            Part::new("gable", Shape::Gable { min, max }, wall.map_or("brick".into(), |wall| wall.material.clone()))
        };
        let length = (max - min).dot(ahead) - WALL_METRES;
        let slopes = Shape::Roof {
            min: min - (ahead + aside) * EAVES_METRES - Vec3::Y * (EAVES_METRES * PITCH - ROOF_METRES),
            max: peak + (ahead + aside) * EAVES_METRES + Vec3::Y * ROOF_METRES,
            thickness: ROOF_METRES,
            ridge: if along == 0 { Ridge::X } else { Ridge::Z },
        };
        vec![gable(min, peak - ahead * length), gable(min + ahead * length, peak), self.part("roof", slopes)]
    }

    /// The part that it began on, with both ends of the drag measured from that part's `min`.
    fn within<'b>(&self, building: &'b Building) -> Option<(PartId, &'b Shape, Body, [Vec3; 2])> {
        let (id, body) = self.on?;
        let [from, to] = [self.from, self.to].map(|point| body.turn.inverse() * (point - body.centre) + body.half);
        let ends = [from.min(to), from.max(to)].map(|end| end.clamp(Vec3::ZERO, body.half * 2.0));
        Some((id, &building.parts.get(id.index())?.shape, body, ends))
    }

    fn opening(&self, building: &Building) -> Option<Draft> {
        let (wall, shape, body, [mut low, mut high]) = self.within(building)?;
        let (size, is_window) = (body.half * 2.0, self.kind == Kind::Window);
        let along = long_axis(size);
        if self.is_click() {
            let [width, height]: [f32; 2] = if is_window { [1.2, 1.2] } else { [1.0, 2.16] };
            // In a wall of one storey, windows line up however roughly they are clicked.
            let sill = if !is_window {
                0.0
            } else if size.y <= 4.0 {
                0.96
            } else {
                (low.y - height / 2.0).max(0.0)
            };
            let start = (low[along] - width / 2.0).min(size[along] - width).max(0.0);
            low[along] = start;
            high[along] = start + width;
            low.y = sill;
            high.y = sill + height;
        }
        low.y = if is_window { low.y } else { 0.0 };
        low[2 - along] = 0.0;
        high[2 - along] = size[2 - along];
        let extent = (high - low).map(tidy);
        let opening = WallOpening::new(tidy(low[along] + extent[along] / 2.0), tidy(low.y), extent[along], extent.y);
        let fits =
            matches!(shape, Shape::Wall { .. } | Shape::Box { .. }) && extent.min_element() > 0.0 && low.y < size.y;
        fits.then(|| Draft::Opening { wall, opening, is_window, outline: outline(&body, low, high) })
    }

    fn hole(&self, building: &Building) -> Option<Draft> {
        let (slab, shape, body, [mut low, mut high]) = self.within(building)?;
        if self.is_click() {
            high = low + 0.5;
            low -= 0.5;
        }
        let (low, high) = (low.with_y(0.0), high.with_y(body.half.y * 2.0));
        let size = (high - low).map(tidy);
        let hole = Hole::new([tidy(low.x), tidy(low.z)], [size.x, size.z]);
        let fits = matches!(shape, Shape::Slab { .. } | Shape::Box { .. }) && size.min_element() > 0.0;
        fits.then(|| Draft::Hole { slab, hole, outline: outline(&body, low, high) })
    }
}

fn outline(part: &Body, low: Vec3, high: Vec3) -> Body {
    Body {
        centre: part.centre + part.turn * (low.midpoint(high) - part.half),
        turn: part.turn,
        half: (high - low) / 2.0,
    }
}

/// The plan of the highest walls, columns and floors, at their top.
fn top_of(building: &Building) -> Option<[Vec3; 2]> {
    let is_bearing =
        |part: &&Part| !matches!(part.shape, Shape::Stairs { .. } | Shape::Roof { .. } | Shape::Gable { .. });
    let copies = building.parts.iter().filter(is_bearing).flat_map(|part| {
        building.offsets(part).filter_map(|offset| Some(Body::as_written(part)?.moved(offset).bounds()))
    });
    let boxes: Vec<_> = copies.collect();
    let top = boxes.iter().map(|bounds| bounds.maxs.y).reduce(f32::max)?;
    let highest = boxes.iter().filter(|bounds| bounds.maxs.y > top - 1.0).map(|bounds| [bounds.mins, bounds.maxs]);
    highest.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).map(|corners| corners.map(|corner| corner.with_y(top)))
}
