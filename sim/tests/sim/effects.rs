//! Events become cues: few, whole, and where they happened.

use crate::scenes::*;
use topple_sim::effects::{Cue, CueKind, Cues};
use topple_sim::{Damage, Event};

/// Each step's cues.
fn listen(yard: &mut Yard, cues: &mut Cues, steps: usize) -> Vec<Vec<Cue>> {
    (0..steps).map(|_| cues.step(yard.step().destruction()).to_vec()).collect()
}

fn of_kind(steps: &[Vec<Cue>], kind: CueKind) -> impl Iterator<Item = &Cue> {
    steps.iter().flatten().filter(move |cue| cue.kind == kind)
}

#[test]
fn a_shot_is_heard_where_it_lands_and_not_where_it_was_fired() {
    let (mut yard, mut cues) = (Yard::new(&wall("concrete")), Cues::default());
    yard.damage(topple_sim::Shot::new(at(1.0, 2.0, 8.0), at(1.0, 2.0, 0.0)));
    assert!(listen(&mut yard, &mut cues, 9).iter().all(Vec::is_empty));
    let steps = listen(&mut yard, &mut cues, 6);
    let first = of_kind(&steps, CueKind::Break).next().expect("a break");
    assert!(first.at.distance(at(1.0, 1.8, 0.0)) < 0.6 && first.joules > 1e3, "{first:?}");
    assert_near(first.mass / first.volume, 2400.0, 1.0);
}

#[test]
fn a_flood_of_events_is_rationed_and_keeps_its_volume() {
    for per_second in [6.0, 40.0] {
        let (mut yard, mut cues) = (Yard::new(&wall("brick")), Cues::default());
        cues.per_second = per_second;
        let mut steps = Vec::new();
        for course in (0..14).rev().map(|course| course as f32 * 0.3) {
            yard.damage(Damage::Remove(region([-4.0, course, -1.0], [4.0, 5.0, 1.0])));
            steps.extend(listen(&mut yard, &mut cues, 2));
        }
        steps.extend(listen(&mut yard, &mut cues, 60));

        let events = yard.count(|event| matches!(event, Event::Dust { .. }));
        assert!(events > 400, "{events}");
        assert_eq!(of_kind(&steps, CueKind::Crumble).map(|cue| cue.events as usize).sum::<usize>(), events);
        assert_near(of_kind(&steps, CueKind::Crumble).map(|cue| cue.volume).sum::<f32>(), 6.0 * 4.2 * 0.3, 0.01);
        for half_second in steps.windows(30) {
            assert!(of_kind(half_second, CueKind::Crumble).count() as f32 <= 4.0 + per_second / 2.0);
        }
        assert!(of_kind(&steps, CueKind::Crumble).all(|cue| cue.at.x.abs() < 3.0 && cue.spread < 3.0));
    }
}

#[test]
fn clearing_forgets_what_waits() {
    let (mut yard, mut cues) = (Yard::new(&wall("brick")), Cues::default());
    cues.merge_metres = 0.1;
    yard.damage(Damage::Remove(region([-4.0, 0.0, -1.0], [4.0, 5.0, 1.0])));
    listen(&mut yard, &mut cues, 1);
    let mut kept = cues.clone();
    cues.clear();
    assert_eq!(of_kind(&listen(&mut yard, &mut cues, 30), CueKind::Crumble).count(), 0);
    assert!(of_kind(&listen(&mut yard, &mut kept, 30), CueKind::Crumble).count() > 0);
}

#[test]
fn cues_are_rationed_by_the_second_at_any_step_rate() {
    let scene = topple_sim::Scene::of("wall", topple_sim::Blueprint::new(baked(&wall("brick"))));
    let (mut yard, mut cues, mut steps) = (Yard::at_rate(&scene, None, 240.0), Cues::default(), Vec::new());
    cues.per_second = 10.0;
    for course in (0..12).rev().map(|course| course as f32 * 0.3) {
        yard.damage(Damage::Remove(region([-4.0, course, -1.0], [4.0, 5.0, 1.0])));
        steps.extend(listen(&mut yard, &mut cues, 20));
    }
    assert!((12..=14).contains(&of_kind(&steps, CueKind::Crumble).count()));
}
