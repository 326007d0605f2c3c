//! Saves and captures, as bytes for the host to keep.

use crate::error::{Error, tpResult};
use crate::ids::tpWorldId;
use crate::pointers::{ArrayOut, array, text};
use crate::world::{World, with_world};
use std::ffi::c_char;
use std::mem::MaybeUninit;
use topple_sim::Save;

/// Gives the damage of every building, with the collapses and shots that are under way.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_Save(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        ArrayOut::new(items, count)?.fill(&mut lent.save, hosted.destruction.save().to_bytes());
        Ok(())
    })
}

/// Gives the buildings that stand the damage of a save. It finds them by name and place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpWorld_Load(world: tpWorldId, save: *const u8, size: usize) -> tpResult {
    with_world(world, |World { hosted, .. }| {
        let save = Save::from_bytes(unsafe { array(save, size, "save") }?)?;
        Ok(hosted.destruction.load(&mut hosted.physics, &save)?)
    })
}

/// Begins a capture for the editor's profiler, in memory and in place of any that is under way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpWorld_StartRecording(world: tpWorldId, title: *const c_char) -> tpResult {
    with_world(world, |world| {
        world.hosted.start_recording(unsafe { text(title, "title") }?);
        Ok(())
    })
}

/// Ends the capture, and gives the content of a `NAME.capture` file.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_StopRecording(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        let mut out = ArrayOut::new(items, count)?;
        lent.capture = hosted.stop_recording().ok_or_else(|| Error::argument("nothing is being recorded"))?;
        out.lend(&lent.capture);
        Ok(())
    })
}
