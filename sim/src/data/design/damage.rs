//! The harm that a game, a scenario or a tool can ask for. All of it is in the world's space.

use super::{Field, Hardness, Invalid, Region};
use crate::data::limits::MAX_SPEED;
use crate::data::math::Vec3;

/// One piece of harm, for [`Destruction::queue`](crate::Destruction::queue).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Damage {
    /// A projectile.
    Shot(Shot),
    /// An explosion.
    Blast(Blast),
    /// An instant hit along a line.
    Ray(Ray),
    /// A capsule dragged through whatever is in its way.
    Sweep(Sweep),
    /// Turns the pieces whose centres lie in the region to dust, with no push.
    Remove(Region),
}

macro_rules! into_damage {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Damage {
            fn from(damage: $kind) -> Self {
                Self::$kind(damage)
            }
        }
    )*};
}

into_damage!(Shot, Blast, Ray, Sweep);

/// A ball that flies under gravity, as a real body. The default is the reference cannonball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where it starts.
    pub from: Vec3,
    /// A point in the direction it leaves in.
    pub toward: Vec3,
    /// In m/s.
    pub speed: f32,
    /// In kg.
    pub mass: f32,
    /// In metres.
    pub radius: f32,
}

impl Default for Shot {
    fn default() -> Self {
        Self::new(Vec3::new(0.0, 2.0, 6.0), Vec3::new(0.0, 2.0, 0.0))
    }
}

impl Shot {
    /// The mass for which materials give their speeds, in kg.
    pub const REFERENCE_MASS: f32 = 250.0;

    /// The reference cannonball.
    pub fn new(from: Vec3, toward: Vec3) -> Self {
        Self { from, toward, speed: 40.0, mass: Self::REFERENCE_MASS, radius: 0.2 }
    }

    /// The velocity it leaves with.
    pub fn velocity(&self) -> Vec3 {
        (self.toward - self.from).normalize_or_zero() * self.speed
    }

    /// The same shot, raised so that its lower arc passes through `target`. Nothing if out of range.
    ///
    /// ```
    /// use topple_sim::{Shot, math::Vec3};
    /// let target = Vec3::new(0.0, 2.0, -80.0);
    /// let shot = Shot::default().aimed_at(target, 9.81).unwrap();
    /// let seconds = (target.z - shot.from.z) / shot.velocity().z;
    /// assert!(shot.position_after(seconds, 9.81).distance(target) < 0.01);
    /// ```
    pub fn aimed_at(self, target: Vec3, gravity: f32) -> Option<Self> {
        let offset = target - self.from;
        let lift = self.speed * self.speed - gravity * offset.y;
        let discriminant = lift * lift - gravity * gravity * offset.length_squared();
        let seconds_squared = 2.0 * offset.length_squared() / (lift + discriminant.sqrt());
        (seconds_squared > 0.0).then(|| Self { toward: target + Vec3::Y * (gravity * seconds_squared / 2.0), ..self })
    }

    /// Where it is after flying freely for a while.
    pub fn position_after(&self, seconds: f32, gravity: f32) -> Vec3 {
        self.from + self.velocity() * seconds - Vec3::Y * (gravity * seconds * seconds / 2.0)
    }
}

/// An explosion: its core goes to dust, and its shell comes loose in clumps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// The centre.
    pub at: Vec3,
    /// How far it breaks materials of medium hardness, in metres.
    pub radius: f32,
    /// The change of velocity that it gives loose pieces, whatever their mass, in m/s.
    /// It fades to nothing at twice the radius.
    pub push: f32,
    /// How far it breaks soft materials. By default, 1.4 times `radius`.
    pub soft_radius: Option<f32>,
    /// How far it breaks hard materials. By default, 0.7 times `radius`.
    pub hard_radius: Option<f32>,
    /// The share of each radius that goes to dust.
    pub core: f32,
}

impl Default for Blast {
    fn default() -> Self {
        Self::new(Vec3::ZERO)
    }
}

impl Blast {
    /// A charge that opens a doorway in a wall.
    pub fn new(at: Vec3) -> Self {
        Self { at, radius: 1.2, push: 12.0, soft_radius: None, hard_radius: None, core: 0.35 }
    }

    /// How far it breaks materials of this hardness.
    pub fn radius_for(&self, hardness: Hardness) -> f32 {
        match hardness {
            Hardness::Soft => self.soft_radius.unwrap_or(self.radius * 1.4),
            Hardness::Medium => self.radius,
            Hardness::Hard => self.hard_radius.unwrap_or(self.radius * 0.7),
        }
    }
}

/// An instant hit on the first thing along a line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub from: Vec3,
    /// A point in its direction.
    pub toward: Vec3,
    /// In joules.
    pub energy: f32,
}

impl Default for Ray {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::NEG_Z)
    }
}

impl Ray {
    /// A hit that is just enough to break concrete.
    pub fn new(from: Vec3, toward: Vec3) -> Self {
        Self { from, toward, energy: 10_000.0 }
    }
}

/// A capsule that moves through buildings within one step, until it has spent its energy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// The ends of its axis, at the start.
    pub ends: [Vec3; 2],
    /// How far it moves.
    pub by: Vec3,
    /// In metres.
    pub radius: f32,
    /// The speed it hits with, in m/s.
    pub speed: f32,
    /// The mass behind it, in kg.
    pub mass: f32,
}

impl Default for Sweep {
    fn default() -> Self {
        Self::new([Vec3::ZERO, Vec3::Y], Vec3::NEG_Z)
    }
}

impl Sweep {
    /// A blow about as heavy as a lorry's.
    pub fn new(ends: [Vec3; 2], by: Vec3) -> Self {
        Self { ends, by, radius: 0.4, speed: 12.0, mass: 5000.0 }
    }
}

const MAX_MASS_KG: f32 = 1e9;
const MAX_RADIUS_METRES: f32 = 1000.0;

impl Damage {
    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let line = |from: Vec3, toward: Vec3| {
            field.get("from").point(from)?;
            field.get("toward").point(toward)?;
            field.get("toward").require((toward - from).try_normalize().is_some(), || "differ from `from`".into())
        };
        let body = |radius: f32, speed: f32, mass: f32| {
            field.get("radius").positive(radius, MAX_RADIUS_METRES)?;
            field.get("speed").within(speed, 0.0, MAX_SPEED)?;
            field.get("mass").positive(mass, MAX_MASS_KG)
        };
        match *self {
            Self::Shot(shot) => line(shot.from, shot.toward).and(body(shot.radius, shot.speed, shot.mass)),
            Self::Blast(blast) => {
                field.get("at").point(blast.at)?;
                let radii = [
                    ("radius", Some(blast.radius)),
                    ("soft_radius", blast.soft_radius),
                    ("hard_radius", blast.hard_radius),
                ];
                for (name, radius) in radii {
                    radius.map_or(Ok(()), |radius| field.get(name).positive(radius, MAX_RADIUS_METRES))?;
                }
                field.get("push").within(blast.push, 0.0, MAX_SPEED)?;
                field.get("core").within(blast.core, 0.0, 1.0)
            }
            Self::Ray(ray) => line(ray.from, ray.toward).and(field.get("energy").positive(ray.energy, 1e15)),
            Self::Sweep(sweep) => {
                field.get("ends").each(&sweep.ends, |&end, field| field.point(end))?;
                field.get("by").point(sweep.by)?;
                field.get("by").require(sweep.by.try_normalize().is_some(), || "not be zero".into())?;
                body(sweep.radius, sweep.speed, sweep.mass)
            }
            Self::Remove(region) => region.validate(&field.get("region")),
        }
    }
}
