//! A model, repaired and filled with blocks. This is the slow step, and does not depend on where the model stands.

use super::body::Body;
use super::shell::{Bounds, Face, Kind, Shell};
use super::{Mesh, Object, RepairKind, Repairs, Role, Settings, Shading, debris, pieces, repair, rooms};
use crate::bake::progress::{Cancelled, ProgressRange};
use crate::data::archetype::Purpose;
use crate::data::geometry::{Coat, Polytope};
use crate::data::id::Id;
use crate::data::math::{DMat3, DVec3};
use std::collections::{BTreeMap, BTreeSet};

/// What is left beside the pieces of a fractured model rides on them if it is under this share of the volume.
const LEFTOVERS: f64 = 0.02;
/// More riding trim than this share of the volume is worth a warning.
const MUCH_TRIM: f64 = 0.05;
/// So are blocks that are off more than this share of the surface.
const MUCH_MISMATCH: f64 = 0.03;

pub struct Block {
    pub solid: Polytope,
    /// The index of the block's material among the part's.
    pub material: usize,
    pub body: usize,
}

/// A repaired model and its blocks. Coordinates are in metres from the middle of the model, with y up.
pub struct PreparedModel {
    /// The middle of the model, measured from the model's origin.
    pub centre: DVec3,
    pub bodies: Vec<Body>,
    pub blocks: Vec<Block>,
    pub damaged: Option<Body>,
    pub stand_ins: Vec<(Purpose, Vec<Face>)>,
    pub repairs: Repairs,
    /// `kept` is the volume of the model that is in the blocks, and `trim` the volume that rides on them.
    pub kept: f64,
    pub trim: f64,
    /// The share of the surface that the blocks do not follow, if that is large, and the worst place.
    pub mismatch: Option<(f64, DVec3)>,
    pub warnings: Vec<String>,
}

struct ModelReader<'a> {
    objects: &'a [Object],
    roles: Vec<(Role, String)>,
    settings: &'a Settings,
    bounds: Bounds,
    progress: ProgressRange<'a>,
}

impl ModelReader<'_> {
    fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.objects.len()).filter(move |&object| self.roles[object].0 == role)
    }

    fn stem(&self, object: usize) -> &str {
        &self.roles[object].1
    }

    /// Returns the objects that have a role, and the intact ones that none of those replaces. A variant that is named
    /// after no object is one of the whole model.
    fn variant(&self, role: Role) -> Vec<usize> {
        let replaced: BTreeSet<&str> = self.with_role(role).map(|object| self.stem(object)).collect();
        let intact: BTreeSet<&str> = self.with_role(Role::Intact).map(|object| self.stem(object)).collect();
        let has_rest = role != Role::Rubble && !replaced.is_empty() && replaced.is_subset(&intact);
        let rest = self.with_role(Role::Intact).filter(|&object| has_rest && !replaced.contains(self.stem(object)));
        self.with_role(role).chain(rest).collect()
    }

    fn faces(&self, object: usize) -> Vec<Face> {
        let Object { positions, shading, triangles, .. } = &self.objects[object];
        let position = |corner: u32| self.settings.space.in_metres(positions[corner as usize]) - self.bounds.centre();
        let shading = |corner: u32| {
            let found = shading.get(corner as usize).copied().unwrap_or_default();
            Shading { normal: self.settings.space.normal(found.normal), ..found }
        };
        let order = if self.settings.space.is_mirrored { [0, 2, 1] } else { [0, 1, 2] };
        let face = |triangle: &super::Triangle| Face {
            corners: order.map(|corner| position(triangle.corners[corner])),
            shading: order.map(|corner| shading(triangle.corners[corner])),
            coat: triangle.finish.map_or(Coat::Outer, Coat::Finish),
            color: triangle.color,
            material: triangle.finish.map_or(0, |finish| self.settings.materials[finish.index()] as u16),
            kind: Kind::Surface,
        };
        triangles.iter().map(face).collect()
    }

    fn shells(&self, objects: impl IntoIterator<Item = usize>, repairs: &mut Repairs) -> Result<Vec<Shell>, Cancelled> {
        let objects = objects.into_iter().collect::<Vec<_>>().into_iter().map(|object| (object, self.faces(object)));
        repair::shells(objects, self.bounds.size().length(), self.settings, repairs, &self.progress)
    }

    /// Returns the debris of each intact object that has any. The key is `None` for a set that is named after no
    /// object.
    fn debris_sets(&self) -> BTreeMap<Option<usize>, Vec<usize>> {
        let mut intact = BTreeMap::new();
        self.with_role(Role::Intact).for_each(|object| _ = intact.entry(self.stem(object)).or_insert(object));
        let mut sets: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        self.with_role(Role::Debris)
            .for_each(|object| sets.entry(intact.get(self.stem(object)).copied()).or_default().push(object));
        sets
    }

    fn bodies(
        &self,
        repairs: &mut Repairs,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<Body>, Vec<Polytope>), Cancelled> {
        let shells = self.shells(self.with_role(Role::Intact), repairs)?;
        let mut sets = self.debris_sets();
        for object in sets.remove(&None).into_iter().flatten().take(1) {
            let (name, stem) = (&self.objects[object].name, self.stem(object));
            warnings.push(format!("`{name}` is left out: it is debris, and no object is named `{stem}`"));
        }
        let mut pieces = pieces::find(&shells, self.bounds.size().length());
        pieces.extend(sets.keys().flatten());

        let total: f64 = shells.iter().map(|shell| shell.volume).sum();
        let mut groups: BTreeMap<Option<usize>, Vec<Shell>> = BTreeMap::new();
        for shell in shells {
            groups.entry(pieces.get(&shell.object).copied()).or_default().push(shell);
        }
        let is_leftover = |rest: &Vec<Shell>| rest.iter().map(|shell| shell.volume).sum::<f64>() < total * LEFTOVERS;
        if groups.len() > 1 && groups.get(&None).is_some_and(is_leftover) {
            for shell in groups.remove(&None).into_iter().flatten() {
                let distance = |group: &[Shell]| group[0].bounds.distance(shell.bounds.centre());
                if let Some(nearest) = groups.values_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                    nearest.push(shell);
                }
            }
        }

        let opening = |own: &Polytope| own.clone().moved(DMat3::IDENTITY, -self.bounds.centre());
        let openings: Vec<Polytope> = self.settings.openings.iter().map(opening).collect();
        let mut hollows = openings.clone();
        if let Some(hollow) = self.settings.hollow {
            hollows.extend(rooms::find(groups.get(&None).map_or(&[], Vec::as_slice), hollow));
            if hollows.len() == openings.len() {
                warnings.push(format!("nothing in it is thick enough to hollow with walls of {} m", hollow.walls));
            }
        }
        let body = |(piece, shells): (Option<usize>, Vec<Shell>)| {
            let mut body = Body::new(shells, if piece.is_some() { &openings } else { &hollows }, piece.is_some());
            if let Some(set) = sets.remove(&piece) {
                body.debris = debris::pieces(self.shells(set, &mut Vec::new())?, body.bounds);
            }
            Ok(body)
        };
        Ok((groups.into_iter().map(body).collect::<Result<_, _>>()?, hollows))
    }
}

impl PreparedModel {
    pub(super) fn new(mesh: &Mesh, settings: &Settings, progress: &ProgressRange) -> Result<Self, Cancelled> {
        let (objects, roles) = (mesh.objects(), Role::of_all_but(mesh.objects(), &settings.skip));
        let intact = objects.iter().zip(&roles).filter(|(_, (role, _))| *role == Role::Intact);
        let bounds =
            Bounds::of(intact.flat_map(|(object, _)| &object.positions).map(|&point| settings.space.in_metres(point)));
        let reader = ModelReader { objects, roles, settings, bounds, progress: progress.range(0.0, 0.2) };
        let (mut repairs, mut warnings) = (Vec::new(), Vec::new());
        let has_size = bounds.size().max_element() >= f64::from(crate::data::limits::MIN_SIZE_METRES);
        let (bodies, hollows) = if has_size { reader.bodies(&mut repairs, &mut warnings)? } else { Default::default() };

        let (mut blocks, mut kept, mut trim) = (Vec::new(), 0.0, 0.0);
        let (mut compared_area, mut misses) = (0.0, Vec::new());
        let share = 1.0 / bodies.len() as f64;
        for (index, body) in bodies.iter().enumerate() {
            let progress = progress.range(0.2, 1.0).step(index, bodies.len());
            progress.report(0.0)?;
            let decomposition =
                body.decompose(settings, if body.is_piece { share } else { 1.0 }, &mut repairs, &progress)?;
            blocks.extend(decomposition.blocks.into_iter().map(|(solid, material)| Block {
                solid,
                material,
                body: index,
            }));
            kept += decomposition.kept;
            trim += decomposition.trim;
            compared_area += decomposition.misfit.area;
            misses.extend(decomposition.misfit.places.into_iter().map(|place| (body.shells[0].object, place)));
        }
        let missed_share = misses.iter().map(|(_, (_, area))| area).sum::<f64>() / compared_area;
        misses.retain(|_| missed_share > MUCH_MISMATCH);
        repairs.extend(misses.iter().map(|&(object, (bounds, _))| (RepairKind::Mismatch, object, bounds)));
        let worst = misses.iter().map(|(_, place)| place).max_by(|a, b| a.1.total_cmp(&b.1));

        if trim > (kept + trim) * MUCH_TRIM && !blocks.is_empty() {
            let percent = trim / (kept + trim) * 100.0;
            warnings.push(format!(
                "{percent:.0}% of its volume is too fine or too scattered for chunks, and only rides on them"
            ));
        }

        let purposes: BTreeMap<Purpose, Role> = (reader.roles.iter())
            .filter_map(|&(role, _)| match role {
                Role::Lod(level) => Some((Purpose::Lod(level), role)),
                Role::Rubble => Some((Purpose::Rubble, role)),
                _ => None,
            })
            .collect();
        let faces_of = |role| reader.variant(role).into_iter().flat_map(|object| reader.faces(object)).collect();
        let damaged =
            if has_size { reader.shells(reader.variant(Role::Damaged), &mut Vec::new())? } else { Vec::new() };
        Ok(Self {
            centre: bounds.centre(),
            mismatch: worst.map(|(bounds, _)| (missed_share, bounds.centre())),
            damaged: (!damaged.is_empty()).then(|| Body::new(damaged, &hollows, false)),
            stand_ins: purposes.into_iter().map(|(purpose, role)| (purpose, faces_of(role))).collect(),
            bodies,
            blocks,
            repairs,
            kept,
            trim,
            warnings,
        })
    }
}
