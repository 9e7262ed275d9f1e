//! Draws part of one frame into part of another, to a fraction of a pixel.
//!
//! fast_image_resize scales one-byte pixels six times faster down a picture than across it. So both
//! directions are done downward, with the picture turned on its side for the second.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use wide::u8x16;

use crate::frame::{Frame, SUBSAMPLING};
use crate::geometry::Rect;
use crate::{Error, Region, Result, Size};

pub(super) struct Scaler {
    resizer: Resizer,
    filter: FilterType,
    upright: Vec<u8>,
    sideways: Vec<u8>,
}

/// A stretch of a row or column, in pixels.
#[derive(Clone, Copy)]
struct Extent {
    start: f64,
    length: f64,
}

impl Extent {
    /// Snapped to a binary fraction, so that sums are exact and a whole pixel is recognised as one.
    fn of(start: f64, length: f64, whole: u32) -> Self {
        let snap = |fraction: f64| (fraction * f64::from(whole) * 1024.0).round() / 1024.0;
        Self { start: snap(start), length: snap(start + length) - snap(start) }
    }
}

impl Scaler {
    pub fn sharp() -> Self {
        Self::with(FilterType::CatmullRom)
    }

    pub fn soft() -> Self {
        Self::with(FilterType::Bilinear)
    }

    fn with(filter: FilterType) -> Self {
        Self { resizer: Resizer::new(), filter, upright: Vec::new(), sideways: Vec::new() }
    }

    pub fn fill(&mut self, source: &Frame, window: Region, target: &mut Frame) -> Result<()> {
        self.draw(source, window, target, target.rect())
    }

    pub fn draw(&mut self, source: &Frame, window: Region, target: &mut Frame, place: Rect) -> Result<()> {
        let (window, target_width) = (window.kept_inside(Region::WHOLE), target.size.width);
        for ((from, to), step) in source.planes().into_iter().zip(target.planes_mut()).zip(SUBSAMPLING) {
            let in_plane = |size: Size| Size::new(size.width / step, size.height / step);
            let stride = (target_width / step) as usize;
            let corner = &mut to[(place.y / step) as usize * stride + (place.x / step) as usize..];
            self.draw_plane(from, in_plane(source.size), window, corner, stride, in_plane(place.size))?;
        }
        Ok(())
    }

    fn draw_plane(
        &mut self,
        from: &[u8],
        size: Size,
        window: Region,
        to: &mut [u8],
        stride: usize,
        out: Size,
    ) -> Result<()> {
        let (across, down) = (
            Extent::of(window.x, window.width, size.width),
            Extent::of(window.y, window.height, size.height),
        );
        let Self { resizer, filter, upright, sideways } = self;
        let mut scale_down = |from: &[u8], size: Size, left: f64, rows: Extent, to: &mut [u8], out: Size| {
            let from =
                TypedImageRef::<U8>::from_buffer(size.width, size.height, from).map_err(Error::compose)?;
            let mut to = TypedImage::<U8>::from_buffer(out.width, out.height, to).map_err(Error::compose)?;
            let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(*filter));
            let options = options.crop(left, rows.start, out.width.into(), rows.length);
            resizer.resize_typed(&from, &mut to, &options).map_err(Error::compose)
        };
        if across.start.fract() == 0.0
            && across.length == f64::from(out.width)
            && stride == out.width as usize
        {
            return scale_down(from, size, across.start, down, to, out);
        }

        // The filter reads a little beyond the window on each side.
        let reach = 2.0 * (across.length / f64::from(out.width)).max(1.0);
        let left = (across.start - reach).floor().max(0.0);
        let right = (across.start + across.length + reach).ceil().min(size.width.into());
        let tall = Size::new((right - left) as u32, out.height);
        let room = tall.pixels().max(out.pixels()) as usize;
        for buffer in [&mut *upright, &mut *sideways] {
            buffer.resize(room.max(buffer.len()), 0);
        }
        scale_down(from, size, left, down, upright, tall)?;
        transpose(upright, tall, sideways, tall.height as usize);
        let columns = Extent { start: across.start - left, ..across };
        scale_down(sideways, tall.turned(), 0.0, columns, upright, out.turned())?;
        transpose(upright, out.turned(), to, stride);
        Ok(())
    }
}

/// In blocks of 16×16. fast_transpose, which does this, does all one-byte work twice on x86.
fn transpose(from: &[u8], size: Size, to: &mut [u8], stride: usize) {
    const BLOCK: usize = 16;
    let (width, height) = (size.width as usize, size.height as usize);
    if width < BLOCK || height < BLOCK {
        return (0..width * height).for_each(|at| to[at % width * stride + at / width] = from[at]);
    }
    // The last block of a row or column overlaps the one before.
    let starts = |length: usize| (0..length).step_by(BLOCK).map(move |start| start.min(length - BLOCK));
    for left in starts(width) {
        for top in starts(height) {
            let row = |y: usize| from[(top + y) * width + left..].first_chunk().copied().unwrap_or_default();
            let mut rows: [u8x16; BLOCK] = std::array::from_fn(|y| u8x16::from_array(row(y)));
            // Four perfect shuffles of sixteen rows are a transposition.
            for _ in 0..4 {
                rows = std::array::from_fn(|at| match (rows[at / 2], rows[at / 2 + BLOCK / 2]) {
                    (upper, lower) if at % 2 == 0 => upper.interleave_low(lower),
                    (upper, lower) => upper.interleave_high(lower),
                });
            }
            for (x, column) in rows.iter().enumerate() {
                to[(left + x) * stride + top..][..BLOCK].copy_from_slice(&column.to_array());
            }
        }
    }
}
