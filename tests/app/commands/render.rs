use crate::support::cli::{Folder, assert_mentions};
use crate::support::needs::has_adapter;
use crate::support::yard;
use image::RgbImage;
use topple::overlays::Overlay;

fn render(folder: &Folder, flags: &str) -> RgbImage {
    folder.json(&format!("render yard --size 480x270 -o frames/frame.png {flags}"));
    image::open(folder.path("frames/frame.png")).expect("a PNG").into_rgb8()
}

fn differing_pixels(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count()
}

#[test]
fn a_frame_changes_when_the_shot_lands_and_not_before() {
    if !has_adapter() {
        return;
    }
    let folder = yard::folder();
    let start = render(&folder, "");
    assert_eq!(start.dimensions(), (480, 270));
    assert_eq!(differing_pixels(&start, &render(&folder, "--scenario shot --time 0.4")), 0);
    assert!(differing_pixels(&start, &render(&folder, "--scenario shot --time 1")) > 200);
}

#[test]
fn every_overlay_gives_a_frame_of_its_own() {
    if !has_adapter() {
        return;
    }
    let folder = yard::folder();
    let mut frames = vec![render(&folder, "--scenario shot")];
    for overlay in Overlay::all() {
        let value = clap::ValueEnum::to_possible_value(overlay).expect("every overlay has a name");
        let frame = render(&folder, &format!("--scenario shot --overlay {}", value.get_name()));
        assert!(frames.iter().all(|other| differing_pixels(other, &frame) > 1000), "{overlay:?}");
        frames.push(frame);
    }
}

#[test]
fn only_png_is_written() {
    assert_mentions(&yard::folder().refusal("render yard -o frame.jpg")["cause"], ".png");
}
