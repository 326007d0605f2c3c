//! Keeps a child entity for each building and each piece of scenery of a scene.

use crate::assets::ToppleSceneAsset;
use crate::building::{Building, Terrain};
use crate::messages::ToppleError;
use crate::topple::Topple;
use bevy::asset::AsAssetId;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, Friction};
use bevy_rapier3d::utils::iso_to_transform;
use topple_sim::design::Placement;
use topple_sim::math::Aabb;
use topple_sim::{Obstacle, Settings};

/// Stands a whole export at the entity's transform: its buildings, scenery and ground become the entity's children,
/// and [`Topple`] takes its budgets, LOD distances and lifecycle.
///
/// When the export changes, a building that is still in its place keeps its damage, unless it has been baked anew.
#[derive(Component, Clone, Debug)]
#[component(on_remove = despawn_children)]
#[require(Transform, Contents)]
#[cfg_attr(feature = "draw", require(Visibility))]
pub struct ToppleScene {
    /// The export's `scene.ron`.
    pub asset: Handle<ToppleSceneAsset>,
    /// Adds the flat ground that the scene has in the editor. Turn it off in a level that has its own.
    pub with_ground: bool,
}

impl ToppleScene {
    /// Makes the scene as the editor runs it.
    pub fn new(asset: Handle<ToppleSceneAsset>) -> Self {
        Self { asset, with_ground: true }
    }
}

impl AsAssetId for ToppleScene {
    type Asset = ToppleSceneAsset;

    fn as_asset_id(&self) -> AssetId<ToppleSceneAsset> {
        self.asset.id()
    }
}

/// Marks a [`Building`] that a scene has placed.
#[derive(Component, Clone, Copy, Debug)]
pub struct Placed(usize);

impl Placed {
    /// Returns its index among the scene's placements.
    pub fn index(self) -> usize {
        self.0
    }
}

/// A scene's ground, or a piece of its scenery. The entity has a `Collider` of this shape.
#[derive(Component, Clone, Debug, Deref)]
pub struct Scenery(Obstacle);

/// What has been spawned for a scene.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub struct Contents {
    asset: Option<ToppleSceneAsset>,
    ground: Option<(Aabb, Entity)>,
    scenery: Vec<Entity>,
    buildings: Vec<(Placement, Entity)>,
}

/// A scene's settings that did not fit the bodies that the buildings had in reserve before they were retuned.
#[derive(Resource, Default)]
pub struct WaitingSettings(Option<(Entity, Settings)>);

fn despawn_children(mut world: DeferredWorld, context: HookContext) {
    let Some(mut contents) = world.get_mut::<Contents>(context.entity) else { return };
    let Contents { ground, scenery, buildings, .. } = std::mem::take(&mut *contents);
    let buildings = buildings.into_iter().map(|(_, entity)| entity);
    despawn_all(&mut world.commands(), buildings.chain(scenery).chain(ground.map(|(_, entity)| entity)));
}

fn despawn_all(commands: &mut Commands, entities: impl IntoIterator<Item = Entity>) {
    for entity in entities {
        commands.entity(entity).try_despawn();
    }
}

/// Brings each scene whose component or asset is new or has changed up to date.
pub fn follow_assets(
    mut commands: Commands,
    mut changed: Query<
        (Entity, Ref<ToppleScene>, &mut Contents),
        Or<(Changed<ToppleScene>, AssetChanged<ToppleScene>)>,
    >,
    mut buildings: Query<(&mut Building, &mut Placed)>,
    assets: Res<Assets<ToppleSceneAsset>>,
    mut topple: ResMut<Topple>,
    mut waiting: ResMut<WaitingSettings>,
) {
    for (entity, scene, mut contents) in &mut changed {
        let Some(asset) = assets.get(&scene.asset) else { continue };
        // Bevy tells of a new asset a frame after it can first be had.
        if !scene.is_changed() && contents.asset.as_ref().is_some_and(|old| old.is_copy_of(asset)) {
            continue;
        }
        let old = contents.asset.replace(asset.clone());

        contents.lay_ground(&mut commands, entity, asset.scene().ground().filter(|_| scene.with_ground));
        if !old.as_ref().is_some_and(|old| old.has_scenery_of(asset)) {
            // The buildings are anchored to the scenery, so they go with it.
            despawn_all(&mut commands, contents.buildings.drain(..).map(|(_, building)| building));
            despawn_all(&mut commands, contents.scenery.drain(..));
            for obstacle in asset.obstacles() {
                contents.scenery.push(commands.spawn((scenery_of(entity, "Scenery", obstacle.clone()), Terrain)).id());
            }
        }
        contents.place_buildings(&mut commands, &mut buildings, entity, asset);

        let settings = settings_after(*topple.settings(), old.as_ref(), asset);
        if settings != *topple.settings() && topple.set_settings(&settings).is_err() {
            waiting.0 = Some((entity, settings));
        }
    }
}

pub fn apply_waiting_settings(
    mut waiting: ResMut<WaitingSettings>,
    mut topple: ResMut<Topple>,
    mut errors: MessageWriter<ToppleError>,
) {
    if let Some((entity, settings)) = waiting.0.take()
        && let Err(cause) = topple.set_settings(&settings)
    {
        errors.write(ToppleError::Refused { entity, cause }.logged());
    }
}

impl Contents {
    /// Ground that has not changed stays, so that what rests on it is not woken.
    fn lay_ground(&mut self, commands: &mut Commands, scene: Entity, ground: Option<Obstacle>) {
        if self.ground.map(|(bounds, _)| bounds) == ground.as_ref().map(Obstacle::bounds) {
            return;
        }
        despawn_all(commands, self.ground.map(|(_, entity)| entity));
        self.ground = ground.map(|ground| (ground.bounds(), commands.spawn(scenery_of(scene, "Ground", ground)).id()));
    }

    /// Keeps the buildings that are still in their places, spawns the new ones and despawns the rest.
    fn place_buildings(
        &mut self,
        commands: &mut Commands,
        buildings: &mut Query<(&mut Building, &mut Placed)>,
        scene: Entity,
        asset: &ToppleSceneAsset,
    ) {
        let mut old = std::mem::take(&mut self.buildings);
        // Most placements keep their order, and are then found at the end at once.
        old.reverse();
        for (index, placement) in asset.scene().project.placed.iter().enumerate() {
            let Some(handle) = asset.building(&placement.building) else { continue };
            let overrides = placement.overrides.clone();
            let kept = old.iter().rposition(|(was, _)| is_same_place(was, placement)).map(|found| old.remove(found).1);
            let entity = match kept {
                Some(entity) => {
                    // One that the game has despawned stays away.
                    if let Ok((mut building, mut placed)) = buildings.get_mut(entity) {
                        building.asset = handle;
                        building.overrides = overrides;
                        *placed = Placed(index);
                    }
                    entity
                }
                None => {
                    let name = Name::new(placement.name.as_ref().unwrap_or(&placement.building).to_string());
                    let building = Building { overrides, ..Building::new(handle) };
                    commands.spawn((building, Placed(index), name, transform_of(placement), ChildOf(scene))).id()
                }
            };
            self.buildings.push((placement.clone(), entity));
        }
        despawn_all(commands, old.into_iter().map(|(_, entity)| entity));
    }
}

fn transform_of(placement: &Placement) -> Transform {
    iso_to_transform(&placement.pose()).with_scale(Vec3::splat(placement.scale))
}

fn is_same_place(first: &Placement, second: &Placement) -> bool {
    first.building == second.building && transform_of(first) == transform_of(second)
}

fn scenery_of(scene: Entity, name: &'static str, obstacle: Obstacle) -> impl Bundle {
    let built = obstacle.collider();
    let collider = (Collider::from(built.shape), Friction::coefficient(built.friction));
    (Name::new(name), collider, iso_to_transform(&obstacle.pose), Scenery(obstacle), ChildOf(scene))
}

/// Takes only what the export has changed, because the game may have set the rest itself.
fn settings_after(mut settings: Settings, old: Option<&ToppleSceneAsset>, new: &ToppleSceneAsset) -> Settings {
    fn follow<T: PartialEq>(setting: &mut T, old: Option<T>, new: T) {
        if old.as_ref() != Some(&new) {
            *setting = new;
        }
    }
    let old = old.map(|old| Settings::of(&old.scene().project));
    let new = Settings::of(&new.scene().project);
    follow(&mut settings.budgets, old.map(|old| old.budgets), new.budgets);
    follow(&mut settings.lod, old.map(|old| old.lod), new.lod);
    follow(&mut settings.lifecycle, old.map(|old| old.lifecycle), new.lifecycle);
    follow(&mut settings.energy_seconds, old.map(|old| old.energy_seconds), new.energy_seconds);
    settings
}
