//! A vocabulary for test structures.

pub(crate) use crate::data::geometry::Section;
pub use crate::data::math::{DVec3, Mat3, Vec2, Vec3};
pub use crate::rules::stress::*;

pub const G: f32 = 9.81;
pub const GRAVITY: Vec3 = Vec3::new(0.0, -G, 0.0);

#[derive(Clone, Copy)]
pub struct Material {
    pub density: f32,
    pub young: f32,
    pub strength: Strength,
}

const fn material(density: f32, young: f32, [compression, tension, shear]: [f32; 3], opens: bool) -> Material {
    Material {
        density,
        young,
        strength: Strength { compression, tension, shear, friction: 0.7, opens, is_plastic: false },
    }
}

pub const CONCRETE: Material = material(2400.0, 30e9, [30e6, 3e6, 4e6], false);
pub const UNBREAKABLE: Material = material(2400.0, 30e9, [1e12; 3], false);
pub const BRICK: Material = material(1900.0, 5e9, [10e6, 0.3e6, 0.5e6], true);
pub const DRY_STONE: Material = material(2500.0, 20e9, [60e6, 0.0, 0.0], true);
pub const TIMBER: Material = material(600.0, 10e9, [30e6, 20e6, 5e6], false);
pub const GLASS: Material = material(2500.0, 70e9, [200e6, 30e6, 20e6], false);

pub struct Face {
    nodes: [NodeId; 2],
    pub centre: Vec3,
    normal: Vec3,
    area: f32,
    section: Section,
    strength: Strength,
}

#[derive(Default)]
pub struct Scene {
    pub nodes: Vec<Node>,
    pub faces: Vec<Face>,
    boxes: Vec<(Vec3, Vec3, Strength)>,
}

impl Scene {
    /// Boxes are joined where they touch, by [`Self::joined`].
    pub fn add(&mut self, min: Vec3, size: Vec3, material: Material) -> NodeId {
        let (mass, s) = (size.element_product() * material.density, size * size / 12.0);
        let inertia = Mat3::from_diagonal(Vec3::new(s.y + s.z, s.x + s.z, s.x + s.y) * mass);
        self.nodes.push(Node { centre: min + size / 2.0, mass, inertia, fixed: false, young: material.young });
        self.boxes.push((min, min + size, material.strength));
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn anchor(&mut self, min: Vec3, size: Vec3) {
        let node = self.add(min, size, UNBREAKABLE);
        self.nodes[node.0 as usize].fixed = true;
    }

    /// A box cut into equal chunks.
    pub fn block(&mut self, min: Vec3, size: Vec3, [x, y, z]: [u32; 3], material: Material) {
        let cell = size / Vec3::new(x as f32, y as f32, z as f32);
        for i in 0..x * y * z {
            self.add(min + cell * Vec3::new((i % x) as f32, (i / x % y) as f32, (i / x / y) as f32), cell, material);
        }
    }

    /// Bricks of 0.36 x 0.12 x 0.25 m in running bond along one axis, wherever `keep` holds.
    pub fn wall(&mut self, min: Vec3, axis: usize, size: [u32; 2], material: Material, keep: impl Fn(Vec2) -> bool) {
        let (along, length) = (Vec3::AXES[axis], size[0] as f32 * 0.36);
        for (course, brick) in (0..size[1]).flat_map(|course| (0..=size[0]).map(move |brick| (course, brick))) {
            let start = brick as f32 * 0.36 - (course % 2) as f32 * 0.18;
            let (from, to, y) = (start.max(0.0), (start + 0.36).min(length), course as f32 * 0.12);
            if to - from > 0.01 && keep(Vec2::new((from + to) / 2.0, y + 0.06)) {
                let size = along * (to - from) + Vec3::Y * 0.12 + Vec3::AXES[2 - axis] * 0.25;
                self.add(min + along * from + Vec3::Y * y, size, material);
            }
        }
    }

    /// Joins two nodes by a rectangle with these sides.
    pub fn join(&mut self, nodes: [NodeId; 2], centre: Vec3, [u, v]: [Vec3; 2], strength: Strength) {
        let corners = [u + v, v - u, -u - v, u - v].map(|corner| centre.as_dvec3() + corner.as_dvec3() / 2.0);
        let apart = self.nodes[nodes[1].0 as usize].centre - centre;
        let normal = u.cross(v).normalize() * u.cross(v).dot(apart).signum();
        let section = Section::new(&corners, centre.as_dvec3(), normal.as_dvec3());
        self.faces.push(Face { nodes, centre, normal, area: u.cross(v).length(), section, strength });
    }

    pub fn joined(mut self) -> Self {
        let boxes = std::mem::take(&mut self.boxes);
        let mut rising: Vec<usize> = (0..boxes.len()).collect();
        rising.sort_by(|&a, &b| boxes[a].0.y.total_cmp(&boxes[b].0.y));
        for (place, &a) in rising.iter().enumerate() {
            for &b in rising[place + 1..].iter().take_while(|&&b| boxes[b].0.y < boxes[a].1.y + 1e-4) {
                let (min, max) = (boxes[a].0.max(boxes[b].0), boxes[a].1.min(boxes[b].1));
                let (size, axis) = (max - min, (max - min).min_position());
                let sides = [1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * size);
                if size[axis].abs() < 1e-4 && sides.iter().all(|side| side.element_sum() > 1e-3) {
                    let weaker = if boxes[a].2.tension < boxes[b].2.tension { boxes[a].2 } else { boxes[b].2 };
                    self.join([a, b].map(|node| NodeId(node as u32)), (min + max) / 2.0, sides, weaker);
                }
            }
        }
        self
    }

    pub fn solver(&self) -> Solver {
        let joints = self.faces.iter().map(|Face { nodes, centre, normal, area, section, strength }| Joint {
            nodes: *nodes,
            centre: *centre,
            normal: *normal,
            area: *area,
            section,
            strength: *strength,
            cracked: false,
        });
        let mut solver = Solver::new(&self.nodes, joints);
        solver.set_loads(GRAVITY, &[]);
        solver
    }

    pub fn solved(&self, mode: Mode) -> Solver {
        let mut solver = self.solver();
        solver.solve(mode);
        solver
    }

    pub fn joints(&self) -> impl Iterator<Item = (JointId, Vec3)> {
        self.faces.iter().zip(0..).map(|(face, joint)| (JointId(joint), face.centre))
    }

    pub fn node_at(&self, point: Vec3) -> NodeId {
        let distance = |node: &usize| self.nodes[*node].centre.distance(point);
        let free = (0..self.nodes.len()).filter(|&node| !self.nodes[node].fixed);
        NodeId(free.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap() as u32)
    }

    pub fn push(&self, at: Vec3, force: Vec3) -> PointLoad {
        PointLoad { node: self.node_at(at), at, force }
    }

    pub fn weight(&self) -> f32 {
        self.nodes.iter().filter(|node| !node.fixed).map(|node| f64::from(node.mass * G)).sum::<f64>() as f32
    }

    /// Where the joints that are gone were.
    pub fn gone(&self, failures: &[Failure]) -> Vec<Vec3> {
        let gone = failures.iter().filter(|failure| failure.outcome == Outcome::Gone);
        gone.map(|failure| self.faces[failure.joint.0 as usize].centre).collect()
    }

    /// The largest difference between two answers, as a share of the second's peak stress.
    pub fn difference(&self, solver: &Solver, exact: &Solver) -> f32 {
        let stresses = |load: Load| Vec3::new(load.compression, load.tension, load.shear);
        let (mut difference, mut peak) = (0.0, 0.0);
        for (joint, _) in self.joints() {
            let (a, b) = (stresses(solver.load(joint)), stresses(exact.load(joint)));
            (difference, peak) = ((a - b).abs().max_element().max(difference), b.max_element().max(peak));
        }
        difference / peak
    }
}

/// Slabs on columns, of 1 m cubes.
pub fn frame(width: u32, storeys: u32) -> Scene {
    let mut scene = Scene::default();
    for i in 0..width * width * (4 * storeys + 1) {
        let (x, z, y) = (i % width, i / width % width, i / width / width);
        let min = Vec3::new(x as f32, y as f32, z as f32) - 0.5;
        if (x % 4 == 0 && z % 4 == 0) || (y > 0 && y % 4 == 0) {
            let node = scene.add(min, Vec3::ONE, UNBREAKABLE);
            scene.nodes[node.0 as usize].fixed = y == 0;
        }
    }
    scene.joined()
}

/// Two storeys of brick with timber floors and glazed windows.
pub fn house(brick: Material) -> Scene {
    let mut scene = Scene::default();
    let (length, depth, windows) = (7.2, 6.26, [1.08, 4.68]);
    scene.anchor(Vec3::NEG_Y, Vec3::new(length, 1.0, depth));
    for floor in [0.0, 2.76] {
        let is_wall =
            |at: Vec2| !(windows.iter().any(|x| (x - 0.01..x + 1.45).contains(&at.x)) && (0.96..2.04).contains(&at.y));
        for z in [0.0, depth - 0.25] {
            scene.wall(Vec3::new(0.0, floor, z), 0, [20, 22], brick, is_wall);
            for x in windows {
                scene.block(Vec3::new(x, floor + 0.96, z + 0.1), Vec3::new(1.44, 1.08, 0.02), [4, 3, 1], GLASS);
            }
        }
        for x in [0.0, length - 0.25] {
            scene.wall(Vec3::new(x, floor, 0.25), 2, [16, 22], brick, |_| true);
        }
        scene.block(Vec3::Y * (floor + 2.64), Vec3::new(length, 0.12, depth), [17, 1, 6], TIMBER);
    }
    scene.joined()
}

/// The failures of the next answer, and the work that it took.
pub fn settle(solver: &mut Solver) -> (Vec<Failure>, u64) {
    let (Progress::Settled(failures), work) = solver.advance(u64::MAX) else { panic!("there was nothing to solve") };
    (failures, work)
}

/// Every failure up to the first answer that has none, which must come within so many rounds.
pub fn failures_within(solver: &mut Solver, rounds: usize) -> Vec<Failure> {
    let mut failures = Vec::new();
    for _ in 0..rounds {
        failures.extend(settle(solver).0);
        if solver.is_idle() {
            assert!(solver.has_converged());
            return failures;
        }
    }
    panic!("still failing after {rounds} rounds");
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
