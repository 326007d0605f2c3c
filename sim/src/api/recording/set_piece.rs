//! `NAME.setpiece`: one building's fall, recorded so that it can be played on a trigger.

use super::frames::FrameRecorder;
use crate::api::destruction::Destruction;
use crate::api::destruction::input::Input;
use crate::api::runner::{RunOptions, Runner};
use crate::api::view::BuildingView;
use crate::data::Name;
use crate::data::design::{Field, Invalid, Scenario};
use crate::data::event::Instigator;
use crate::data::formats::framing::{self, Format, FormatError};
use crate::data::formats::stored::{Stored, stored};
use crate::data::formats::v2;
use crate::data::id::BuildingId;
use crate::data::scene::Scene;
use crate::data::text::Diagnostic;
use crate::rules::building::Buildings;
use crate::runtime::debris::Debris;
use crate::runtime::playback::changes;
use crate::runtime::playback::recorded::{Fall, Frame};
use crate::runtime::simulation::Order;
use crate::runtime::world::World;
use rapier3d::prelude::PhysicsWorld;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

const FORMAT: Format = Format { kind: "set piece", magic: *b"TOPPLE\0P", version: 2 };

/// A piece that twitches by less than this many metres is held still, which keeps the file small.
const TOLERANCE: f32 = 0.004;
/// Debris has this many seconds past the end of the scenario to come to rest.
const MOST_OVERTIME_SECS: f32 = 30.0;

/// A fall that goes the same way whatever the player does. See [`Destruction::play`](crate::Destruction::play).
#[derive(Clone, Debug)]
pub struct SetPiece {
    building: Name,
    scale: f32,
    checksum: u64,
    fall: Arc<Fall>,
}

stored!(struct SetPiece => v2::SetPiece { building, scale, checksum, fall });

/// What each damaged building has done so far.
#[derive(Default)]
pub(crate) struct Recordings(BTreeMap<BuildingId, (FrameRecorder, Vec<Frame>)>);

impl Recordings {
    pub fn add_step(&mut self, debris: &Debris, world: &World) {
        for &building in &world.active {
            let (recorder, frames) =
                self.0.entry(building).or_insert_with(|| (FrameRecorder::new(building), Vec::new()));
            let pieces = changes::pieces_that_changed(&world.report).filter(|&(owner, _)| owner == building);
            let mut frame = recorder.frame(debris, world, pieces.map(|(_, piece)| piece), TOLERANCE);
            let local = world.buildings[building].pose.inverse();
            let own = world.report.events.iter().filter(|event| event.building() == Some(building));
            frame.events = own.filter_map(|event| event.moved_to(BuildingId::default(), &local, None)).collect();
            frames.extend((!frames.is_empty() || !frame.is_still() || !frame.events.is_empty()).then_some(frame));
        }
    }

    /// The recording of the building that lost the most volume, if any lost some.
    pub fn best(self, debris: &Debris, buildings: &Buildings, frame_secs: f32) -> Option<SetPiece> {
        let lost =
            |building: &BuildingId| (1.0 - buildings[*building].standing()) * buildings[*building].archetype.volume();
        let damaged = self.0.into_iter().filter(|(id, _)| lost(id) > 0.0);
        let (building, (recorder, mut frames)) = damaged.max_by(|a, b| lost(&a.0).total_cmp(&lost(&b.0)))?;
        frames.truncate(frames.iter().rposition(|frame| !frame.is_still()).map_or(0, |last| last + 1));
        let instance = &buildings[building];
        Some(SetPiece {
            building: instance.name.clone(),
            scale: instance.archetype.scale(),
            checksum: instance.archetype.checksum(),
            fall: Arc::new(Fall { frame_secs, frames, end_state: recorder.end_state(debris, buildings) }),
        })
    }
}

impl SetPiece {
    /// Plays a scenario until its debris rests, and records the building that loses the most volume, from the first
    /// step that damages it. `goes_on` is asked after each step, and can end the recording there.
    pub fn bake(scene: &Scene, scenario: &Scenario, mut goes_on: impl FnMut(&Runner) -> bool) -> Result<Self, Invalid> {
        let (mut world, mut recordings) = (PhysicsWorld::new(), Recordings::default());
        let mut runner = Runner::new(&mut world, scene, scenario, RunOptions { seed: 0, monitor: false })?;
        let is_over = |runner: &Runner| {
            let counters = runner.destruction().counters();
            let is_still = counters.moving + counters.dropping + counters.waiting + counters.cosmetic_moving == 0;
            (runner.is_finished() && is_still) || runner.elapsed_secs() > scenario.seconds + MOST_OVERTIME_SECS
        };
        while !is_over(&runner) && goes_on(&runner) {
            runner.step(&mut world);
            recordings.add_step(runner.destruction().debris(), runner.destruction().world());
        }
        let destruction = runner.destruction();
        let best = recordings.best(destruction.debris(), &destruction.world().buildings, runner.step_secs());
        best.ok_or_else(|| Field::root().get("set_piece").invalid("nothing falls in this scenario"))
    }

    /// The name of the building that it was baked for.
    pub fn building(&self) -> &Name {
        &self.building
    }

    /// The scale that the building had.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// How long it plays.
    pub fn seconds(&self) -> f32 {
        self.fall.frames.len() as f32 * self.fall.frame_secs
    }

    /// Whether it can be played on a building: any instance of the same bake at the same scale, wherever it stands.
    pub fn fits(&self, building: &BuildingView) -> bool {
        building.archetype().checksum() == self.checksum
    }

    /// The content of its file. The same scene and scenario always give the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.single(&self.freeze())
    }

    /// Loads the content of a `.setpiece` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let set_piece = Self::thaw(FORMAT.open_single(bytes)?);
        let is_timed = (1e-4..=1.0).contains(&set_piece.fall.frame_secs) && (0.01..=100.0).contains(&set_piece.scale);
        is_timed.then_some(set_piece).ok_or_else(|| FormatError::Damaged("its step or its scale is impossible".into()))
    }

    /// Loads a `.setpiece` file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        framing::read_file(path.as_ref(), Self::from_bytes)
    }
}

impl Destruction {
    /// From the next step, has a building fall as the set piece recorded it. Fails unless that [fits](SetPiece::fits).
    ///
    /// Meanwhile nothing can damage it, and its pieces are kinematic bodies. At the end they are ordinary rubble. What
    /// was already broken stays as it is. A building that is performing goes on with what it began.
    ///
    #[doc = crate::api::example!()]
    /// let mut scenario = design::Scenario::default();
    /// scenario.seconds = 1.0;
    /// scenario.actions.push(design::Action::new(0.0, Blast::new(Vec3::new(0.0, 1.0, 0.0))));
    /// // A game would read an exported file here, with `SetPiece::read`.
    /// let scene = Scene::of("wall", Blueprint::new(archetype));
    /// let fall = std::sync::Arc::new(SetPiece::bake(&scene, &scenario, |run| !run.is_finished())?);
    ///
    /// destruction.play(wall, &fall, None)?;
    /// run(&mut destruction, &mut world, 10);
    /// assert!(destruction.building(wall).unwrap().is_performing() && destruction.counters().scripted > 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(
        &mut self,
        building: BuildingId,
        set_piece: &Arc<SetPiece>,
        by: Option<Instigator>,
    ) -> Result<(), Invalid> {
        self.check_authority()?;
        if let Some(other) = self.building(building).filter(|found| !set_piece.fits(found)) {
            let (own, scale, name) = (set_piece.building(), set_piece.scale(), other.name());
            let cause = format!("it is of `{own}` at scale {scale}, and `{name}` is another bake or has another scale");
            return Err(Field::root().get("set_piece").invalid(cause));
        }
        self.order(Order::Play { building, fall: set_piece.fall.clone() }, by);
        self.note_input(Input::Guest);
        Ok(())
    }
}
