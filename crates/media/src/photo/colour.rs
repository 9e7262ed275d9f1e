//! From a photo's own colour space to sRGB.

use image::RgbImage;
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};
use rayon::prelude::*;

use crate::tone::Colour;

pub(super) enum Profile {
    Icc(Vec<u8>),
    /// Named by code, as video does it.
    Coded(Colour),
    Srgb,
}

impl Profile {
    pub fn from_icc(icc: Option<Vec<u8>>) -> Self {
        icc.map_or(Self::Srgb, Self::Icc)
    }

    /// A profile that cannot be read is ignored, as it is by every viewer.
    pub fn convert_to_srgb(&self, mut pixels: RgbImage) -> RgbImage {
        match self {
            Self::Icc(icc) => transform(icc, DataColorSpace::Rgb, Layout::Rgb, &pixels, pixels.dimensions())
                .unwrap_or(pixels),
            Self::Coded(colour) if !colour.is_ordinary() => {
                pixels.as_chunks_mut::<3>().0.par_iter_mut().for_each(|pixel| {
                    let shown = colour.to_display(pixel.map(|channel| f32::from(channel) / 255.0));
                    *pixel = shown.map(|channel| (channel * 255.0).round() as u8);
                });
                pixels
            }
            Self::Coded(_) | Self::Srgb => pixels,
        }
    }
}

/// `inks` are inverted, 255 meaning none, as in every CMYK JPEG since Photoshop's.
pub(super) fn from_cmyk(inks: &[u8], (width, height): (u32, u32), icc: Option<&[u8]>) -> RgbImage {
    let by_profile = icc.and_then(|icc| {
        let inks: Vec<u8> = inks.iter().map(|ink| 255 - ink).collect();
        transform(icc, DataColorSpace::Cmyk, Layout::Rgba, &inks, (width, height))
    });
    by_profile.unwrap_or_else(|| {
        let mut pixels = RgbImage::new(width, height);
        for (pixel, [cyan, magenta, yellow, black]) in pixels.pixels_mut().zip(inks.as_chunks().0) {
            pixel.0 = [cyan, magenta, yellow].map(|&ink| (u16::from(ink) * u16::from(*black) / 255) as u8);
        }
        pixels
    })
}

fn transform(
    icc: &[u8],
    space: DataColorSpace,
    layout: Layout,
    pixels: &[u8],
    size: (u32, u32),
) -> Option<RgbImage> {
    let profile = ColorProfile::new_from_slice(icc).ok().filter(|profile| profile.color_space == space)?;
    let transform = profile.create_transform_8bit(
        layout,
        &ColorProfile::new_srgb(),
        Layout::Rgb,
        TransformOptions::default(),
    );
    let mut converted = RgbImage::new(size.0, size.1);
    transform.ok()?.transform(pixels, &mut converted).ok()?;
    Some(converted)
}
