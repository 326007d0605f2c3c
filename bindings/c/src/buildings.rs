//! Standing buildings, changing them, and asking about them.

use crate::assets::{BLUEPRINTS, SCENES};
use crate::error::{Error, Result, c_string, tpResult};
use crate::events::tpPieceState;
use crate::ids::{tpBlueprintId, tpBuildingId, tpSceneId, tpWorldId};
use crate::math::{tpBounds, tpPose, tpVec3};
use crate::pointers::{ArrayOut, array, given, text};
use crate::world::{World, with_world};
use std::ffi::c_char;
use std::mem::MaybeUninit;
use topple_sim::math::{Pose, Vec3};
use topple_sim::text::Source;
use topple_sim::{Blueprint, BuildingView, Id, Piece, PieceId, Spawn};

/// What a building is made from. Start from tpDefaultBuildingDef.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpBuildingDef {
    pub blueprint: tpBlueprintId,
    /// Any number of the host's. Topple only keeps it.
    pub user_data: u64,
    pub pose: tpPose,
    /// From 0.01 to 100.
    pub scale: f32,
    /// The chunks that touch the static bodies which are there now are anchors too, as they should be on terrain.
    pub anchors_to_static: bool,
}

/// A building, as it is after the last step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpBuildingInfo {
    pub user_data: u64,
    pub pose: tpPose,
    /// The box around where it stood.
    pub bounds: tpBounds,
    pub scale: f32,
    /// The share of its volume that still stands.
    pub standing: f32,
    /// Its pieces are numbered from 0: first its chunks, and then fragments as they appear.
    pub piece_count: u32,
    pub part_count: u32,
    pub material_count: u32,
    /// Its level of detail, from 0 for full to 2.
    pub lod: u32,
    pub is_intact: bool,
}

/// A chunk or a fragment.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpPiece {
    pub state: tpPieceState,
    /// Takes it from the intact building's space to the world.
    pub pose: tpPose,
    /// Its centre in the world, and the velocity of that.
    pub centre: tpVec3,
    pub velocity: tpVec3,
    /// In m³.
    pub volume: f32,
    /// From 0 for intact toward 1.
    pub damage: f32,
    /// Those of its building's parts and materials that it is of.
    pub part: u32,
    pub material: u32,
    /// It is only seen: it has no collider, and no ray or damage finds it.
    pub is_cosmetic: bool,
}

/// Where a ray meets a piece. If it meets none, `building` is zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpRayHit {
    pub building: tpBuildingId,
    pub piece: u32,
    pub at: tpVec3,
    pub normal: tpVec3,
}

pub(crate) fn piece_of<'a>(building: &BuildingView<'a>, piece: u32) -> Result<Piece<'a>> {
    building.piece(PieceId::from_index(piece as usize)).ok_or_else(|| Error::no_such("piece"))
}

#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultBuildingDef() -> tpBuildingDef {
    tpBuildingDef {
        blueprint: tpBlueprintId::default(),
        user_data: 0,
        pose: Pose::IDENTITY.into(),
        scale: 1.0,
        anchors_to_static: false,
    }
}

/// Stands a building in a world.
#[unsafe(no_mangle)]
pub extern "C" fn tpCreateBuilding(
    world: tpWorldId,
    def: Option<&tpBuildingDef>,
    building: Option<&mut MaybeUninit<tpBuildingId>>,
) -> tpResult {
    with_world(world, |world| {
        let (def, out) = (given(def, "def")?, given(building, "building")?);
        let (name, blueprint) = &*BLUEPRINTS.get(def.blueprint.key())?;
        let mut spawn = Spawn::from(blueprint);
        spawn.name = name.clone();
        spawn.pose = def.pose.into();
        spawn.scale = def.scale;
        spawn.user_data = def.user_data;
        out.write(world.hosted.spawn(spawn, def.anchors_to_static)?.into());
        Ok(())
    })
}

/// Takes a building and its debris out of a world.
#[unsafe(no_mangle)]
pub extern "C" fn tpDestroyBuilding(world: tpWorldId, building: tpBuildingId) -> tpResult {
    with_world(world, |world| {
        let id = world.building(building)?.id();
        world.hosted.destruction.despawn(&mut world.hosted.physics, id);
        Ok(())
    })
}

/// Adds a scene's ground and scenery to a world, as the editor's runs have them.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_AddScenery(world: tpWorldId, scene: tpSceneId) -> tpResult {
    with_world(world, |world| Ok(world.hosted.add_scenery(&SCENES.get(scene.key())?.scene)?))
}

/// Stands all of a scene's buildings in a world, and gives them in the order of their placements. The array lasts until
/// this or tpWorld_GetBuildings is next called.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_SpawnScene(
    world: tpWorldId,
    scene: tpSceneId,
    items: Option<&mut MaybeUninit<*const tpBuildingId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        let mut out = ArrayOut::new(items, count)?;
        let placed = hosted.destruction.spawn_scene(&mut hosted.physics, &SCENES.get(scene.key())?.scene)?;
        out.fill(&mut lent.buildings, placed.into_iter().map(Into::into));
        Ok(())
    })
}

/// Gives every building of a world.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetBuildings(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const tpBuildingId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        let all = hosted.destruction.buildings().map(|building| building.id().into());
        ArrayOut::new(items, count)?.fill(&mut lent.buildings, all);
        Ok(())
    })
}

/// Takes a building's debris away, and stands it again.
#[unsafe(no_mangle)]
pub extern "C" fn tpBuilding_Reset(world: tpWorldId, building: tpBuildingId) -> tpResult {
    with_world(world, |world| {
        let id = world.building(building)?.id();
        world.hosted.destruction.reset(&mut world.hosted.physics, id);
        Ok(())
    })
}

/// Changes a building's numbers to those in the content of a `NAME.tuning.ron`, even in mid-collapse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpBuilding_SetTuning(
    world: tpWorldId,
    building: tpBuildingId,
    tuning: *const u8,
    size: usize,
) -> tpResult {
    with_world(world, |world| {
        let building = world.building(building)?;
        let source =
            Source::from_bytes(format!("{}.tuning.ron", building.name()), unsafe { array(tuning, size, "tuning") }?)?;
        let (id, retuned) = (building.id(), Blueprint::new(building.archetype().clone()).with_tuning(&source)?);
        Ok(world.hosted.destruction.set_tuning(&mut world.hosted.physics, id, &retuned.tuning)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tpBuilding_GetInfo(
    world: tpWorldId,
    building: tpBuildingId,
    info: Option<&mut MaybeUninit<tpBuildingInfo>>,
) -> tpResult {
    with_world(world, |world| {
        let building = world.building(building)?;
        let archetype = building.archetype().unscaled();
        given(info, "info")?.write(tpBuildingInfo {
            user_data: building.user_data(),
            pose: building.pose().into(),
            bounds: building.bounds().into(),
            scale: building.archetype().scale(),
            standing: building.standing() as f32,
            piece_count: building.piece_count() as u32,
            part_count: archetype.parts().len() as u32,
            material_count: archetype.materials().len() as u32,
            lod: building.lod() as u32,
            is_intact: building.is_intact(),
        });
        Ok(())
    })
}

/// Gives the share that still stands of the parts with this name or tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpBuilding_GetStandingOf(
    world: tpWorldId,
    building: tpBuildingId,
    part: *const c_char,
    share: Option<&mut MaybeUninit<f32>>,
) -> tpResult {
    with_world(world, |world| {
        let part = unsafe { text(part, "part") }?;
        let found = world.building(building)?.standing_of(&part.into());
        given(share, "share")?
            .write(found.ok_or_else(|| Error::argument(format!("there is no part or tag `{part}`")))? as f32);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tpBuilding_GetPiece(
    world: tpWorldId,
    building: tpBuildingId,
    piece: u32,
    found: Option<&mut MaybeUninit<tpPiece>>,
) -> tpResult {
    with_world(world, |world| {
        let piece = piece_of(&world.building(building)?, piece)?;
        given(found, "found")?.write(tpPiece {
            state: piece.state.into(),
            pose: piece.pose.into(),
            centre: piece.centre().into(),
            velocity: piece.velocity.into(),
            volume: piece.solid.volume(),
            damage: piece.damage,
            part: piece.part.index() as u32,
            material: piece.material.index() as u32,
            is_cosmetic: piece.is_cosmetic(),
        });
        Ok(())
    })
}

fn lend_name(
    world: tpWorldId,
    building: tpBuildingId,
    out: Option<&mut MaybeUninit<*const c_char>>,
    name_of: impl for<'a> FnOnce(BuildingView<'a>) -> Result<&'a topple_sim::Name>,
) -> tpResult {
    with_world(world, |world| {
        let out = given(out, "name")?;
        world.lent.name = c_string(name_of(world.building(building)?)?.as_str());
        out.write(world.lent.name.as_ptr());
        Ok(())
    })
}

/// Gives a building's name. A name lasts until the next is asked of that world.
#[unsafe(no_mangle)]
pub extern "C" fn tpBuilding_GetName(
    world: tpWorldId,
    building: tpBuildingId,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> tpResult {
    lend_name(world, building, name, |building| Ok(building.name()))
}

/// Gives the name of one of a building's parts.
#[unsafe(no_mangle)]
pub extern "C" fn tpBuilding_GetPartName(
    world: tpWorldId,
    building: tpBuildingId,
    part: u32,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> tpResult {
    lend_name(world, building, name, |building| {
        let found = building.archetype().unscaled().parts().get(Id::from_index(part as usize));
        found.map(|part| &part.name).ok_or_else(|| Error::no_such("part"))
    })
}

/// Gives the name of one of a building's materials, such as "brick", to choose a sound by.
#[unsafe(no_mangle)]
pub extern "C" fn tpBuilding_GetMaterialName(
    world: tpWorldId,
    building: tpBuildingId,
    material: u32,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> tpResult {
    lend_name(world, building, name, |building| {
        let found = building.archetype().unscaled().materials().get(Id::from_index(material as usize));
        found.map(|material| &material.name).ok_or_else(|| Error::no_such("material"))
    })
}

/// Finds the first piece, standing or loose, on the line between two points.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_CastRay(
    world: tpWorldId,
    from: tpVec3,
    to: tpVec3,
    hit: Option<&mut MaybeUninit<tpRayHit>>,
) -> tpResult {
    with_world(world, |world| {
        let [from, to] = [from, to].map(Vec3::from);
        if !from.is_finite() || !to.is_finite() {
            return Err(Error::argument("`from` and `to` must be finite"));
        }
        let found = world.hosted.destruction.cast_ray(from, to).map(|hit| tpRayHit {
            building: hit.building.into(),
            piece: hit.piece.index() as u32,
            at: hit.at.into(),
            normal: hit.normal.into(),
        });
        given(hit, "hit")?.write(found.unwrap_or_default());
        Ok(())
    })
}
