//! Damage for the next step. Each call returns whether it was accepted.

use super::ToppleNativeWorld;
use crate::convert::{instigator, report, vec3};
use godot::prelude::*;
use topple_sim::design::Region;
use topple_sim::{Blast, Damage, Ray, Shot, Sweep};

#[godot_api(secondary)]
impl ToppleNativeWorld {
    #[func]
    fn shoot(&mut self, from: Vector3, toward: Vector3, speed: f32, mass: f32, radius: f32, by: i64) -> bool {
        let mut shot = Shot::new(vec3(from), vec3(toward));
        shot.speed = speed;
        shot.mass = mass;
        shot.radius = radius;
        self.queue("shoot", shot.into(), by)
    }

    #[func]
    fn blast(&mut self, at: Vector3, radius: f32, push: f32, by: i64) -> bool {
        let mut blast = Blast::new(vec3(at));
        blast.radius = radius;
        blast.push = push;
        self.queue("blast", blast.into(), by)
    }

    #[func]
    fn strike(&mut self, from: Vector3, toward: Vector3, joules: f32, by: i64) -> bool {
        let mut ray = Ray::new(vec3(from), vec3(toward));
        ray.energy = joules;
        self.queue("strike", ray.into(), by)
    }

    #[func]
    #[expect(clippy::too_many_arguments, reason = "scripts have no definition structs")]
    fn sweep(&mut self, a: Vector3, b: Vector3, motion: Vector3, radius: f32, speed: f32, mass: f32, by: i64) -> bool {
        let mut sweep = Sweep::new([vec3(a), vec3(b)], vec3(motion));
        sweep.radius = radius;
        sweep.speed = speed;
        sweep.mass = mass;
        self.queue("sweep", sweep.into(), by)
    }

    #[func]
    fn remove(&mut self, region: Aabb, by: i64) -> bool {
        self.queue("remove pieces", Damage::Remove(region_of(region)), by)
    }

    #[func]
    fn clear_debris(&mut self, region: Aabb) -> bool {
        report("clear debris", self.hosted.destruction.clear_debris(region_of(region))).is_some()
    }
}

impl ToppleNativeWorld {
    fn queue(&mut self, action: &str, damage: Damage, by: i64) -> bool {
        let destruction = &mut self.hosted.destruction;
        let queued = match instigator(by) {
            Some(by) => destruction.queue_by(damage, by),
            None => destruction.queue(damage),
        };
        report(action, queued).is_some()
    }
}

fn region_of(region: Aabb) -> Region {
    Region::Box { min: vec3(region.position), max: vec3(region.end()) }
}
