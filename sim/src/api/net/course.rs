//! A body's motion as whole numbers, and what a client makes of the last that it was told.

use super::bits::{size_of_signed, wire};
use crate::data::flight::Flight;
use crate::data::math::{Pose, Quat, Vec3};

/// Grid steps in a metre, for a body at rest and for one that moves. A resting body's rim is within 7 mm of the truth.
const RESTING_STEPS: f32 = 256.0;
const MOVING_STEPS: f32 = 32.0;
/// Steps of a rotation's parameters, for each metre of the body's radius and each grid step in a metre.
const TURN_STEPS: f32 = 4.0;
/// Steps in a m/s, of the middle and of the rim.
const SPEED_STEPS: f32 = 4.0;
/// Steps in a metre of a body's middle, within its building.
const MIDDLE_STEPS: f32 = 32.0;
/// The radius of size class 0, in metres. Each class is twice the last.
const LEAST_RADIUS: f32 = 0.125;
const LARGEST_CLASS: u32 = 20;
/// With no news a body goes on for this many seconds, and then waits.
const LONGEST_GUESS_SECS: f32 = 1.0;

const SHIFT_ORDER: u32 = 4;
const TURN_ORDER: u32 = 3;
const SPEED_ORDER: u32 = 2;

/// Milliseconds on the server's clock.
pub type Millis = u64;

pub fn seconds_of(time: Millis) -> f64 {
    time as f64 / 1000.0
}

pub fn secs_between(earlier: Millis, later: Millis) -> f32 {
    (later as f64 - earlier as f64) as f32 / 1000.0
}

pub fn to_grid(vector: Vec3, steps: f32) -> [i32; 3] {
    (vector * steps).round().as_ivec3().into()
}

pub fn from_grid(point: [i32; 3], steps: f32) -> Vec3 {
    Vec3::from(point.map(|along| along as f32)) / steps
}

wire! {
    /// Where a body rests, against where it was built.
    #[derive(Copy)]
    pub struct Place {
        pub shift: [i32; 3] = 11,
        pub turn: [i32; 3] = 9,
    }
}

wire! {
    /// Where a moving body is and how it goes on, or the difference between two of those.
    #[derive(Copy, Default)]
    pub struct Key {
        pub shift: [i32; 3] = SHIFT_ORDER,
        pub turn: [i32; 3] = TURN_ORDER,
        pub linear: [i32; 3] = SPEED_ORDER,
        pub angular: [i32; 3] = SPEED_ORDER,
        pub is_falling: bool,
    }
}

impl Key {
    pub fn size_in_bits(&self) -> u32 {
        let parts = [
            (self.shift, SHIFT_ORDER),
            (self.turn, TURN_ORDER),
            (self.linear, SPEED_ORDER),
            (self.angular, SPEED_ORDER),
        ];
        parts.iter().flat_map(|&(part, order)| part.map(|value| size_of_signed(value, order))).sum::<u32>() + 1
    }

    /// Carries the position on by its velocity, in whole numbers, so that every platform gets the same.
    pub fn carried_on(&self, millis: Millis) -> Self {
        let millis = millis.min(1000) as i64;
        let gone =
            self.linear.map(|speed| (i64::from(speed) * millis * (MOVING_STEPS / SPEED_STEPS) as i64 / 1000) as i32);
        self.plus(&Self { shift: gone, ..Self::default() })
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.combined(other, i32::wrapping_add)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combined(other, i32::wrapping_sub)
    }

    fn combined(&self, other: &Self, with: fn(i32, i32) -> i32) -> Self {
        let each = |own: [i32; 3], theirs: [i32; 3]| [0, 1, 2].map(|axis| with(own[axis], theirs[axis]));
        Self {
            shift: each(self.shift, other.shift),
            turn: each(self.turn, other.turn),
            linear: each(self.linear, other.linear),
            angular: each(self.angular, other.angular),
            is_falling: self.is_falling != other.is_falling,
        }
    }
}

/// Returns the grid point that stands for a body's middle, in its building's space.
pub fn middle_near(point: Vec3) -> [i32; 3] {
    to_grid(point, MIDDLE_STEPS)
}

/// Returns the class of a body that reaches this many metres from its middle.
pub fn size_class(radius: f32) -> u32 {
    ((radius / LEAST_RADIUS).ceil() as u32).clamp(1, 1 << LARGEST_CLASS).next_power_of_two().ilog2()
}

/// What a body's numbers are measured against. Server and client make the same one.
#[derive(Clone, Copy, Debug)]
pub struct Gauge {
    /// The body's middle, in the intact building's space.
    pub middle: Vec3,
    /// Where that was built, in the world, and how the building is turned.
    origin: Vec3,
    rotation: Quat,
    /// No part of the body is farther from its middle.
    pub radius: f32,
    /// A guess never takes the body from above this height to below it.
    floor: f32,
}

impl Gauge {
    pub fn new(building: &Pose, floor: f32, middle: [i32; 3], class: u32) -> Self {
        let (middle, radius) = (from_grid(middle, MIDDLE_STEPS), LEAST_RADIUS * (1 << class.min(LARGEST_CLASS)) as f32);
        Self { middle, origin: building.transform_point(middle), rotation: building.rotation, radius, floor }
    }

    /// A rotation travels as its modified Rodrigues parameters, which are three, and change smoothly with it.
    fn pack(&self, flight: &Flight, steps: f32) -> Place {
        let turn = (flight.rotation * self.rotation.inverse()).normalize();
        let parameters = turn.xyz() * turn.w.signum() / (1.0 + turn.w.abs());
        Place {
            shift: to_grid(flight.centre - self.origin, steps),
            turn: to_grid(parameters, steps * TURN_STEPS * self.radius),
        }
    }

    fn unpack(&self, place: Place, steps: f32) -> Flight {
        let parameters = from_grid(place.turn, steps * TURN_STEPS * self.radius).clamp_length_max(2.0);
        let turn = Quat::from_vec4((parameters * 2.0).extend(1.0 - parameters.length_squared()));
        Flight::at_rest(self.origin + from_grid(place.shift, steps), (turn * self.rotation).normalize())
    }

    pub fn place_of(&self, flight: &Flight) -> Place {
        self.pack(flight, RESTING_STEPS)
    }

    pub fn resting_at(&self, place: Place) -> Flight {
        self.unpack(place, RESTING_STEPS)
    }

    pub fn key_of(&self, flight: &Flight) -> Key {
        let Place { shift, turn } = self.pack(flight, MOVING_STEPS);
        let (linear, angular) =
            (to_grid(flight.linear, SPEED_STEPS), to_grid(flight.angular, SPEED_STEPS * self.radius));
        Key { shift, turn, linear, angular, is_falling: flight.fall != 0.0 }
    }

    /// `gravity` is in m/s².
    pub fn flight_of(&self, key: &Key, gravity: f32) -> Flight {
        Flight {
            linear: from_grid(key.linear, SPEED_STEPS),
            angular: from_grid(key.angular, SPEED_STEPS * self.radius),
            fall: if key.is_falling { gravity } else { 0.0 },
            ..self.unpack(Place { shift: key.shift, turn: key.turn }, MOVING_STEPS)
        }
    }

    /// Returns where a client takes a body to be, this many seconds after its last news.
    pub fn guess(&self, flight: &Flight, seconds: f32) -> Flight {
        let mut guess = flight.after(seconds.clamp(0.0, LONGEST_GUESS_SECS));
        if flight.centre.y >= self.floor {
            guess.centre.y = guess.centre.y.max(self.floor);
        }
        guess
    }

    /// Returns the most that any point of the body differs between two flights, in metres.
    pub fn apart(&self, first: &Flight, second: &Flight) -> f32 {
        let chord = 2.0 * (first.rotation * second.rotation.inverse()).xyz().length();
        first.centre.distance(second.centre) + chord * self.radius
    }
}
