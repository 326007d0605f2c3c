//! What needs a disk: reading exports by their paths, and live tuning from a folder.

use crate::assets::{BLUEPRINTS, add_scene};
use crate::error::{Error, guard, tpResult};
use crate::ids::{tpBlueprintId, tpSceneId, tpWorldId};
use crate::pointers::{given, text};
use crate::world::with_world;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;
use topple_sim::{Blueprint, LiveTuning, Scene};

/// Reads `NAME.topple`, with `NAME.tuning.ron` if that lies beside it. Paths are in UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpReadBlueprint(
    path: *const c_char,
    blueprint: Option<&mut MaybeUninit<tpBlueprintId>>,
) -> tpResult {
    guard(|| {
        let (out, path) = (given(blueprint, "blueprint")?, Path::new(unsafe { text(path, "path") }?));
        let name = path.file_stem().unwrap_or_default().to_string_lossy().as_ref().into();
        out.write(BLUEPRINTS.add((name, Blueprint::read(path)?)).into());
        Ok(())
    })
}

/// Reads an export's `scene.ron`, and the files beside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpReadScene(path: *const c_char, scene: Option<&mut MaybeUninit<tpSceneId>>) -> tpResult {
    guard(|| {
        given(scene, "scene")?.write(add_scene(Scene::read(unsafe { text(path, "path") }?)?));
        Ok(())
    })
}

/// Starts to watch an export's folder for changes of tuning, or with null stops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpWorld_WatchTuning(world: tpWorldId, folder: *const c_char) -> tpResult {
    with_world(world, |world| {
        world.live = if folder.is_null() { None } else { Some(LiveTuning::new(unsafe { text(folder, "folder") }?)?) };
        Ok(())
    })
}

/// Takes in what has been saved in the watched folder, and gives how many kinds of building that has retuned. Call it
/// before each step. A mistake in a file is reported once, with its place, and the old numbers stay.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_ApplyLiveTuning(world: tpWorldId, retuned: Option<&mut MaybeUninit<usize>>) -> tpResult {
    with_world(world, |world| {
        let out = given(retuned, "retuned")?.write(0);
        let live =
            world.live.as_mut().ok_or_else(|| Error::argument("no folder is watched; call tpWorld_WatchTuning"))?;
        *out = live.apply(&mut world.hosted.physics, &mut world.hosted.destruction)?.len();
        Ok(())
    })
}
