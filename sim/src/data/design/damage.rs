//! The damage that a game, a scenario or a tool can ask for. All of it is in the world's space.

use super::{Field, Hardness, Invalid, Region};
use crate::data::limits::MAX_SPEED;
use crate::data::math::Vec3;

/// One request for damage, for [`Destruction::queue`](crate::Destruction::queue).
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
    /// The position that the ball starts from.
    pub from: Vec3,
    /// A point in the direction that the ball leaves in.
    pub toward: Vec3,
    /// The ball's starting speed, in m/s.
    pub speed: f32,
    /// The ball's mass, in kg.
    pub mass: f32,
    /// The ball's radius, in metres.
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

    /// Makes a shot of the reference cannonball.
    pub fn new(from: Vec3, toward: Vec3) -> Self {
        Self { from, toward, speed: 40.0, mass: Self::REFERENCE_MASS, radius: 0.2 }
    }

    /// Returns the ball's starting velocity.
    pub fn velocity(&self) -> Vec3 {
        (self.toward - self.from).normalize_or_zero() * self.speed
    }

    /// Returns the shot, raised so that its lower arc passes through `target`, or `None` if that is out of range.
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

    /// Returns the ball's position after it has flown freely for `seconds`.
    pub fn position_after(&self, seconds: f32, gravity: f32) -> Vec3 {
        self.from + self.velocity() * seconds - Vec3::Y * (gravity * seconds * seconds / 2.0)
    }
}

/// An explosion. Its core turns to dust, and its shell comes loose in groups of chunks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// The centre of the blast.
    pub at: Vec3,
    /// The distance within which the blast breaks materials of medium hardness, in metres.
    pub radius: f32,
    /// The change of velocity that the blast gives loose pieces, whatever their mass, in m/s. The push fades to nothing
    /// at twice the radius.
    pub push: f32,
    /// The distance within which the blast breaks soft materials. The default is 1.4 times `radius`.
    pub soft_radius: Option<f32>,
    /// The distance within which the blast breaks hard materials. The default is 0.7 times `radius`.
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
    /// Makes a blast that is large enough to open a doorway in a wall.
    pub fn new(at: Vec3) -> Self {
        Self { at, radius: 1.2, push: 12.0, soft_radius: None, hard_radius: None, core: 0.35 }
    }

    /// Returns the distance within which the blast breaks materials of this hardness.
    pub(crate) fn radius_for(&self, hardness: Hardness) -> f32 {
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
    /// The origin of the ray.
    pub from: Vec3,
    /// A point in the ray's direction.
    pub toward: Vec3,
    /// The energy of the hit, in joules.
    pub energy: f32,
}

impl Default for Ray {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::NEG_Z)
    }
}

impl Ray {
    /// Makes a hit that is just enough to break concrete.
    pub fn new(from: Vec3, toward: Vec3) -> Self {
        Self { from, toward, energy: 10_000.0 }
    }
}

/// A capsule that moves through buildings within one step, until it has spent its energy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// The ends of the capsule's axis, at the start.
    pub ends: [Vec3; 2],
    /// The capsule's displacement.
    pub by: Vec3,
    /// The capsule's radius, in metres.
    pub radius: f32,
    /// The speed that the capsule hits with, in m/s.
    pub speed: f32,
    /// The mass behind the capsule, in kg.
    pub mass: f32,
}

impl Default for Sweep {
    fn default() -> Self {
        Self::new([Vec3::ZERO, Vec3::Y], Vec3::NEG_Z)
    }
}

impl Sweep {
    /// Makes a sweep about as heavy as a lorry.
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
