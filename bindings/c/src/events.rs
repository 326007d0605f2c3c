//! What a step has to tell: events, cues, moved pieces and projectiles.

use crate::error::tpResult;
use crate::ids::{tpBuildingId, tpWorldId};
use crate::math::{tpPose, tpVec3};
use crate::pointers::ArrayOut;
use crate::world::{World, with_world};
use std::mem::MaybeUninit;
use topple_sim::effects::{Cue, CueKind};
use topple_sim::{Event, Id, Instigator, PieceState};

/// What a piece is doing.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tpPieceState {
    Standing,
    Moving,
    Resting,
    Dust,
    /// Its fragments have replaced it.
    Split,
}

impl From<PieceState> for tpPieceState {
    fn from(state: PieceState) -> Self {
        match state {
            PieceState::Standing => Self::Standing,
            PieceState::Moving => Self::Moving,
            PieceState::Resting => Self::Resting,
            PieceState::Split => Self::Split,
            _ => Self::Dust,
        }
    }
}

/// The kinds of event. Each names the fields of tpEvent that it sets beside `building`, and the others are zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub enum tpEventKind {
    /// A hit did damage: `material`, `at`, `joules`, `broke` and `by`.
    #[default]
    Hit,
    /// The piece `index` broke into `count` fragments from `first` on: `material`, `at` and `volume`.
    Shattered,
    /// A piece turned to dust: `material`, `at`, `volume` and `velocity`.
    Dust,
    /// Debris ran into something: `material`, `at`, `mass` and `joules`.
    Impact,
    /// `count` pieces that stood came loose together: `material`, `at` and `mass`.
    Loosened,
    /// The storey `index` goes in `seconds`: `at`.
    StoreyGroans,
    /// The storey `index` begins to go: `by`.
    StoreyFailed,
    /// The bond `index` failed under its load: `at`.
    Overloaded,
    /// The bond `index` became a hinge: `at`.
    Yielded,
    /// That hinge let go: `index` and `at`.
    Parted,
    /// Half of the part `index` or less still stands: `at` and `by`.
    PartLost,
    /// Half of the building or less still stands: `by`.
    Collapsed,
    /// A far building took its collapse energy.
    Felled,
    /// The building has the level of detail `index`.
    LodChanged,
    /// The building was stood again, by a reset or a load.
    Reset,
}

/// Something that happened in the last step.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct tpEvent {
    pub building: tpBuildingId,
    /// Who last damaged the building, or 0.
    pub by: u64,
    pub kind: tpEventKind,
    pub material: u32,
    pub index: u32,
    pub first: u32,
    pub count: u32,
    pub at: tpVec3,
    pub velocity: tpVec3,
    pub joules: f32,
    pub mass: f32,
    pub volume: f32,
    pub seconds: f32,
    pub broke: bool,
}

/// A piece whose pose or state changed in the last step. If one is listed twice, the later entry holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpMovedPiece {
    pub building: tpBuildingId,
    pub piece: u32,
    pub state: tpPieceState,
    /// Takes it from the intact building's space to the world.
    pub pose: tpPose,
}

/// A ball in flight or at rest.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpProjectile {
    pub pose: tpPose,
    pub velocity: tpVec3,
    pub radius: f32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub enum tpCueKind {
    /// Something cracked, shattered or came loose.
    Break,
    /// Debris landed, or a hit broke nothing.
    Impact,
    /// Pieces turned to dust.
    Crumble,
    /// A storey is about to go.
    Groan,
    /// Much of a building began to fall.
    Collapse,
}

/// Events of one kind and material that were near one another, for one sound or one puff of dust. Amounts are sums.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpCue {
    pub building: tpBuildingId,
    pub kind: tpCueKind,
    pub material: u32,
    /// Their middle, and how far they lie from it.
    pub at: tpVec3,
    pub spread: f32,
    pub velocity: tpVec3,
    pub volume: f32,
    pub mass: f32,
    pub joules: f32,
    /// How long a groan lasts.
    pub seconds: f32,
}

fn number(id: impl Id) -> u32 {
    id.index() as u32
}

/// Returns nothing for the events that are about rapier's bodies, which a host never sees.
fn flat(event: &Event) -> Option<tpEvent> {
    use tpEventKind::*;
    let of =
        |kind| tpEvent { kind, building: event.building().map(Into::into).unwrap_or_default(), ..tpEvent::default() };
    let at_point = |kind, at: topple_sim::math::Vec3| tpEvent { at: at.into(), ..of(kind) };
    let of_material =
        |kind, material: topple_sim::MaterialId, at| tpEvent { material: number(material), ..at_point(kind, at) };
    let who = |by: Option<Instigator>| by.map_or(0, |by| by.0);
    Some(match *event {
        Event::Hit { material, at, joules, broke, by, .. } => {
            tpEvent { joules, broke, by: who(by), ..of_material(Hit, material, at) }
        }
        Event::Shattered { piece, material, at, volume, first, fragments: count, .. } => tpEvent {
            index: number(piece),
            first: number(first),
            count,
            volume,
            ..of_material(Shattered, material, at)
        },
        Event::Dust { material, at, volume, velocity, .. } => {
            tpEvent { volume, velocity: velocity.into(), ..of_material(Dust, material, at) }
        }
        Event::Impact { material, at, mass, joules, .. } => {
            tpEvent { mass, joules, ..of_material(Impact, material, at) }
        }
        Event::Loosened { material, at, mass, pieces: count, .. } => {
            tpEvent { mass, count, ..of_material(Loosened, material, at) }
        }
        Event::StoreyGroans { storey, at, seconds, .. } => {
            tpEvent { index: number(storey), seconds, ..at_point(StoreyGroans, at) }
        }
        Event::StoreyFailed { storey, by, .. } => tpEvent { index: number(storey), by: who(by), ..of(StoreyFailed) },
        Event::Overloaded { bond, at, .. } => tpEvent { index: number(bond), ..at_point(Overloaded, at) },
        Event::Yielded { bond, at, .. } => tpEvent { index: number(bond), ..at_point(Yielded, at) },
        Event::Parted { bond, at, .. } => tpEvent { index: number(bond), ..at_point(Parted, at) },
        Event::PartLost { part, at, by, .. } => tpEvent { index: number(part), by: who(by), ..at_point(PartLost, at) },
        Event::Collapsed { by, .. } => tpEvent { by: who(by), ..of(Collapsed) },
        Event::Felled { .. } => of(Felled),
        Event::LodChanged { lod, .. } => tpEvent { index: lod as u32, ..of(LodChanged) },
        Event::Reset { .. } => of(Reset),
        _ => return None,
    })
}

fn flat_cue(cue: &Cue) -> Option<tpCue> {
    let &Cue { building, material, at, spread, velocity, volume, mass, joules, seconds, .. } = cue;
    let kind = match cue.kind {
        CueKind::Break => tpCueKind::Break,
        CueKind::Impact => tpCueKind::Impact,
        CueKind::Crumble => tpCueKind::Crumble,
        CueKind::Groan => tpCueKind::Groan,
        CueKind::Collapse => tpCueKind::Collapse,
        _ => return None,
    };
    let (building, material, at, velocity) = (building.into(), number(material), at.into(), velocity.into());
    Some(tpCue { building, kind, material, at, spread, velocity, volume, mass, joules, seconds })
}

/// Gives what happened in the last step.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetEvents(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const tpEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        ArrayOut::new(items, count)?.fill(&mut lent.events, hosted.destruction.events().iter().filter_map(flat));
        Ok(())
    })
}

/// Gives the last step's events as a few cues, at a rate that sound and particles can take. Call it after every step.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetCues(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const tpCue>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, cues, lent, .. }| {
        let (mut out, (cues, step)) = (ArrayOut::new(items, count)?, cues.get_or_insert_default());
        if std::mem::replace(step, hosted.destruction.steps()) == *step {
            out.lend(&lent.cues);
        } else {
            out.fill(&mut lent.cues, cues.step(&hosted.destruction).iter().filter_map(flat_cue));
        }
        Ok(())
    })
}

/// Gives the pieces whose pose or state changed in the last step.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetMovedPieces(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const tpMovedPiece>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        let moved = hosted.destruction.moved().iter().map(|moved| tpMovedPiece {
            building: moved.building.into(),
            piece: number(moved.piece),
            state: moved.state.into(),
            pose: moved.pose.into(),
        });
        ArrayOut::new(items, count)?.fill(&mut lent.moved, moved);
        Ok(())
    })
}

/// Gives the projectiles, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_GetProjectiles(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const tpProjectile>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        let balls = hosted.destruction.projectiles();
        let balls = balls.map(|ball| tpProjectile {
            pose: ball.pose.into(),
            velocity: ball.velocity.into(),
            radius: ball.radius,
        });
        ArrayOut::new(items, count)?.fill(&mut lent.projectiles, balls);
        Ok(())
    })
}
