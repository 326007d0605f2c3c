//! Sections and outlines.

use crate::scenes::*;
use topple_render::glam::{Vec3, vec3};
use topple_render::*;

#[test]
fn a_section_hides_caps_and_unshades_only_what_asks_for_it() {
    let Some(renderer) = &mut renderer() else { return };
    let model = renderer.upload(&cubes(&[Surface::plain(RED)])).unwrap();
    let cut = whole(&model, Piece::default()).with_sectioned(true);
    let mut shoot = |eye, section| {
        let instances = &[cut, whole(&model, at(Vec3::X * -3.0))];
        Shot::of(
            renderer,
            Frame::default()
                .with_camera(Camera::looking(eye, Vec3::ZERO))
                .with_ground_height(Some(-1.0))
                .with_instances(instances)
                .with_section(section),
        )
    };
    let band = shoot(FRONT, Some(Slab::between_heights(-0.3, 0.3)));
    assert!(
        band.shows(RED, Vec3::Z) && !band.shows(RED, vec3(0.0, 0.7, 1.0)) && !band.shows(RED, vec3(0.0, -0.7, 1.0))
    );
    assert!(band.shows(RED, vec3(-3.0, 0.7, 1.0)), "the other is whole");

    let above = vec3(0.0, 12.0, 0.1);
    let (all, stump) = (shoot(above, None), shoot(above, Some(Slab::behind(Vec3::Y * -0.8, Vec3::Y))));
    assert!(stump.shows(RED, Vec3::Y * -0.8) && stump.darkness_against(&all, Vec3::ZERO) > 0.3, "a dark cap");
    assert!(all.darkness_against(&stump, vec3(1.3, -1.0, -2.0)) > 0.25, "the shadow goes too");
}

#[test]
fn an_outline_goes_around_its_pieces_even_behind_others() {
    let Some(renderer) = &mut renderer() else { return };
    let model = renderer.upload(&cubes(&[Surface::plain(RED); 2])).unwrap();
    let wall = at(Vec3::Z * -3.0).with_scale(4.0);
    let (both, second) = ([Piece::default(); 2], [Piece::default().with_visible(false), Piece::default()]);
    let mut shoot = |hovered: &[Instance<'_>], selected: &[Instance<'_>]| {
        let instances = &[whole(&model, wall)];
        Shot::of(
            renderer,
            Frame::default()
                .with_camera(Camera::looking(FRONT, Vec3::ZERO))
                .with_instances(instances)
                .with_hovered(hovered)
                .with_selected(selected),
        )
    };
    let (hovered, selected) = (shoot(&[each(&model, &second)], &[]), shoot(&[], &[each(&model, &both)]));
    assert!(hovered.color(vec3(2.0, 1.0, 1.0)).min_element() > 200.0, "white along the top");
    assert!(hovered.shows(RED, vec3(0.0, 1.0, 1.0)) && hovered.shows(RED, Vec3::X * 2.0));
    let edge = selected.color(vec3(0.0, 1.0, 1.0));
    assert!(edge.z > 200.0 && edge.x < 100.0, "blue, not {edge}");
    assert!(selected.shows(RED, vec3(1.0, 0.0, 1.0)), "no line between neighbours");
}

#[test]
fn marks_come_and_go_without_the_scene_being_drawn_again() {
    let Some(renderer) = &mut renderer() else { return };
    let model = renderer.upload(&cubes(&[Surface::plain(RED)])).unwrap();
    let instances = [whole(&model, Piece::default())];
    let plain = Frame::default().with_camera(Camera::looking(FRONT, Vec3::ZERO)).with_instances(&instances);
    let (from, to) = (vec3(-4.0, 0.0, -3.0), vec3(4.0, 0.0, -3.0));
    let lines = &[Line::new(from, to, GREEN).with_width_px(4.0)];
    for quality in [Quality::Low, Quality::High] {
        renderer.quality = quality;
        let before = Shot::of(renderer, plain);
        let marked = Shot::of(renderer, plain.with_lines(lines));
        assert_eq!(renderer.cost().draw_calls, 1);
        assert!(marked.shows(GREEN, from.lerp(to, 0.1)) && marked.shows(RED, Vec3::ZERO), "{quality:?}");
        assert!(Shot::of(renderer, plain).image == before.image);
    }
}
