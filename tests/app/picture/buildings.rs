use super::{SIZE, Simulation, change, draw, picture, scene};
use crate::support::yard;
use std::cell::Cell;
use topple::editor::overlays::{Analyses, Overlay};
use topple::picture::ShownOverlays;
use topple_render::{Camera, Slab};
use topple_sim::design::{Placement, Region};
use topple_sim::math::{Pose, Vec3};
use topple_sim::{Blast, BuildingView, Damage, Id, Piece, PieceId, Scene, Shot};
use topple_view::{DrawRequest, Fingerprints, Highlight, Outlined, Prop, PropShape, Section, Which};

/// Copies of the scene's first building, in rows of twenty.
fn rows(scene: &Scene, count: usize) -> Scene {
    let mut rows = scene.clone();
    let place = |index: usize| {
        let mut placement = Placement::new(scene.project.placed[0].building.clone());
        placement.at = Vec3::new((index % 20) as f32, 0.0, (index / 20) as f32) * -15.0;
        placement
    };
    rows.project.placed = (0..count).map(place).collect();
    rows
}

#[test]
fn a_building_does_not_pop_at_its_first_hit() {
    let Some(mut picture) = picture() else { return };
    let house = scene("house");
    let mut simulation = Simulation::new(&house);
    let fine = draw(&mut picture, &simulation.request());

    let mut at_the_back = Shot::new(Vec3::new(0.0, 3.0, -4.2), Vec3::new(0.0, 3.0, 0.0));
    at_the_back.speed = 6.0;
    simulation.damage(at_the_back).step(20);
    assert!(simulation.runner.destruction().buildings().all(|building| !building.is_intact()));
    simulation.effects.clear();
    assert!(change(&fine, &draw(&mut picture, &simulation.request())) < 0.0005);
}

#[test]
fn a_far_building_is_drawn_in_fewer_triangles_and_looks_the_same() {
    let Some(mut picture) = picture() else { return };
    for sample in ["house", "bridge"] {
        let scene = scene(sample);
        let mut simulation = Simulation::new(&scene);
        simulation.camera.distance *= 13.0;
        let mut shoot = |request: &DrawRequest| {
            picture.draw(request, [1200, 800].into()).expect("a frame");
            (picture.renderer.read_pixels().expect("a frame"), picture.renderer.cost().triangles)
        };
        let (coarse, few) = shoot(&simulation.request());
        // A building that the editor may colour is drawn chunk by chunk, however small.
        let highlight = Some(Highlight { buildings: simulation.runner.placed().to_vec(), tint: &|_, _| None });
        let (fine, many) = shoot(&simulation.request().with_highlight(highlight));
        let section = Some(Section { building: None, slab: Slab::between_heights(900.0, 901.0) });
        let covered = change(&fine, &shoot(&simulation.request().with_section(section)).0);
        assert!(few * 4 < many, "{sample}: {few} against {many}");
        assert!(change(&coarse, &fine) < 0.02 * covered, "{sample}: {} of {covered}", change(&coarse, &fine));
    }
}

#[test]
fn three_hundred_intact_buildings_cost_no_more_calls_or_piece_work_than_thirty() {
    let Some(mut picture) = picture() else { return };
    let house = scene("house");
    let [few, many] = [30, 300].map(|count| {
        let scene = rows(&house, count);
        let mut simulation = Simulation::new(&scene);
        simulation.camera = Camera::looking(Vec3::new(14.0, 12.0, 18.0), Vec3::new(-20.0, 0.0, -20.0));
        let asked = Cell::new(0);
        let count = |_: &BuildingView, _: &Piece| {
            asked.set(asked.get() + 1);
            None
        };
        let highlight = Some(Highlight { buildings: simulation.runner.placed().to_vec(), tint: &count });
        let overlay = ShownOverlays(&[Overlay::Support], &Analyses::default());
        draw(&mut picture, &simulation.request().with_highlight(highlight).with_overlay(Some(&overlay)));
        (picture.renderer.cost().draw_calls, asked.get())
    });
    assert!(few.1 > 0 && few.0 < 20, "{few:?}");
    assert_eq!(few, many);
}

#[test]
fn thirty_ruins_cost_no_more_calls_than_three_and_none_of_their_poses_is_sent_twice() {
    let Some(mut picture) = picture() else { return };
    let wall = scene(yard::folder().path("yard"));
    let [few, many] = [3, 30].map(|count| {
        let scene = rows(&wall, count);
        let mut simulation = Simulation::new(&scene);
        for spot in scene.project.placed.iter().map(|placement| placement.at + Vec3::new(0.2, 1.4, 0.0)) {
            simulation.damage(Shot::new(spot + Vec3::Z, spot));
        }
        simulation.step(20).effects.clear();
        let destruction = simulation.runner.destruction();
        assert!(destruction.buildings().all(|ruin| ruin.piece_count() > ruin.archetype().chunks().len()));
        draw(&mut picture, &simulation.request());
        let first = picture.renderer.cost();
        simulation.camera.distance *= 1.01;
        draw(&mut picture, &simulation.request());
        let others = count as u32 + 1;
        assert!(first.poses > others * 20 && picture.renderer.cost().poses <= others, "{:?}", picture.renderer.cost());
        first.draw_calls
    });
    assert_eq!(few, many);
}

#[test]
fn a_picture_that_has_followed_a_fall_and_a_rewind_is_the_same_as_a_fresh_one() {
    let (Some(mut following), Some(mut fresh)) = (picture(), picture()) else { return };
    let house = scene("house");
    for x in [-2.0, 2.0] {
        let mut simulation = Simulation::new(&house);
        simulation.damage(Blast::new(Vec3::new(x, 1.2, 3.0)));
        for frame in 0..30 {
            simulation.step(1 + usize::from(frame % 7 == 0)).effects.clear();
            following.draw(&simulation.request(), [16, 16].into()).expect("a frame");
        }
        fresh.release_memory();
        assert_eq!(change(&draw(&mut following, &simulation.request()), &draw(&mut fresh, &simulation.request())), 0.0);
    }
}

#[test]
fn so_is_one_that_has_followed_thousands_of_fragments() {
    let (Some(mut following), Some(mut fresh)) = (picture(), picture()) else { return };
    let block = scene("town-block");
    let mut simulation = Simulation::new(&block);
    for frame in 0..12u8 {
        let mut blast = Blast::new(Vec3::new(f32::from(frame % 3) * 3.0 - 3.0, 1.5 + f32::from(frame / 3) * 2.0, 3.0));
        (blast.radius, blast.hard_radius) = (2.5, Some(2.5));
        simulation.damage(blast);
        simulation.step(2).effects.clear();
        following.draw(&simulation.request(), [16, 16].into()).expect("a frame");
    }
    let ruins = simulation.runner.destruction().buildings();
    let fragments: usize = ruins.map(|ruin| ruin.piece_count() - ruin.archetype().chunks().len()).sum();
    assert!(fragments > 3000, "{fragments}");
    assert_eq!(change(&draw(&mut following, &simulation.request()), &draw(&mut fresh, &simulation.request())), 0.0);
}

#[test]
fn a_section_and_an_outline_touch_only_what_they_name() {
    let Some(mut picture) = picture() else { return };
    let walls = rows(&scene(yard::folder().path("yard")), 2);
    let simulation = Simulation::new(&walls);
    let [first, second] = simulation.runner.placed().try_into().expect("two walls");
    let plain = draw(&mut picture, &simulation.request());
    let mut cut = |building| {
        let section = Some(Section { building, slab: Slab::between_heights(0.0, 1.0) });
        change(&plain, &draw(&mut picture, &simulation.request().with_section(section)))
    };
    let (one, other, both) = (cut(Some(first)), cut(Some(second)), cut(None));
    assert!(one > other && other > 0.0 && (one + other - both).abs() < 1e-4, "{one} + {other} against {both}");

    let mut outline = |pieces| {
        let selected = vec![Outlined { building: first, pieces }];
        change(&plain, &draw(&mut picture, &simulation.request().with_selected(selected)))
    };
    let (all, part) = (outline(Which::All), outline(Which::Part(Id::from_index(0))));
    let piece = outline(Which::Pieces(vec![PieceId::from_index(5), PieceId::from_index(9999)]));
    assert!(all == part && piece > 0.0 && piece < all / 3.0, "{all}, {part} and {piece}");
    assert_eq!(outline(Which::Part(Id::from_index(7))), 0.0);
}

#[test]
fn a_ghost_shows_only_where_the_results_differ() {
    let Some(mut picture) = picture() else { return };
    let scene = scene(yard::folder().path("yard"));
    let [intact, mut cut, mut shot] = [(); 3].map(|()| Simulation::new(&scene));
    cut.damage(Damage::Remove(Region::Box { min: Vec3::new(1.0, 2.0, -1.0), max: Vec3::splat(3.0) })).step(2);
    shot.damage(Shot::new(Vec3::new(0.2, 1.4, -2.0), Vec3::new(0.2, 1.4, 0.0))).step(15);
    let mut ghost_change = |now: &Simulation, then: &Simulation| {
        let ghost = Some(then.runner.destruction());
        change(&draw(&mut picture, &now.request()), &draw(&mut picture, &now.request().with_ghost(ghost)))
    };
    assert_eq!([ghost_change(&intact, &intact), ghost_change(&cut, &cut)], [0.0; 2]);
    assert!(ghost_change(&cut, &intact) > 0.01, "what has been lost since");
    assert!(ghost_change(&intact, &shot) > 0.002, "what was loose");
}

#[test]
fn props_are_drawn_at_their_size() {
    let Some(mut picture) = picture() else { return };
    let scene = Scene::default();
    let simulation = Simulation::new(&scene);
    let empty = draw(&mut picture, &simulation.request());
    let capsule = |height| PropShape::Capsule { radius: 0.3, height };
    let [short, tall, block] = [capsule(0.6), capsule(2.0), PropShape::Box { size: Vec3::splat(2.0) }].map(|shape| {
        let props = vec![Prop { pose: Pose::from_translation(Vec3::Y), shape }];
        change(&empty, &draw(&mut picture, &simulation.request().with_props(props)))
    });
    assert!(short > 0.0 && tall > 2.5 * short && block > 2.5 * tall, "{short}, {tall} and {block}");
}

#[test]
fn a_selected_ruin_that_is_rewound_to_fewer_fragments_is_a_still_scene() {
    let (Some(mut picture), scene) = (picture(), scene("five-walls")) else { return };
    let [mut later, mut earlier] = [(); 2].map(|()| Simulation::new(&scene));
    let wall = later.runner.destruction().buildings().next().unwrap();
    let (building, at) = (wall.id(), wall.bounds().center());
    let shot = |aside: f32| Shot::new(at + Vec3::new(aside, 0.0, 2.0), at + Vec3::X * aside);
    earlier.damage(shot(-1.0)).step(10);
    later.damage(shot(-1.0)).step(10).damage(shot(1.0)).step(10);
    let [few, many] = [&earlier, &later].map(|run| run.runner.destruction().building(building).unwrap());
    assert!(few.archetype().chunks().len() < few.piece_count() && few.piece_count() < many.piece_count());
    draw(&mut picture, &later.request());

    let request = earlier.request().with_selected(vec![Outlined { building, pieces: Which::All }]);
    let mut scenes = Vec::new();
    for _ in 0..2 {
        let note = |fingerprints: Fingerprints| {
            scenes.push(fingerprints.scene);
            None
        };
        picture.draw_if(&request, SIZE, note).unwrap();
    }
    assert_eq!(scenes[0], scenes[1]);
}
