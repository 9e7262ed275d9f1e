//! Photos in any format, decoded upright and in sRGB at the size that is needed.

mod colour;
mod heif;
mod jpeg;
mod web;

use std::fs;
use std::path::Path;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::metadata::Orientation;
use image::{DynamicImage, RgbImage};
pub use jpeg::encode as encode_jpeg;
use serde::{Deserialize, Serialize};

use self::colour::Profile;
use crate::{Error, Facts, Kind, Refusal, Result, Size, capture, limits};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Format {
    Jpeg,
    /// HEIC and AVIF.
    Heif,
    /// PNG, WebP and GIF. An animation stands for its first frame.
    Web,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Photo {
    pub facts: Facts,
    format: Format,
    /// As EXIF numbers it.
    orientation: u8,
}

/// What a format tells without decoding pixels.
struct Header {
    /// As the decoder will deliver it, before `orientation` is applied.
    size: Size,
    orientation: Orientation,
    exif: Option<Vec<u8>>,
    seconds: Option<f64>,
}

struct Decoded {
    pixels: RgbImage,
    profile: Profile,
}

impl Photo {
    pub(crate) fn probe(path: &Path, format: Format) -> Result<Self> {
        let bytes = fs::read(path)?;
        let header = match format {
            Format::Jpeg => jpeg::header(&bytes),
            Format::Heif => heif::header(&bytes),
            Format::Web => web::header(&bytes),
        }?;
        within_limits(header.size)?;
        let exif = header.exif.and_then(capture::read_exif);
        let facts = Facts {
            kind: Kind::Photo,
            size: turn(header.size, header.orientation),
            seconds: header.seconds,
            has_sound: false,
            taken_at: exif.as_ref().and_then(capture::exif_time),
            live_photo_id: exif.as_ref().and_then(capture::live_photo_id),
        };
        Ok(Self { facts, format, orientation: header.orientation.to_exif() })
    }

    pub(crate) fn decode(&self, path: &Path, size: Size) -> Result<RgbImage> {
        let orientation = Orientation::from_exif(self.orientation).unwrap_or(Orientation::NoTransforms);
        let (bytes, stored_size) = (fs::read(path)?, turn(size, orientation));
        let Decoded { pixels, profile } = match self.format {
            Format::Jpeg => jpeg::decode(&bytes, stored_size),
            Format::Heif => heif::decode(&bytes),
            Format::Web => web::decode(&bytes),
        }?;
        // Shrinking comes first because the other two steps cost by the pixel.
        let mut picture = DynamicImage::from(profile.convert_to_srgb(resize(pixels, stored_size)?));
        picture.apply_orientation(orientation);
        Ok(picture.into_rgb8())
    }
}

fn within_limits(size: Size) -> Result<(), Refusal> {
    match size.pixels() {
        0 => Err(Refusal::Damaged),
        1..=limits::PHOTO_PIXELS => Ok(()),
        _ => Err(Refusal::TooManyPixels),
    }
}

fn turn(size: Size, orientation: Orientation) -> Size {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    if matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) {
        size.turned()
    } else {
        size
    }
}

fn resize(pixels: RgbImage, size: Size) -> Result<RgbImage> {
    if pixels.dimensions() == (size.width, size.height) {
        return Ok(pixels);
    }
    let source =
        ImageRef::new(pixels.width(), pixels.height(), &pixels, PixelType::U8x3).map_err(Error::compose)?;
    let mut resized = RgbImage::new(size.width, size.height);
    let mut target = Image::from_slice_u8(size.width, size.height, &mut resized, PixelType::U8x3)
        .map_err(Error::compose)?;
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom));
    Resizer::new().resize(&source, &mut target, &options).map_err(Error::compose)?;
    Ok(resized)
}

/// Shows white through whatever is transparent, as a photo viewer does.
fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.has_alpha() {
        return picture.into_rgb8();
    }
    let rgba = picture.into_rgba8();
    RgbImage::from_fn(rgba.width(), rgba.height(), |x, y| {
        let [red, green, blue, alpha] = rgba.get_pixel(x, y).0.map(u16::from);
        [red, green, blue].map(|channel| (255 - (255 - channel) * alpha / 255) as u8).into()
    })
}
