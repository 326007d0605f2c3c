//! A renderer that only follows the changes of `draw::Batches` shows the world as it is.

use crate::scenes::*;
use std::collections::{BTreeMap, BTreeSet};
use topple_sim::design::Placement;
use topple_sim::draw::{Batch, BatchId, Batches, Change, MaterialKey, Model, ModelId};
use topple_sim::math::Vec3;
use topple_sim::{Destruction, Piece};

#[derive(Default)]
struct Renderer {
    source: Batches,
    materials: BTreeSet<MaterialKey>,
    models: BTreeMap<ModelId, Model>,
    batches: BTreeMap<BatchId, Batch>,
}

impl Renderer {
    fn follow(&mut self, destruction: &Destruction) {
        self.source.update(destruction);
        let batch = |id| self.source.batch(id).expect("a batch that is there").clone();
        for &change in self.source.changes() {
            let is_in_order = match change {
                Change::MaterialAdded(key) => self.source.material(key).is_some() && self.materials.insert(key),
                Change::ModelAdded(id) => {
                    let model = self.source.model(id).expect("a model that is there");
                    model.bone_count() <= Batches::MOST_BONES
                        && model.meshes().iter().all(|mesh| self.materials.contains(&mesh.material))
                        && self.models.insert(id, model.clone()).is_none()
                }
                Change::BatchAdded(id) => {
                    self.models.contains_key(&batch(id).model) && self.batches.insert(id, batch(id)).is_none()
                }
                Change::BatchPosed(id) => self.batches.insert(id, batch(id)).is_some(),
                Change::BatchRemoved(id) => self.batches.remove(&id).is_some(),
                Change::ModelRemoved(id) => {
                    self.models.remove(&id).is_some() && self.batches.values().all(|own| own.model != id)
                }
                Change::MaterialRemoved(key) => self.materials.remove(&key),
            };
            assert!(is_in_order, "{change:?}");
        }
    }

    /// Returns the volume that its triangles enclose, and the moment of that about the ground.
    fn shown(&self) -> (f64, f64) {
        let mut sums = (0.0, 0.0);
        for batch in self.batches.values() {
            for mesh in self.models[&batch.model].meshes() {
                for triangle in mesh.indices.as_chunks::<3>().0 {
                    let bone = batch.bones[usize::from(mesh.bones[triangle[0] as usize])];
                    let corners = triangle.map(|index| {
                        bone.position + bone.rotation * Vec3::from(mesh.positions[index as usize]) * bone.scale
                    });
                    assert!(
                        bone.scale == 0.0
                            || batch.bounds.add_half_extents(Vec3::splat(1e-3)).contains_local_point(corners[0])
                    );
                    let [a, b, c] = corners.map(Vec3::as_dvec3);
                    let volume = a.dot(b.cross(c)) / 6.0;
                    sums = (sums.0 + volume, sums.1 + volume * (a + b + c).y / 4.0);
                }
            }
        }
        sums
    }
}

#[test]
fn batches_follow_a_collapse_at_any_frame_rate_and_leave_nothing_behind() {
    let mut scene = sample_scene("house");
    scene.project.placed[0].scale = 1.1;
    let mut yard = Yard::playing(&scene, Some("demolition"));
    let mut renderer = Renderer::default();
    renderer.follow(yard.destruction());
    assert!(renderer.batches.values().map(|batch| batch.bones.len()).eq([1]));
    assert!(renderer.materials.iter().any(|&key| renderer.source.material(key).unwrap().images[0].is_some()));

    yard.run(0.55);
    for frame in 0..90 {
        (0..frame % 3).for_each(|_| _ = yard.step());
        yard.runner.destruction_mut().set_display_lag(frame as f32 % 4.0 / 300.0);
        renderer.follow(yard.destruction());
        let solid = yard.building().pieces().filter(Piece::is_solid);
        let (volume, moment) = solid.fold((0.0, 0.0), |(volume, moment), piece| {
            (volume + f64::from(piece.solid.volume()), moment + f64::from(piece.solid.volume() * piece.centre().y))
        });
        assert_near(renderer.shown().0, volume, 0.01);
        assert_near(renderer.shown().1, moment, 0.02);
    }
    assert!(renderer.batches.len() <= yard.building().piece_count() / 100);

    let id = yard.id();
    yard.runner.destruction_mut().reset(&mut yard.world, id);
    renderer.follow(yard.destruction());
    assert_eq!(renderer.batches.len(), 1);
    yard.runner.destruction_mut().despawn(&mut yard.world, id);
    renderer.follow(yard.destruction());
    assert_eq!((renderer.batches.len(), renderer.models.len(), renderer.materials.len()), (0, 0, 0));
}

#[test]
fn buildings_of_one_kind_share_their_models_and_cost_nothing_while_they_stand() {
    let mut scene = sample_scene("house");
    let mut second = Placement::new("house");
    second.at.x = 30.0;
    second.scale = 2.0;
    scene.project.placed.push(second);
    let (mut yard, mut renderer) = (Yard::playing(&scene, None), Renderer::default());
    renderer.follow(yard.destruction());
    assert_eq!(renderer.batches.values().map(|batch| batch.model).collect::<BTreeSet<_>>().len(), 1);
    assert!(renderer.batches.values().map(|batch| batch.bones[0].scale).eq([1.0, 2.0]));
    renderer.follow(yard.step().destruction());
    assert_eq!(renderer.source.changes(), []);
}
