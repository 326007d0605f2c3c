use crate::support::cli::{Folder, assert_mentions};
use crate::support::needs::has_adapter;
use crate::support::yard;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbImage};
use topple::editor::overlays::Overlay;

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
fn a_gif_and_numbered_frames_show_what_single_frames_do() {
    if !has_adapter() {
        return;
    }
    let folder = yard::folder();
    let flags = "--scenario shot --overlay lifecycle --quality low";
    let animation = format!("render yard --size 480x270 {flags} --from 0.4 --time 1 --fps 10 --speed 2");
    assert_eq!(folder.json(&format!("{animation} -o frames/shot-###.png"))["frames"], 4);
    let names: Vec<String> = folder.files("frames").into_keys().collect();
    assert_eq!(names, ["shot-000.png", "shot-001.png", "shot-002.png", "shot-003.png"]);
    let numbered =
        names.iter().map(|name| image::open(folder.path(&format!("frames/{name}"))).expect("a PNG").into_rgb8());
    let numbered: Vec<RgbImage> = numbered.collect();
    assert_eq!(differing_pixels(&numbered[0], &render(&folder, &format!("{flags} --time 0.4"))), 0);

    folder.json(&format!("{animation} -o shot.gif"));
    let file = std::io::BufReader::new(std::fs::File::open(folder.path("shot.gif")).expect("a file"));
    let frames = GifDecoder::new(file).and_then(|gif| gif.into_frames().collect_frames()).expect("a GIF");
    assert_eq!((frames.len(), frames[1].delay().numer_denom_ms()), (4, (100, 1)));
    let far_off = |frame: usize, png: &RgbImage| {
        let pairs = frames[frame].buffer().pixels().zip(png.pixels());
        pairs.filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 32)).count()
    };
    let (same, other) = (far_off(3, &numbered[3]), far_off(3, &numbered[0]));
    assert!(same < 300 && other > same + 300, "{same} and {other}");
}

#[test]
fn what_cannot_be_written_is_refused_before_anything_is() {
    let folder = yard::folder();
    for (flags, cause) in [
        ("-o out/frame.jpg", ".png"),
        ("-o out/frame.png --fps 10", "for animations"),
        ("-o out/film.gif", "end at 0 s"),
        ("-o out/film.gif --time 1 --from 2", "begin at 2 s"),
        ("-o out/##.png --time 600 --speed 0.05", "limit is 20000"),
        ("-o out/film.gif --time 60 --size 4000x4000", "lower --size"),
        ("-o out/film.gif --time 1 --fps 60", "at most 50"),
    ] {
        assert_mentions(&folder.refusal(&format!("render yard {flags}"))["cause"], cause);
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn gpu_debris_changes_the_picture_and_not_the_hash() {
    if !has_adapter() {
        return;
    }
    let folder = yard::folder_of_voxels();
    let [early, late] =
        ["0.7", "6"].map(|time| render(&folder, &format!("--scenario blast --gpu-debris --time {time}")));
    assert!(
        differing_pixels(&early, &late) > 500 && differing_pixels(&late, &render(&folder, "--scenario blast")) > 500
    );
    let report = folder.json("render yard --scenario blast --gpu-debris --size 64x64 -o frames/frame.png");
    assert!(
        report["hash"] == folder.hash("yard --scenario blast") && report["gpu_debris"]["pieces"].as_u64() > Some(50)
    );
}
