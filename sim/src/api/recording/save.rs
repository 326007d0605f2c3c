//! The damage to every building, as a few bytes for a saved game.

use super::frames::FrameRecorder;
use crate::api::destruction::Destruction;
use crate::api::destruction::input::Input;
use crate::data::Name;
use crate::data::design::damage::Shot;
use crate::data::design::{Action, Field};
use crate::data::formats::framing::{self, Format, FormatError};
use crate::data::formats::stored::{Stored, stored};
use crate::data::formats::v2;
use crate::data::id::{BuildingId, PartId};
use crate::data::math::Vec3;
use crate::rules::building::{Buildings, Instance, losses};
use crate::runtime::cosmetic;
use crate::runtime::debris::Debris;
use crate::runtime::hits::projectiles::Ball;
use crate::runtime::physics::Physics;
use crate::runtime::playback::player::Player;
use crate::runtime::playback::recorded::{EndState, Frame, RecordedPose};
use crate::runtime::playback::underway::Underway;
use crate::runtime::simulation::Simulation;
use crate::runtime::world::World;

const FORMAT: Format = Format { kind: "save", magic: *b"TOPPLE\0S", version: 2 };

/// What has been broken, and where the rubble lies. Intact buildings take no room in it.
///
/// It names buildings by name and place, so the game stands them as usual and then loads it.
///
#[doc = crate::api::example!()]
/// destruction.queue(Blast::new(Vec3::new(0.0, 1.0, 0.0)))?;
/// run(&mut destruction, &mut world, 60);
/// let (bytes, standing) = (destruction.save().to_bytes(), destruction.building(wall).unwrap().standing());
///
/// destruction.reset(&mut world, wall);
/// destruction.load(&mut world, &Save::from_bytes(&bytes)?)?;
/// assert!((destruction.building(wall).unwrap().standing() - standing).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Save {
    buildings: Vec<SavedBuilding>,
    in_progress: InProgress,
}

#[derive(Clone, Debug, Default)]
struct InProgress {
    buildings: Vec<Underway>,
    balls: Vec<SavedBall>,
}

#[derive(Clone, Copy, Debug)]
struct SavedBall {
    at: Vec3,
    velocity: Vec3,
    mass: f32,
    radius: f32,
    age_secs: f32,
}

impl SavedBall {
    /// Returns nothing for values that no run gives.
    fn shot(self) -> Option<Shot> {
        let Self { at, velocity, mass, radius, .. } = self;
        // A direction of some metres survives rounding far from the origin.
        let toward = at + velocity.normalize_or(Vec3::NEG_Y) * 100.0;
        let shot = Shot {
            from: at,
            toward,
            speed: velocity.length().clamp(1e-3, crate::data::limits::MAX_SPEED),
            mass,
            radius,
        };
        Action::new(0.0, shot).validate(&Field::root()).ok().map(|()| shot)
    }
}

#[derive(Clone, Debug)]
struct SavedBuilding {
    name: Name,
    place: RecordedPose,
    checksum: u64,
    protected: Vec<PartId>,
    /// A building that is only protected has no damage.
    damage: Option<(Frame, EndState)>,
}

stored!(struct Save => v2::Save { buildings } unstored { in_progress });
stored!(struct InProgress => v2::InProgress { buildings, balls });
stored!(struct SavedBall => v2::Ball { at, velocity, mass, radius, age_secs });
stored!(struct SavedBuilding => v2::SavedBuilding { name, place, checksum, protected, damage });

/// Why a save does not fit the buildings that stand. Nothing has been changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
#[non_exhaustive]
pub enum LoadError {
    #[error("the save has a damaged `{name}` at {at:.2}, and none stands there")]
    #[non_exhaustive]
    Missing { name: Name, at: Vec3 },
    #[error("`{name}` is not the archetype that the save was made with: it has been baked or scaled differently")]
    #[non_exhaustive]
    OtherArchetype { name: Name },
    #[error("a client's world only follows its server; load the save on the server")]
    Client,
}

impl Save {
    /// The same damage always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = FORMAT.single(&self.freeze());
        framing::write_record(&mut bytes, &self.in_progress.freeze());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let (version, mut records) = FORMAT.open(bytes)?;
        let mut save = Self::thaw(framing::read_record(&mut records)?);
        if version >= 2 {
            save.in_progress = InProgress::thaw(framing::read_record(&mut records)?);
        }
        framing::expect_end(records)?;
        let are_placed = save.buildings.iter().all(|saved| saved.place.pose().is_some());
        are_placed.then_some(save).ok_or_else(|| FormatError::Damaged("a building is nowhere".into()))
    }

    fn of<'a>(debris: &Debris, world: &World, balls: impl Iterator<Item = &'a Ball>) -> Self {
        let (buildings, touched) = (&world.buildings, Self::touched(&world.buildings));
        let saved = |building: BuildingId| {
            let (instance, mut recorder) = (&buildings[building], FrameRecorder::new(building));
            SavedBuilding {
                name: instance.name.clone(),
                place: instance.pose.into(),
                checksum: instance.archetype.checksum(),
                protected: instance.state.hooks.protected().collect(),
                damage: (instance.is_active()).then(|| {
                    (
                        recorder.frame(debris, world, instance.state.pieces.ids(), 0.0),
                        recorder.end_state(debris, buildings),
                    )
                }),
            }
        };
        let saved_ball = |&Ball { pose, motion, mass, radius, fired_at, .. }: &Ball| SavedBall {
            at: pose.translation,
            velocity: motion.linear,
            mass,
            radius,
            age_secs: world.now.since(fired_at),
        };
        let in_progress = InProgress {
            buildings: touched.iter().map(|&building| Underway::of(debris, world, building)).collect(),
            balls: balls.map(saved_ball).collect(),
        };
        Self { buildings: touched.into_iter().map(saved).collect(), in_progress }
    }

    /// The buildings that are not as they were spawned.
    fn touched(buildings: &Buildings) -> Vec<BuildingId> {
        let is_touched =
            |instance: &Instance| instance.is_active() || instance.state.hooks.protected().next().is_some();
        buildings.iter().filter(|(_, instance)| is_touched(instance)).map(|(id, _)| id).collect()
    }

    /// Damages the buildings that were [found](Self::find), which must be untouched.
    fn restore(&self, debris: &mut Debris, world: &mut World, physics: &mut Physics, found: &[BuildingId]) {
        let events = world.report.events.len();
        for (place, (&building, saved)) in found.iter().zip(&self.buildings).enumerate() {
            if let Some((frame, end_state)) = &saved.damage {
                world.buildings[building].loads += 1;
                let mut player = Player::new(debris, world, physics, building);
                player.play(debris, world, physics, frame, world.now);
                // In mid-collapse, some of what lies still has lost its support and was waiting to fall.
                let is_collapsing = !end_state.flying.is_empty();
                cosmetic::release_all(world, building, is_collapsing, |_| true);
                player.pose(debris, world, physics, 1.0);
                player.finish(debris, world, physics, end_state);
                if is_collapsing {
                    player.check_against_ground(debris, world, physics);
                }
                if let Some(underway) = self.in_progress.buildings.get(place) {
                    underway.restore(debris, world, building);
                }
                world.note_moves();
                losses::report(&mut world.buildings[building], building, &mut world.report.events);
            }
            let Instance { archetype, state, .. } = &mut world.buildings[building];
            state.hooks.protect(archetype, &saved.protected, true);
        }
        // None of it has just happened.
        world.report.events.truncate(events);
    }

    /// The building that each entry is of.
    fn find(&self, buildings: &Buildings) -> Result<Vec<BuildingId>, LoadError> {
        let mut found = Vec::new();
        for SavedBuilding { name, place, checksum, .. } in &self.buildings {
            let pose = place.pose().unwrap_or_default();
            let mut free = buildings.iter().filter(|(id, _)| !found.contains(id));
            let missing = || LoadError::Missing { name: name.clone(), at: pose.translation };
            let (id, instance) = free.find(|(_, instance)| instance.is(name, &pose)).ok_or_else(missing)?;
            if instance.archetype.checksum() != *checksum {
                return Err(LoadError::OtherArchetype { name: name.clone() });
            }
            found.push(id);
        }
        Ok(found)
    }
}

impl Destruction {
    /// The damage as it is now, with the collapses and shots that are under way. Why pieces fell is left out.
    pub fn save(&self) -> Save {
        Save::of(self.debris(), self.world(), self.balls())
    }

    /// Puts every building in the state that the save has, and stands the others again. Pieces get the ids that they had.
    ///
    /// The next step lists what has changed in [`moved`](Self::moved), and rapier's queries see it after that step.
    pub fn load<'a>(&mut self, physics: impl Into<Physics<'a>>, save: &Save) -> Result<(), LoadError> {
        self.check_authority().map_err(|_| LoadError::Client)?;
        let (found, physics) = (save.find(&self.world().buildings)?, &mut physics.into());
        Save::touched(&self.world().buildings).into_iter().for_each(|id| self.reset(&mut *physics, id));
        self.journal(Input::Guest);
        let Simulation { debris, world, projectiles, .. } = self.simulation_mut();
        save.restore(debris, world, physics, &found);
        projectiles.clear(physics);
        for (shot, age_secs) in save.in_progress.balls.iter().filter_map(|ball| Some((ball.shot()?, ball.age_secs))) {
            projectiles.restore(world, physics, &shot, age_secs);
        }
        Ok(())
    }
}
