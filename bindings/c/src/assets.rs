//! Exported buildings and scenes, which any number of worlds can share.

use crate::error::{Error, Result, c_string, guard, tpResult};
use crate::ids::{tpBlueprintId, tpSceneId};
use crate::math::{tpPose, tpVec3};
use crate::pointers::{ArrayOut, Lent, address_of, array, given, text};
use slotmap::{DefaultKey, SlotMap};
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use topple_sim::{Blueprint, Name, Scene};

/// The things of one kind that ids name.
pub(crate) struct Registry<T>(&'static str, LazyLock<Mutex<SlotMap<DefaultKey, Arc<T>>>>);

impl<T> Registry<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self(kind, LazyLock::new(Mutex::default))
    }

    fn all(&self) -> MutexGuard<'_, SlotMap<DefaultKey, Arc<T>>> {
        self.1.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, item: T) -> DefaultKey {
        self.all().insert(Arc::new(item))
    }

    pub fn get(&self, key: DefaultKey) -> Result<Arc<T>> {
        self.all().get(key).cloned().ok_or_else(|| Error::no_such(self.0))
    }

    pub fn remove(&self, key: DefaultKey) -> Result {
        let removed = self.all().remove(key);
        removed.map(drop).ok_or_else(|| Error::no_such(self.0))
    }
}

pub(crate) static BLUEPRINTS: Registry<(Name, Blueprint)> = Registry::new("blueprint");
pub(crate) static SCENES: Registry<LoadedScene> = Registry::new("scene");

/// A piece of scenery's corners and triangles.
type Triangles = (Vec<tpVec3>, Vec<[u32; 3]>);

pub(crate) struct LoadedScene {
    pub scene: Scene,
    /// The scenery as it is lent, with what that points into. It is made when it is first asked for.
    scenery: Mutex<(Lent<tpScenery>, Vec<Triangles>)>,
}

pub(crate) fn add_scene(scene: Scene) -> tpSceneId {
    SCENES.add(LoadedScene { scene, scenery: Mutex::default() }).into()
}

thread_local! {
    static FILE_NAMES: RefCell<(Vec<CString>, Vec<*const c_char>)> = RefCell::default();
}

/// One file of an export, in memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpFile {
    /// Its name within the export's folder, such as "house.topple".
    pub name: *const c_char,
    pub bytes: *const u8,
    pub size: usize,
}

/// The ground or a piece of scenery, as triangles that are counter-clockwise from outside.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpScenery {
    pub pose: tpPose,
    pub points: *const tpVec3,
    pub point_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    pub index_count: usize,
    pub is_ground: bool,
}

/// Loads a building from the content of `NAME.topple`, and of `NAME.tuning.ron` unless `tuning` is null.
/// Saves, live tuning and replication know its buildings by `name`, which should be the file's NAME.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpLoadBlueprint(
    name: *const c_char,
    archetype: *const u8,
    archetype_size: usize,
    tuning: *const u8,
    tuning_size: usize,
    blueprint: Option<&mut MaybeUninit<tpBlueprintId>>,
) -> tpResult {
    guard(|| {
        let (out, name) = (given(blueprint, "blueprint")?, unsafe { text(name, "name") }?);
        let archetype = unsafe { array(archetype, archetype_size, "archetype") }?;
        let tuning = (!tuning.is_null()).then(|| unsafe { array(tuning, tuning_size, "tuning") }).transpose()?;
        let loaded = Blueprint::from_bytes(format!("{name}.topple"), archetype, tuning)?;
        out.write(BLUEPRINTS.add((name.into(), loaded)).into());
        Ok(())
    })
}

/// Lets a blueprint go. Buildings that were made from it are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tpDestroyBlueprint(blueprint: tpBlueprintId) -> tpResult {
    guard(|| BLUEPRINTS.remove(blueprint.key()))
}

/// Gives the names of an export's other files, from the content of its `scene.ron`. They last until this thread's next
/// such call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpListSceneFiles(
    listing: *const u8,
    size: usize,
    items: Option<&mut MaybeUninit<*const *const c_char>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    guard(|| {
        let mut out = ArrayOut::new(items, count)?;
        let files = Scene::files_listed_in(unsafe { array(listing, size, "listing") }?)?;
        FILE_NAMES.with_borrow_mut(|(names, pointers)| {
            *names = files.iter().map(|name| c_string(name)).collect();
            out.fill(pointers, names.iter().map(|name| name.as_ptr()));
        });
        Ok(())
    })
}

/// Loads a whole export from `scene.ron` and the files that it lists. Those of tunings may be left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpLoadScene(
    files: *const tpFile,
    count: usize,
    scene: Option<&mut MaybeUninit<tpSceneId>>,
) -> tpResult {
    guard(|| {
        let out = given(scene, "scene")?;
        let read = |file: &tpFile| unsafe {
            Ok((Name::from(text(file.name, "name")?), array(file.bytes, file.size, "bytes")?))
        };
        let files: Vec<(Name, &[u8])> =
            unsafe { array(files, count, "files") }?.iter().map(read).collect::<Result<_>>()?;
        let named = |wanted: &str| files.iter().find(|(name, _)| *name == wanted.into()).map(|&(_, bytes)| bytes);
        out.write(add_scene(Scene::from_files(named)?));
        Ok(())
    })
}

/// Lets a scene go. What was made from it is not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tpDestroyScene(scene: tpSceneId) -> tpResult {
    guard(|| SCENES.remove(scene.key()))
}

/// Makes a blueprint of one of a scene's kinds of building. It is the caller's to destroy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpScene_CreateBlueprint(
    scene: tpSceneId,
    name: *const c_char,
    blueprint: Option<&mut MaybeUninit<tpBlueprintId>>,
) -> tpResult {
    guard(|| {
        let (out, name) = (given(blueprint, "blueprint")?, Name::from(unsafe { text(name, "name") }?));
        let buildings = &SCENES.get(scene.key())?.scene.buildings;
        let (name, found) = buildings.get_key_value(&name).ok_or_else(|| {
            let known: Vec<&str> = buildings.keys().map(Name::as_str).collect();
            Error::argument(format!("the scene has no `{name}`; it has {}", known.join(", ")))
        })?;
        out.write(BLUEPRINTS.add((name.clone(), found.clone())).into());
        Ok(())
    })
}

/// Gives a scene's ground and scenery, for the host to draw and to collide with. They last as long as the scene.
#[unsafe(no_mangle)]
pub extern "C" fn tpScene_GetScenery(
    scene: tpSceneId,
    items: Option<&mut MaybeUninit<*const tpScenery>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    guard(|| {
        let (mut out, loaded) = (ArrayOut::new(items, count)?, SCENES.get(scene.key())?);
        let (Lent(lent), kept) = &mut *loaded.scenery.lock().unwrap_or_else(PoisonError::into_inner);
        if lent.is_empty() {
            let scenery = loaded.scene.obstacles()?.into_iter().map(|obstacle| (obstacle, false));
            for (obstacle, is_ground) in loaded.scene.ground().map(|ground| (ground, true)).into_iter().chain(scenery) {
                let (points, triangles) = obstacle.triangles().unwrap_or_default();
                let points: Vec<tpVec3> = points.into_iter().map(Into::into).collect();
                lent.push(tpScenery {
                    pose: obstacle.pose.into(),
                    points: address_of(&points),
                    point_count: points.len(),
                    indices: address_of(triangles.as_flattened()),
                    index_count: triangles.len() * 3,
                    is_ground,
                });
                kept.push((points, triangles));
            }
        }
        out.lend(lent);
        Ok(())
    })
}
