//! Brings a mix to −14 LUFS with its true peak under −1 dBTP, and encodes it.

use std::path::{Path, PathBuf};

use super::limit_slopes;
use super::pcm::{self, Block, Meter, PAIRS};
use crate::ffmpeg::Tool;
use crate::{Cancel, Result};

const TARGET_LUFS: f64 = -14.0;
/// AAC overshoots, so the limiter holds peaks well under the −1 dBTP that is promised.
const CEILING_DECIBELS: f64 = -2.6;
/// With a little to spare, since meters differ.
const HIGHEST_PEAK: f64 = -1.2;
const MOST_ENCODES: usize = 4;
/// A mix quieter than this much below the target is noise, and is not raised all the way.
const MOST_GAIN: f64 = 36.0;
/// The limiter decides once in this many sample pairs.
const SLICE: usize = 160;
const SLICES: usize = PAIRS / SLICE;
/// The most that its gain may fall and rise in a slice.
const SLOPES: (f32, f32) = (0.25, 0.015);

pub(super) struct Master {
    file: PathBuf,
    writer: pcm::Writer,
    meter: Meter,
    /// The true peak of each slice.
    peaks: Vec<f32>,
}

impl Master {
    pub fn new(file: PathBuf) -> Result<Self> {
        Ok(Self { writer: pcm::Writer::create(&file)?, file, meter: Meter::with_peaks()?, peaks: Vec::new() })
    }

    pub fn add(&mut self, block: &Block) -> Result<()> {
        for slice in block.chunks(SLICE) {
            self.meter.add(slice)?;
            self.peaks.push(self.meter.last_peak());
        }
        Ok(self.writer.write(block)?)
    }

    pub fn encode(self, output: &Path, cancel: &Cancel) -> Result<()> {
        self.writer.finish()?;
        let mut mix = Mix { file: &self.file, peaks: &self.peaks, ceiling: CEILING_DECIBELS };
        // How far AAC overshoots depends on the sound and on the encoder's release, so the result is measured.
        for _ in 0..MOST_ENCODES {
            mix.encode(mix.gain_for_target(self.meter.lufs())?, output, cancel)?;
            let excess = true_peak(output, cancel)? - HIGHEST_PEAK;
            if excess <= 0.0 {
                break;
            }
            mix.ceiling -= excess + 0.3;
        }
        Ok(())
    }
}

fn true_peak(encoded: &Path, cancel: &Cancel) -> Result<f64> {
    let mut decoder = Tool::ffmpeg().input(encoded).options(pcm::RAW).options("-").start(cancel)?;
    let mut meter = Meter::with_peaks()?;
    pcm::blocks(&mut decoder).try_for_each(|block| meter.add(&block?))?;
    decoder.finish().map(|_| meter.peak_decibels())
}

struct Mix<'a> {
    file: &'a Path,
    peaks: &'a [f32],
    /// In decibels.
    ceiling: f64,
}

impl Mix<'_> {
    fn encode(&self, gain: f64, output: &Path, cancel: &Cancel) -> Result<()> {
        let mut encoder = Tool::ffmpeg()
            .options(&format!("{} -i - -c:a aac -aac_coder fast -aac_pns 0 -b:a 192k -f mp4", pcm::RAW))
            .file(output)
            .start(cancel)?;
        for block in self.limited(gain)? {
            if !encoder.feed(bytemuck::cast_slice(&block?)) {
                break;
            }
        }
        encoder.finish().map(drop)
    }

    /// Limiting takes some loudness away, so the gain is found by trying.
    fn gain_for_target(&self, lufs: Option<f64>) -> Result<f64> {
        let mut gain = lufs.map_or(0.0, |lufs| TARGET_LUFS - lufs).min(MOST_GAIN);
        for attempt in 0..8 {
            let mut meter = Meter::new()?;
            self.limited(gain)?.try_for_each(|block| meter.add(&block?))?;
            let short = meter.lufs().map_or(0.0, |lufs| TARGET_LUFS - lufs);
            // The harder the limiter works, the less each added decibel gives.
            gain = (gain + short * (1.0 + 0.5 * f64::from(attempt))).min(MOST_GAIN);
            if short.abs() < 0.4 {
                break;
            }
        }
        Ok(gain)
    }

    fn limited(&self, decibels: f64) -> Result<impl Iterator<Item = Result<Block>> + use<>> {
        let (gain, ceiling) = (pcm::gain(decibels), pcm::gain(self.ceiling));
        // Each edge between slices answers for both, and for the next, where the meter's delay can put a peak.
        let allowed = |edge: usize| {
            let near = &self.peaks[edge.saturating_sub(1)..(edge + 2).min(self.peaks.len())];
            (ceiling / (near.iter().copied().fold(1e-9, f32::max) * gain)).min(1.0)
        };
        let mut edges: Vec<f32> = (0..=self.peaks.len()).map(allowed).collect();
        limit_slopes(&mut edges, SLOPES.0, SLOPES.1);
        Ok(pcm::read(self.file)?.enumerate().map(move |(frame, block)| {
            let mut block = block?;
            for (slice, edge) in block.chunks_mut(SLICE).zip(edges[frame * SLICES..].windows(2)) {
                pcm::ramp(slice, edge[0] * gain, edge[1] * gain);
            }
            Ok(block)
        }))
    }
}
