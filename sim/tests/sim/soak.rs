//! The district under a long run of random play.

use crate::random::dice::Dice;
use crate::scenes::*;
use topple_sim::design::{Property, Rule};
use topple_sim::math::{Pose, Vec3};
use topple_sim::{Blast, BuildingId, Shot, Spawn};

/// As a game would, it stands the oldest ruin again when there are more than this.
const MOST_RUINS: usize = 8;
/// Random play sets up to three stress solvers to work at once, and each takes 7 MB while it works.
const MOST_SOLVERS: usize = 4;
/// Metres from the viewer, within which buildings are picked on. It takes in every level of detail.
const RANGES: [f32; 4] = [50.0, 120.0, 250.0, 900.0];

fn resident_kilobytes() -> usize {
    memory_stats::memory_stats().expect("the system tells").physical_mem / 1024
}

struct Player {
    yard: Yard,
    dice: Dice,
    viewer: Vec3,
    velocity: Vec3,
    damaged: Vec<BuildingId>,
    guest: Option<BuildingId>,
}

impl Player {
    fn new(seed: u64) -> Self {
        let yard = Yard::playing(&sample_scene("district"), None);
        Self { yard, dice: Dice::new(seed), viewer: Vec3::Y * 2.0, velocity: Vec3::X, damaged: Vec::new(), guest: None }
    }

    /// A building, and a point on one of its lower chunks.
    fn target(&mut self) -> (BuildingId, Vec3) {
        let (range, pick, spot) =
            (RANGES[self.dice.below(RANGES.len())], self.dice.below(1 << 20), self.dice.below(1 << 20));
        let mut buildings: Vec<_> = self.yard.destruction().buildings().collect();
        let distance = |bounds: topple_sim::math::Aabb| bounds.center().distance(self.viewer);
        buildings.sort_by(|a, b| distance(a.bounds()).total_cmp(&distance(b.bounds())));
        let building = buildings[pick % buildings.partition_point(|each| distance(each.bounds()) < range).max(1)];
        let centres = building.archetype().chunks().iter().map(|chunk| chunk.solid.centre());
        let low: Vec<Vec3> = centres.filter(|centre| (0.5..4.0).contains(&centre.y)).collect();
        (building.id(), building.pose().transform_point(low[spot % low.len()]))
    }

    fn act(&mut self) {
        let (id, spot) = self.target();
        match self.dice.below(10) {
            0..3 => {
                let from =
                    spot + at(self.dice.between(-1.0, 1.0), 0.1, self.dice.between(-1.0, 1.0)).normalize() * 14.0;
                let mut shot = Shot::new(from, spot);
                shot.speed = self.dice.between(20.0, 70.0);
                self.yard.damage(shot);
            }
            3..6 => {
                let mut blast = Blast::new(spot);
                (blast.radius, blast.push) = (self.dice.between(0.6, 3.0), self.dice.between(2.0, 14.0));
                self.yard.damage(blast);
            }
            6 => self.velocity = at(self.dice.between(-20.0, 20.0), 0.0, self.dice.between(-20.0, 20.0)),
            7 => self.retune(id),
            8 => self.replace_guest(id),
            _ => self.yard.runner.destruction_mut().reset(&mut self.yard.world, id),
        }
        let is_damaged = |id: &BuildingId| self.yard.destruction().building(*id).is_some_and(|each| !each.is_intact());
        self.damaged.retain(is_damaged);
        let new = self.yard.destruction().buildings().map(|each| each.id()).filter(is_damaged);
        self.damaged.extend(new.filter(|id| !self.damaged.contains(id)).collect::<Vec<_>>());
        self.keep_ruins(MOST_RUINS);
    }

    /// Stands the oldest ruins again, until there are no more than this.
    fn keep_ruins(&mut self, most: usize) {
        while self.damaged.len() > most {
            self.yard.runner.destruction_mut().reset(&mut self.yard.world, self.damaged.remove(0));
        }
    }

    /// Brings down the nearest building of each kind, one after another.
    fn fell_one_of_each_kind(&mut self) {
        let mut buildings: Vec<_> = self.yard.destruction().buildings().collect();
        let distance = |each: &topple_sim::BuildingView| each.bounds().center().distance(self.viewer);
        buildings.sort_by(|a, b| {
            a.archetype().checksum().cmp(&b.archetype().checksum()).then(distance(a).total_cmp(&distance(b)))
        });
        buildings.dedup_by_key(|each| each.archetype().checksum());
        for (id, bounds) in buildings.iter().map(|each| (each.id(), each.bounds())).collect::<Vec<_>>() {
            let ground_storey = region(bounds.mins.into(), bounds.maxs.with_y(bounds.mins.y + 2.5).into());
            self.yard.view_from(bounds.maxs).damage(topple_sim::Damage::Remove(ground_storey)).run(6.0).events.clear();
            self.yard.runner.destruction_mut().reset(&mut self.yard.world, id);
        }
    }

    /// Sets several stress solvers to work, and returns the most kilobytes in use meanwhile.
    fn blast_many_at_once(&mut self) -> usize {
        let buildings = self.yard.destruction().buildings();
        let stressed = buildings.filter(|each| each.archetype().tuning().support.contains(&Rule::Stress));
        let spots = stressed.map(|each| (each.id(), each.bounds().mins + Vec3::ONE));
        let (ids, spots): (Vec<_>, Vec<_>) = spots.take(MOST_SOLVERS).unzip();
        assert_eq!(ids.len(), MOST_SOLVERS);
        self.yard.runner.destruction_mut().set_viewers(&spots);
        spots.into_iter().for_each(|spot| _ = self.yard.damage(Blast::new(spot)));
        let after_a_moment = |_| {
            self.yard.run(0.25).events.clear();
            resident_kilobytes()
        };
        let most = (0..12).map(after_a_moment).fold(0, usize::max);
        ids.into_iter().for_each(|id| self.yard.runner.destruction_mut().reset(&mut self.yard.world, id));
        most
    }

    fn retune(&mut self, id: BuildingId) {
        let mut tuning = self.yard.destruction().building(id).expect("it stands").archetype().tuning().clone();
        let properties = [Property::Friction, Property::BondStrength, Property::Support, Property::Spread];
        let (property, factor) = (properties[self.dice.below(properties.len())], self.dice.between(0.6, 1.6));
        tuning.materials.values_mut().for_each(|material| material[property] *= factor);
        self.yard.runner.destruction_mut().set_tuning(&mut self.yard.world, id, &tuning).expect("a good tuning");
    }

    /// One more building of a kind stands on an empty plot, in place of the last.
    fn replace_guest(&mut self, like: BuildingId) {
        let mut spawn = Spawn::new(self.yard.destruction().building(like).expect("it stands").archetype().clone());
        spawn.pose = Pose::from_translation(at(self.dice.between(-200.0, 200.0), 0.0, 260.0));
        let Yard { runner, world, .. } = &mut self.yard;
        self.guest.into_iter().for_each(|last| runner.destruction_mut().despawn(&mut *world, last));
        self.guest = Some(runner.destruction_mut().spawn(world, spawn).expect("a good spawn"));
    }

    /// Every step is checked by the monitor.
    fn play(&mut self, seconds: u32, acts_every_steps: usize) {
        for _ in 0..seconds * 60 {
            let limit = at(280.0, 2.0, 260.0);
            self.viewer = (self.viewer + self.velocity / 60.0).clamp(-limit, limit);
            if self.dice.below(acts_every_steps) == 0 {
                self.act();
            }
            self.yard.view_from(self.viewer).step().events.clear();
        }
    }

    /// With everything stood again, rapier holds what it did at the start, and the balls.
    fn assert_nothing_is_left(mut self) {
        let Yard { runner, world, .. } = &mut self.yard;
        self.guest.into_iter().for_each(|guest| runner.destruction_mut().despawn(&mut *world, guest));
        runner.placed().to_vec().into_iter().for_each(|id| runner.destruction_mut().reset(&mut *world, id));
        let (counters, buildings) = (*self.yard.run(0.1).destruction().counters(), self.yard.runner.placed().len());
        let balls = counters.projectiles as usize;
        assert_eq!((counters.bodies(), counters.rubble(), counters.proxies), (0, 0, 0));
        assert_eq!((self.yard.world.bodies.len(), self.yard.world.colliders.len()), (balls, balls + buildings + 1));
    }
}

#[test]
fn a_minute_of_random_play_breaks_no_invariant_and_leaves_nothing_behind() {
    let mut player = Player::new(0);
    player.play(60, 90);
    assert!(player.damaged.len() >= 5);
    player.assert_nothing_is_left();
}

#[test]
#[ignore = "it simulates an hour, and must run alone, as it reads the memory of the process"]
fn nor_does_an_hour_and_memory_stays_level() {
    let mut player = Player::new(std::env::var("TOPPLE_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let play_a_minute = |minute| {
        // Memory follows the size of a collapse and the number of buildings under stress. So the thirds can be compared
        // only if each has the most of both, and not on top of whatever ruins chance has left.
        let mut most = 0;
        if minute % 20 == 1 {
            player.keep_ruins(0);
            player.fell_one_of_each_kind();
            most = player.blast_many_at_once();
        }
        player.play(60, 300);
        let kilobytes = resident_kilobytes().max(most);
        let (rubble, colliders) = (player.yard.destruction().counters().rubble(), player.yard.world.colliders.len());
        println!("minute {minute}: {kilobytes} kB, {rubble} pieces of rubble, {colliders} colliders");
        kilobytes
    };
    let kilobytes: Vec<usize> = (1..=60).map(play_a_minute).collect();
    let [middle, end] = [20..40, 40..60].map(|minutes| *kilobytes[minutes].iter().max().unwrap());
    assert!(end * 10 <= middle * 11, "{middle} kB grew to {end}");
    player.assert_nothing_is_left();
}
