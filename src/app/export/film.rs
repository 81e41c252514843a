//! Frames into an animated GIF.

use std::time::Duration;

use image::{Rgb, RgbImage};
use itertools::Itertools;

pub(super) const FRAME: Duration = Duration::from_millis(100);

/// Each frame holds only the pixels that have changed.
pub(super) struct Film {
    encoder: gif::Encoder<Vec<u8>>,
    shown: RgbImage,
    /// The latest, which grows longer for as long as nothing changes.
    frame: gif::Frame<'static>,
}

const IN_MEMORY: &str = "it is written to memory";

impl Film {
    /// In hundredths of a second.
    const TICK: u16 = FRAME.as_millis() as u16 / 10;

    pub fn starting_with(first: RgbImage) -> Self {
        let (width, height) = (first.width() as u16, first.height() as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).expect(IN_MEMORY);
        encoder.set_repeat(gif::Repeat::Infinite).expect(IN_MEMORY);
        let frame =
            gif::Frame { delay: 10 * Self::TICK, ..gif::Frame::from_rgb_speed(width, height, &first, 2) };
        Self { encoder, shown: first, frame }
    }

    pub fn add(&mut self, next: RgbImage) {
        let changed =
            next.enumerate_pixels().filter(|&(x, y, pixel)| self.shown[(x, y)] != *pixel).collect_vec();
        let (Some((left, right)), Some((top, bottom))) = (
            changed.iter().map(|at| at.0).minmax().into_option(),
            changed.iter().map(|at| at.1).minmax().into_option(),
        ) else {
            return self.frame.delay = self.frame.delay.saturating_add(Self::TICK);
        };
        // The palette is chosen from the changed pixels alone, and leaves one place for the rest.
        const UNCHANGED: u8 = u8::MAX;
        let colours = changed
            .iter()
            .flat_map(|&(.., &Rgb([red, green, blue]))| [red, green, blue, u8::MAX])
            .collect_vec();
        let palette = color_quant::NeuQuant::new(
            (changed.len() as i32 / 20_000).clamp(1, 10),
            UNCHANGED.into(),
            &colours,
        );
        let (width, height) = (right - left + 1, bottom - top + 1);
        let mut indices = vec![UNCHANGED; (width * height) as usize];
        for (&(x, y, _), colour) in changed.iter().zip(colours.chunks(4)) {
            indices[((y - top) * width + x - left) as usize] = palette.index_of(colour) as u8;
        }
        let palette = [palette.color_map_rgb(), vec![0; 3]].concat();
        let frame =
            gif::Frame::from_palette_pixels(width as u16, height as u16, indices, palette, Some(UNCHANGED));
        let frame = gif::Frame { left: left as u16, top: top as u16, delay: Self::TICK, ..frame };
        self.encoder.write_frame(&std::mem::replace(&mut self.frame, frame)).expect(IN_MEMORY);
        self.shown = next;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.frame.delay = self.frame.delay.saturating_add(20 * Self::TICK);
        self.encoder.write_frame(&self.frame).expect(IN_MEMORY);
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}
