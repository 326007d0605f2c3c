//! Makes a small GIF: one palette for all frames, and in each frame only the pixels that have changed.

use color_quant::NeuQuant;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use topple_render::glam::UVec2;

/// The most pixels in all frames. They wait in a temporary file, at three bytes each, until the palette is known.
const MAX_PIXELS: u64 = 1_000_000_000;
/// Browsers play a faster GIF slowly.
const MAX_FPS: f32 = 50.0;
/// The palette's last entry, which leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// A pixel whose channels have all drifted by no more than this is left alone.
const TOLERANCE: u8 = 4;
/// About how many pixels the palette is learnt from.
const SAMPLES: usize = 400_000;
/// How long the last frame stays before the loop begins again, in hundredths of a second.
const LAST_FRAME_HOLD: u16 = 100;

pub struct GifEncoder {
    size: UVec2,
    frames: usize,
    fps: f32,
    spool: File,
    last: Vec<u8>,
    samples: Vec<u8>,
}

fn differs(a: &[u8; 3], b: &[u8; 3]) -> bool {
    a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > TOLERANCE)
}

impl GifEncoder {
    pub fn new(size: UVec2, frames: usize, fps: f32) -> io::Result<Self> {
        let pixels = u64::from(size.element_product()) * frames as u64;
        if pixels > MAX_PIXELS {
            let cause = format!(
                "its {frames} frames have {pixels} pixels, and a GIF's limit is {MAX_PIXELS}; lower --size or --fps"
            );
            return Err(io::Error::other(cause));
        }
        if fps > MAX_FPS {
            return Err(io::Error::other(format!("a GIF plays at most {MAX_FPS} frames a second; lower --fps")));
        }
        Ok(Self { size, frames, fps, spool: tempfile::tempfile()?, last: Vec::new(), samples: Vec::new() })
    }

    /// Adds a frame. The first has the backdrop and gives half the palette's samples. What moves gives the rest.
    pub fn add(&mut self, rgb: Vec<u8>) -> io::Result<()> {
        let (pixels, last) = (rgb.as_chunks::<3>().0, self.last.as_chunks::<3>().0);
        let is_new = |&(index, pixel): &(usize, &[u8; 3])| last.get(index).is_none_or(|last| differs(last, pixel));
        let new: Vec<_> =
            pixels.iter().enumerate().filter(is_new).map(|(_, &[red, green, blue])| [red, green, blue, 255]).collect();
        let wanted = SAMPLES / 2 / if last.is_empty() { 1 } else { self.frames };
        self.samples.extend(
            (0..wanted)
                .filter_map(|sample| new.get((sample as u64 * new.len() as u64 / wanted as u64) as usize))
                .flatten(),
        );
        self.spool.write_all(&rgb)?;
        self.last = rgb;
        Ok(())
    }

    pub fn encode(mut self) -> io::Result<Vec<u8>> {
        let palette = NeuQuant::new(1, UNCHANGED.into(), &self.samples);
        let [width, height] = self.size.as_u16vec2().to_array();
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &palette.color_map_rgb()).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;

        // Each pixel's true colour when it was last written, and the entry that it was given.
        let mut shown = vec![([0; 3], UNCHANGED); self.size.element_product() as usize];
        let hundredths = |frame: usize| (frame as f32 * 100.0 / self.fps).round() as u32;
        self.spool.rewind()?;
        for frame in 0..self.frames {
            self.spool.read_exact(&mut self.last)?;
            let entry = |(&pixel, (was, entry)): (&[u8; 3], &mut ([u8; 3], u8))| {
                if *entry != UNCHANGED && !differs(was, &pixel) {
                    return UNCHANGED;
                }
                *was = pixel;
                let nearest = palette.index_of(&[pixel[0], pixel[1], pixel[2], 255]) as u8;
                let has_changed = *entry != nearest;
                *entry = nearest;
                if has_changed { nearest } else { UNCHANGED }
            };
            let buffer = self.last.as_chunks::<3>().0.iter().zip(&mut shown).map(entry).collect();
            let hold = if frame + 1 == self.frames { LAST_FRAME_HOLD } else { 0 };
            let delay = (hundredths(frame + 1) - hundredths(frame)) as u16 + hold;
            let frame = gif::Frame {
                width,
                height,
                delay,
                buffer,
                transparent: Some(UNCHANGED),
                dispose: gif::DisposalMethod::Keep,
                ..Default::default()
            };
            encoder.write_frame(&frame).map_err(io::Error::other)?;
        }
        encoder.into_inner().map_err(io::Error::other)
    }
}
