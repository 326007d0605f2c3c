//! What a game can ask of the next step.

use super::Destruction;
use crate::api::destruction::Input;
use crate::api::ruin::{Performance, SetPiece};
use crate::data::Name;
use crate::data::design::damage::Damage;
use crate::data::design::{Action, Field, Invalid, Region};
use crate::data::id::PartId;
use crate::data::memory::{Allocation, List};
use crate::rules::building::{BuildingId, Instance, Instigator};
use crate::rules::support::release_parts;
use crate::runtime::debris::lifecycle;
use crate::runtime::harm;
use crate::runtime::physics::Physics;
use rapier3d::prelude::RigidBodyHandle;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Order {
    Harm(Damage),
    Settle,
    Clear(Region),
    Protect { building: BuildingId, parts: List<PartId>, is_on: bool },
    Release { building: BuildingId, parts: List<PartId> },
    Perform { building: BuildingId, set_piece: Arc<SetPiece> },
}

impl Order {
    /// Nothing for a viewer's key, or an action that is about parts.
    pub fn of(action: &Action) -> Option<Self> {
        match *action {
            Action::Settle { .. } => Some(Self::Settle),
            Action::Clear { region, .. } => Some(Self::Clear(region)),
            _ => action.damage().map(Self::Harm),
        }
    }
}

impl Destruction {
    /// Asks for damage, which is done in the next [`before_step`](Self::before_step).
    ///
    #[doc = crate::api::example!()]
    /// destruction.queue(Blast::new(Vec3::new(0.0, 1.0, 0.0)))?;
    /// assert!(destruction.queue(Blast::new(Vec3::NAN)).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn queue(&mut self, damage: impl Into<Damage>) -> Result<(), Invalid> {
        self.act(Action::new(0.0, damage), None)
    }

    /// The same, and the events that follow from it say `by` whom.
    ///
    #[doc = crate::api::example!()]
    /// destruction.queue_by(Blast::new(Vec3::new(0.0, 1.0, 0.0)), Instigator(7))?;
    /// run(&mut destruction, &mut world, 1);
    /// assert!(matches!(destruction.events()[0], Event::Hit { by: Some(Instigator(7)), .. }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn queue_by(&mut self, damage: impl Into<Damage>, by: Instigator) -> Result<(), Invalid> {
        self.act(Action::new(0.0, damage), Some(by))
    }

    /// Says who is behind whatever one of the game's own bodies breaks from now on.
    pub fn credit(&mut self, body: RigidBodyHandle, by: Option<Instigator>) {
        self.site.credit(body, by);
    }

    /// From the next step, settles all debris that is supported and slow, without waiting for its checks.
    pub fn settle_resting(&mut self) {
        self.order(Order::Settle, None);
        self.inputs[0].push(Input::Act { action: Action::Settle { time: 0.0 } });
    }

    /// In the next step, turns all debris whose centre lies in the region to dust, airborne or not.
    pub fn clear_debris(&mut self, region: Region) -> Result<(), Invalid> {
        self.act(Action::Clear { time: 0.0, region }, None)
    }

    /// From the next step, makes the parts with this name or tag safe from all damage and from the support rules, or
    /// no longer. A protected part still falls, whole, if nothing holds it.
    ///
    #[doc = crate::api::example!()]
    /// destruction.protect(wall, &"wall".into(), true)?;
    /// destruction.queue(Blast::new(Vec3::new(0.0, 1.0, 0.0)))?;
    /// run(&mut destruction, &mut world, 1);
    /// assert_eq!(destruction.building(wall).unwrap().standing_of(&"wall".into()), Some(1.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn protect(&mut self, building: BuildingId, part: &Name, is_on: bool) -> Result<(), Invalid> {
        let parts = self.parts_called(building, part)?;
        self.order(Order::Protect { building, parts, is_on }, None);
        self.inputs[0].push(Input::Protect { building, part: part.clone(), is_on });
        Ok(())
    }

    /// In the next step, cuts the parts with this name or tag loose from the rest and from their anchors.
    ///
    #[doc = crate::api::example!()]
    /// destruction.release(wall, &"wall".into(), None)?;
    /// run(&mut destruction, &mut world, 1);
    /// assert!(destruction.events().iter().any(|event| matches!(event, Event::PartLost { .. })));
    /// assert!(destruction.release(wall, &"roof".into(), None).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn release(&mut self, building: BuildingId, part: &Name, by: Option<Instigator>) -> Result<(), Invalid> {
        let parts = self.parts_called(building, part)?;
        self.order(Order::Release { building, parts }, by);
        self.inputs[0].push(Input::Release { building, part: part.clone() });
        Ok(())
    }

    /// From the next step, has a building fall as the set piece recorded it. Fails unless that [fits](SetPiece::fits).
    ///
    /// Meanwhile nothing can harm it, and its pieces are kinematic bodies. At the end they are ordinary rubble. What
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
        if let Some(other) = self.building(building).filter(|found| !set_piece.fits(found)) {
            let (own, scale, name) = (set_piece.building(), set_piece.scale(), other.name());
            let cause = format!("it is of `{own}` at scale {scale}, and `{name}` is another bake or has another scale");
            return Err(Field::root().get("set_piece").invalid(cause));
        }
        self.order(Order::Perform { building, set_piece: set_piece.clone() }, by);
        self.inputs[0].push(Input::Guest);
        Ok(())
    }

    fn parts_called(&self, building: BuildingId, name: &Name) -> Result<List<PartId>, Invalid> {
        let Some(instance) = self.site.buildings.get(building) else { return Ok(List::new()) };
        let known = instance.archetype.parts().iter().flat_map(|part| part.names());
        let parts = Some(instance.parts_called(name)).filter(|parts| !parts.is_empty());
        parts.ok_or_else(|| Invalid::unknown(Field::root().get("part").path, "part or tag", name, known))
    }

    pub(crate) fn act(&mut self, action: Action, by: Option<Instigator>) -> Result<(), Invalid> {
        action.validate(&Field::root())?;
        Order::of(&action).into_iter().for_each(|order| self.order(order, by));
        self.inputs[0].push(Input::Act { action });
        Ok(())
    }

    /// It has been checked, and is not recorded.
    pub(crate) fn order(&mut self, order: Order, by: Option<Instigator>) {
        self.queued.push((order, by));
    }

    pub(super) fn carry_out_orders(&mut self, physics: &mut Physics) {
        let site = &mut self.site;
        for (order, by) in std::mem::take(&mut self.queued) {
            site.instigator = by;
            let is_free = |building| site.buildings.get(building).is_some_and(|own| !own.state.hooks.is_performing);
            match order {
                Order::Harm(damage) => harm::apply(site, physics, &mut self.projectiles, damage),
                Order::Settle => lifecycle::settle_resting(site),
                Order::Clear(region) => lifecycle::end_within(site, physics, &region),
                Order::Protect { building, parts, is_on } => {
                    if let Some(Instance { archetype, state, .. }) = site.buildings.get_mut(building) {
                        Allocation::WakingBuilding.during(|| state.hooks.protect(archetype, &parts, is_on));
                        state.support.review();
                    }
                }
                Order::Release { building, parts } if is_free(building) => {
                    release_parts(site, physics, building, &parts)
                }
                Order::Perform { building, set_piece } if is_free(building) => {
                    let _reason = Allocation::PlayingSetPiece.begin();
                    site.buildings[building].state.hooks.instigator = by;
                    self.performances.push(Performance::begin(site, physics, building, set_piece));
                }
                Order::Release { .. } | Order::Perform { .. } => {}
            }
        }
        self.performances.retain_mut(|performance| performance.step(site, physics));
    }
}
