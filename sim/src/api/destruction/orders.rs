//! What a game can ask of the next step.

use super::Destruction;
use super::input::Input;
use crate::data::Name;
use crate::data::design::damage::Damage;
use crate::data::design::{Action, Field, Invalid, Region};
use crate::data::event::Instigator;
use crate::data::id::{BuildingId, PartId, PieceId};
use crate::data::math::Vec3;
use crate::runtime::simulation::Order;
use rapier3d::prelude::RigidBodyHandle;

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

    /// Queues damage, and credits the events that follow from it to `by`.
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
        self.simulation.world.credits.set(body, by);
    }

    /// In the next step, gives an impulse in N·s to the loose body that holds a piece, and wakes it if it has settled.
    /// A piece that stands, or is gone, is left alone.
    pub fn push(&mut self, building: BuildingId, piece: PieceId, impulse: Vec3) -> Result<(), Invalid> {
        self.check_authority()?;
        Field::root()
            .get("impulse")
            .require(impulse.length().is_finite(), || format!("be finite, but is {impulse}"))?;
        if self.building(building).is_some_and(|view| view.piece(piece).is_some()) {
            self.order(Order::Push { building, piece, impulse }, None);
            self.note_input(Input::Push { building, piece: piece.0, impulse });
        }
        Ok(())
    }

    /// From the next step, settles all debris that is supported and slow, without waiting for its checks.
    pub fn settle_resting(&mut self) {
        self.order(Order::Settle, None);
        self.note_input(Input::Act { action: Action::Settle { time: 0.0 } });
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
        self.note_input(Input::Protect { building, part: part.clone(), is_on });
        Ok(())
    }

    /// In the next step, cuts the parts with this name or tag loose from the rest and from their anchors.
    ///
    #[doc = crate::api::example!()]
    /// destruction.release(wall, &"wall".into(), None)?;
    /// run(&mut destruction, &mut world, 1);
    /// assert!(destruction.events().iter().any(|event| matches!(event, Event::Loosened { .. })));
    /// assert!(destruction.release(wall, &"roof".into(), None).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn release(&mut self, building: BuildingId, part: &Name, by: Option<Instigator>) -> Result<(), Invalid> {
        let parts = self.parts_called(building, part)?;
        self.order(Order::Release { building, parts }, by);
        self.note_input(Input::Release { building, part: part.clone() });
        Ok(())
    }

    fn parts_called(&self, building: BuildingId, name: &Name) -> Result<Vec<PartId>, Invalid> {
        self.check_authority()?;
        let Some(instance) = self.simulation.world.buildings.get(building) else { return Ok(Vec::new()) };
        let known = instance.archetype.parts().iter().flat_map(|part| part.names());
        let parts = Some(instance.parts_called(name)).filter(|parts| !parts.is_empty());
        parts.ok_or_else(|| Invalid::unknown(Field::root().get("part").path, "part or tag", name, known))
    }

    pub(crate) fn act(&mut self, action: Action, by: Option<Instigator>) -> Result<(), Invalid> {
        self.check_authority()?;
        action.validate(&Field::root())?;
        Order::of(&action).into_iter().for_each(|order| self.order(order, by));
        self.note_input(Input::Act { action });
        Ok(())
    }

    /// Queues an order that has been checked. Captures are not told of it.
    pub(crate) fn order(&mut self, order: Order, by: Option<Instigator>) {
        if !self.is_client() {
            self.simulation.orders.push((order, by));
        }
    }
}
