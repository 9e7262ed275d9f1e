//! Brings HDR and wide-gamut pictures into BT.709, so that they sit naturally beside ordinary ones.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::frame::Frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Transfer {
    Standard,
    Hlg,
    Pq,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Primaries {
    Bt709,
    DisplayP3,
    Bt2020,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Colour {
    pub transfer: Transfer,
    pub primaries: Primaries,
}

type Rgb = [f32; 3];

const BT709_LUMA: Rgb = [0.2126, 0.7152, 0.0722];
const BT2020_LUMA: Rgb = [0.2627, 0.6780, 0.0593];
/// BT.2408: how bright a sheet of paper is in HDR, in nits.
const PAPER_WHITE: f32 = 203.0;
const PEAK_WHITE: f32 = 1000.0;
/// Up to this fraction of paper white, light is shown unchanged. The rest shares what is left.
const KNEE: f32 = 0.5;
const DISPLAY_GAMMA: f32 = 2.4;

impl Colour {
    pub fn is_ordinary(self) -> bool {
        self.transfer == Transfer::Standard && self.primaries == Primaries::Bt709
    }

    /// From this colour space's signal to BT.709's, both from 0 to 1.
    pub fn to_display(self, signal: Rgb) -> Rgb {
        let signal = signal.map(|channel| channel.clamp(0.0, 1.0));
        let light = match self.transfer {
            Transfer::Standard => signal.map(|channel| channel.powf(DISPLAY_GAMMA)),
            Transfer::Hlg => hlg_light(signal),
            Transfer::Pq => signal.map(pq_light),
        };
        let mut light = self.primaries.matrix_to_bt709().map(|row| dot(row, light).max(0.0));
        if self.transfer != Transfer::Standard {
            // Scaling all three alike keeps the hue.
            let brightest = light.into_iter().fold(f32::MIN_POSITIVE, f32::max);
            light = light.map(|channel| channel * roll_off(brightest) / brightest);
        }
        light.map(|channel| channel.min(1.0).powf(1.0 / DISPLAY_GAMMA))
    }

    pub fn table(self) -> &'static Table {
        static TABLES: [[OnceLock<Table>; 3]; 3] = [const { [const { OnceLock::new() }; 3] }; 3];
        TABLES[self.transfer as usize][self.primaries as usize].get_or_init(|| Table::new(self))
    }

    /// From 10-bit BT.2020 codes to 8-bit BT.709 codes, both in video range.
    fn convert(self, y: f32, u: f32, v: f32) -> [f32; 3] {
        let (y, u, v) = ((y - 64.0) / 876.0, (u - 512.0) / 896.0, (v - 512.0) / 896.0);
        let (red, blue) = (y + 2.0 * (1.0 - BT2020_LUMA[0]) * v, y + 2.0 * (1.0 - BT2020_LUMA[2]) * u);
        let green = (y - BT2020_LUMA[0] * red - BT2020_LUMA[2] * blue) / BT2020_LUMA[1];
        let shown = self.to_display([red, green, blue]);
        let luma = dot(BT709_LUMA, shown);
        let chroma = |channel: usize| 128.0 + 112.0 * (shown[channel] - luma) / (1.0 - BT709_LUMA[channel]);
        [16.0 + 219.0 * luma, chroma(2), chroma(0)]
    }
}

impl Primaries {
    fn matrix_to_bt709(self) -> [Rgb; 3] {
        match self {
            Self::Bt709 => [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            Self::DisplayP3 => [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0982]],
            Self::Bt2020 => {
                [[1.6605, -0.5876, -0.0729], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1188]]
            }
        }
    }
}

fn dot(a: Rgb, b: Rgb) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// BT.2100, in multiples of paper white.
fn hlg_light(signal: Rgb) -> Rgb {
    let scene = signal.map(|channel| match channel {
        ..=0.5 => channel * channel / 3.0,
        _ => (((channel - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0,
    });
    let gain = dot(BT2020_LUMA, scene).powf(0.2) * PEAK_WHITE / PAPER_WHITE;
    scene.map(|channel| channel * gain)
}

/// SMPTE ST 2084, in multiples of paper white.
fn pq_light(signal: f32) -> f32 {
    let power = signal.powf(1.0 / 78.843_75);
    let fraction = ((power - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * power)).powf(1.0 / 0.159_301_76);
    fraction * 10_000.0 / PAPER_WHITE
}

/// Reinhard's curve above the knee, reaching full white at the peak.
fn roll_off(light: f32) -> f32 {
    if light <= KNEE {
        return light;
    }
    let above_knee = |light: f32| (light - KNEE) / (1.0 - KNEE);
    let (x, peak) = (above_knee(light), above_knee(PEAK_WHITE / PAPER_WHITE));
    (KNEE + (1.0 - KNEE) * x * (1.0 + x / (peak * peak)) / (1.0 + x)).min(1.0)
}

const LUMA_STEPS: usize = 128;
const CHROMA_STEPS: usize = 33;
/// Table entries keep this many bits below the 8-bit code.
const FRACTION: u32 = 2;

/// [`Colour::to_display`] for whole frames. Luma goes through the curve for grey, pixel by pixel.
/// Each 2×2 block then looks up its chroma, and how far its colour moves luma off that curve.
pub(crate) struct Table {
    grey: Box<[i16; 1024]>,
    /// Three values 21 bits apart, so that one multiplication weighs them all.
    blocks: Box<[[[u64; CHROMA_STEPS]; CHROMA_STEPS]]>,
}

impl Table {
    fn new(colour: Colour) -> Self {
        let fixed = |code: f32| (code * (1 << FRACTION) as f32).round();
        let grey = |y: f32| colour.convert(y, 512.0, 512.0)[0];
        let plane = |step: usize| {
            let y = (step as f32 + 0.5) * (1024 / LUMA_STEPS) as f32;
            let grey = grey(y);
            std::array::from_fn(|u| {
                std::array::from_fn(|v| {
                    let [luma, u, v] = colour.convert(y, u as f32 * 32.0, v as f32 * 32.0);
                    fixed(luma - grey + 256.0) as u64 | (fixed(u) as u64) << 21 | (fixed(v) as u64) << 42
                })
            })
        };
        Self {
            grey: Box::new(std::array::from_fn(|y| fixed(grey(y as f32)) as i16)),
            blocks: (0..LUMA_STEPS).map(plane).collect(),
        }
    }

    /// `deep` is a 10-bit 4:2:0 frame of the same size as `out`.
    pub fn apply(&self, deep: &[u16], out: &mut Frame) {
        let width = out.size.width as usize;
        let [out_y, out_u, out_v] = out.planes_mut();
        let (deep_y, deep_chroma) = deep.split_at(out_y.len());
        let (deep_u, deep_v) = deep_chroma.split_at(out_u.len());
        let luma = deep_y.chunks_exact(width * 2).zip(out_y.chunks_exact_mut(width * 2));
        let chroma = deep_u.chunks_exact(width / 2).zip(deep_v.chunks_exact(width / 2));
        let out_chroma = out_u.chunks_exact_mut(width / 2).zip(out_v.chunks_exact_mut(width / 2));
        for (((rows, out_rows), (u, v)), (out_u, out_v)) in luma.zip(chroma).zip(out_chroma) {
            let (upper, lower) = rows.split_at(width);
            let (out_upper, out_lower) = out_rows.split_at_mut(width);
            let pairs = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
            let out_pairs = out_upper.as_chunks_mut::<2>().0.iter_mut().zip(out_lower.as_chunks_mut::<2>().0);
            let blocks = pairs.zip(out_pairs).zip(u.iter().zip(v)).zip(out_u.iter_mut().zip(out_v));
            for ((((upper, lower), (out_upper, out_lower)), (&u, &v)), (out_u, out_v)) in blocks {
                let sum = upper[0].wrapping_add(upper[1]).wrapping_add(lower[0]).wrapping_add(lower[1]);
                let (shift, chroma) = self.block(sum / 4, u, v);
                [*out_u, *out_v] = chroma;
                let luma =
                    |y: u16| ((self.grey[usize::from(y & 1023)] + shift) >> FRACTION).clamp(16, 235) as u8;
                (*out_upper, *out_lower) = (upper.map(luma), lower.map(luma));
            }
        }
    }

    #[inline]
    fn block(&self, y: u16, u: u16, v: u16) -> (i16, [u8; 2]) {
        let plane = &self.blocks[usize::from(y & 1023) * LUMA_STEPS / 1024];
        let [(u, along_u), (v, along_v)] =
            [u, v].map(|code| (usize::from(code >> 5 & 31), u64::from(code & 31)));
        let row = |row: &[u64; CHROMA_STEPS]| row[v] * (32 - along_v) + row[v + 1] * along_v;
        let packed = row(&plane[u]) * (32 - along_u) + row(&plane[u + 1]) * along_u;
        let half = 1 << (FRACTION - 1);
        let field = |index: u32| (packed >> (21 * index + 10) & 0x7ff) as i16 + half;
        (field(0) - (256 << FRACTION), [(field(1) >> FRACTION) as u8, (field(2) >> FRACTION) as u8])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    fn shown(transfer: Transfer, [y, u, v]: [u16; 3]) -> [u8; 3] {
        let mut frame = Frame::new(Size::new(2, 2));
        Colour { transfer, primaries: Primaries::Bt2020 }.table().apply(&[y, y, y, y, u, v], &mut frame);
        frame.planes_mut().map(|plane| plane[0])
    }

    #[test]
    fn paper_white_is_nearly_white_and_black_stays_black() {
        // BT.2408 puts paper white at 75% of HLG's signal and 58% of PQ's.
        for (transfer, paper) in [(Transfer::Hlg, 721), (Transfer::Pq, 573)] {
            assert_eq!(shown(transfer, [paper, 512, 512]), [211, 128, 128]);
            assert_eq!(shown(transfer, [64, 512, 512]), [16, 128, 128]);
            assert_eq!(shown(transfer, [940, 512, 512]), [235, 128, 128]);
        }
    }

    #[test]
    fn the_table_follows_the_formula_for_natural_colours() {
        let colour = Colour { transfer: Transfer::Hlg, primaries: Primaries::Bt2020 };
        for codes in [[500, 470, 550], [350, 480, 490], [650, 560, 480], [250, 500, 530]] {
            let exact = colour.convert(codes[0].into(), codes[1].into(), codes[2].into());
            for (table, exact) in shown(Transfer::Hlg, codes).into_iter().zip(exact) {
                assert!((f32::from(table) - exact).abs() < 2.0, "{codes:?}: {table} for {exact}");
            }
        }
    }
}
