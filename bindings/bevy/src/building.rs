//! Keeps a building in the simulation for each entity that asks for one.

use crate::assets::BuildingAsset;
use crate::messages::ToppleError;
use crate::physics::TopplePhysics;
use crate::scene::Placed;
use crate::topple::Topple;
use bevy::asset::AsAssetId;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::system::SystemParam;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{CollisionGroups, RapierColliderHandle};
use topple_sim::design::{Invalid, Overrides};
use topple_sim::math::{Aabb, Pose};
use topple_sim::text::FieldPath;
use topple_sim::{BuildingId, Obstacle, Spawn};

/// The scales along the three axes may differ by this share, which allows for rounding.
const SCALE_TOLERANCE: f32 = 1e-4;

/// Stands a building at the entity's transform, once its asset has loaded. The building and its debris go when the
/// entity or this component does.
///
/// The transform is read once. A new tuning or new `overrides` retune the building as it runs, and any other change
/// stands it again.
#[derive(Component, Clone, Debug, Default)]
#[component(on_remove = forget_spawned)]
#[require(Transform)]
#[cfg_attr(feature = "draw", require(Visibility))]
pub struct Building {
    /// The exported building.
    pub asset: Handle<BuildingAsset>,
    /// What this one has in place of the asset's tuning.
    pub overrides: Overrides,
    /// The collision groups of what stands.
    pub groups: CollisionGroups,
    /// The collision groups of its debris.
    pub debris_groups: CollisionGroups,
    /// Boxes in the world's space. The chunks that touch one are anchors too.
    pub anchor_to: Vec<Aabb>,
}

impl Building {
    /// Makes the building as it was exported.
    pub fn new(asset: Handle<BuildingAsset>) -> Self {
        Self { asset, ..default() }
    }
}

impl AsAssetId for Building {
    type Asset = BuildingAsset;

    fn as_asset_id(&self) -> AssetId<BuildingAsset> {
        self.asset.id()
    }
}

/// Marks one of the game's fixed colliders as something that buildings stand on. The chunks that touch it are anchors,
/// and those buried in it stay for good. It must be there before the buildings are.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Terrain;

/// The plugin adds this to a [`Building`] that is in the simulation.
#[derive(Component)]
#[component(on_discard = despawn_building, clone_behavior = Ignore)]
pub struct Spawned {
    id: BuildingId,
    /// What the building was last made or tuned from.
    building: Building,
    asset: BuildingAsset,
}

impl Spawned {
    /// Returns the id that [`Topple`] knows the building by. It changes when the building is stood again.
    pub fn id(&self) -> BuildingId {
        self.id
    }

    fn can_be_retuned_to(&self, building: &Building, asset: &BuildingAsset) -> bool {
        self.asset.has_bake_of(asset)
            && self.building.groups == building.groups
            && self.building.debris_groups == building.debris_groups
            && self.building.anchor_to == building.anchor_to
    }

    fn has_tuning_of(&self, building: &Building, asset: &BuildingAsset) -> bool {
        self.asset.blueprint().tuning == asset.blueprint().tuning && self.building.overrides == building.overrides
    }
}

/// The asset with which a building was last refused.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub struct RefusedWith(BuildingAsset);

fn forget_spawned(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).try_remove::<(Spawned, RefusedWith)>();
}

fn despawn_building(mut world: DeferredWorld, context: HookContext) {
    let Some(id) = world.get::<Spawned>(context.entity).map(Spawned::id) else { return };
    let despawn = |In(id), mut topple: ResMut<Topple>, mut physics: TopplePhysics| topple.despawn(physics.lend(), id);
    // This fails only if rapier's world has gone already.
    world.commands().queue(move |world: &mut World| _ = world.run_system_cached_with(despawn, id));
}

/// What a building is spawned into.
#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    topple: ResMut<'w, Topple>,
    physics: TopplePhysics<'w, 's>,
    transforms: Query<'w, 's, &'static Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    terrain: Query<'w, 's, &'static RapierColliderHandle, With<Terrain>>,
}

impl Surroundings<'_, '_> {
    fn spawn(&mut self, entity: Entity, building: &Building, asset: &BuildingAsset) -> Result<Spawned, Invalid> {
        let Transform { translation, rotation, scale } = self.world_transform_of(entity);
        if scale.max_element() - scale.min_element() > SCALE_TOLERANCE * scale.x.abs() {
            let cause = format!("must be the same along every axis, but is {scale}");
            return Err(Invalid::new(FieldPath::root().field("scale"), cause));
        }
        let physics = self.physics.lend();
        let terrain = self.terrain.iter().filter_map(|handle| physics.colliders.get(handle.0));

        let mut spawn = Spawn::new(asset.blueprint().archetype.clone());
        spawn.name = asset.name().clone();
        spawn.pose = Pose::from_parts(translation, rotation);
        spawn.scale = scale.x;
        spawn.tuning = Some(asset.blueprint().tuning.overridden(&building.overrides)?);
        spawn.anchor_to = building.anchor_to.clone();
        spawn.obstacles = terrain.map(Obstacle::from).collect();
        spawn.groups = building.groups.into();
        spawn.debris_groups = building.debris_groups.into();
        spawn.user_data = entity.to_bits();
        let id = self.topple.spawn(physics, spawn)?;
        Ok(Spawned { id, building: building.clone(), asset: asset.clone() })
    }

    fn retune(&mut self, spawned: &mut Spawned, building: &Building, asset: &BuildingAsset) -> Result<(), Invalid> {
        if !spawned.has_tuning_of(building, asset) {
            let tuning = asset.blueprint().tuning.overridden(&building.overrides)?;
            self.topple.set_tuning(self.physics.lend(), spawned.id, &tuning)?;
        }
        spawned.building = building.clone();
        spawned.asset = asset.clone();
        Ok(())
    }

    /// `GlobalTransform` is a matrix, and taking a rotation back out of it would round it and so change the run.
    fn world_transform_of(&self, entity: Entity) -> Transform {
        let chain = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        let transforms = chain.map_while(|entity| self.transforms.get(entity).ok().copied());
        transforms.reduce(|inner, outer| outer * inner).unwrap_or_default()
    }
}

/// Spawns or retunes each building whose component or asset is new or has changed.
pub fn follow_assets(
    mut commands: Commands,
    mut changed: Query<
        (Entity, Ref<Building>, Option<&Placed>, Option<&mut Spawned>, Option<&RefusedWith>),
        Or<(Changed<Building>, AssetChanged<Building>)>,
    >,
    assets: Res<Assets<BuildingAsset>>,
    mut surroundings: Surroundings,
    mut errors: MessageWriter<ToppleError>,
) {
    // The order decides the buildings' ids, and a scene must get those that it has in the editor.
    let mut changed: Vec<_> = changed.iter_mut().collect();
    changed.sort_by_key(|(entity, _, placed, ..)| (placed.map(|placed| placed.index()), entity.index()));
    for (entity, building, _, spawned, refused) in changed {
        let Some(asset) = assets.get(&building.asset) else { continue };
        // Bevy tells of a new asset a frame after it can first be had.
        if !building.is_changed() && refused.is_some_and(|refused| refused.0.is_copy_of(asset)) {
            continue;
        }
        let building = building.into_inner();
        let outcome = match spawned {
            Some(mut spawned) if spawned.can_be_retuned_to(building, asset) => {
                surroundings.retune(&mut spawned, building, asset)
            }
            old => {
                // The old one goes first, since it may hold bodies in reserve that the new one needs.
                if let Some(old) = old {
                    surroundings.topple.despawn(surroundings.physics.lend(), old.id);
                    commands.entity(entity).remove::<Spawned>();
                }
                surroundings.spawn(entity, building, asset).map(|new| _ = commands.entity(entity).insert(new))
            }
        };
        if let Err(cause) = outcome {
            commands.entity(entity).insert(RefusedWith(asset.clone()));
            errors.write(ToppleError::Refused { entity, cause }.logged());
        } else if refused.is_some() {
            commands.entity(entity).remove::<RefusedWith>();
        }
    }
}
