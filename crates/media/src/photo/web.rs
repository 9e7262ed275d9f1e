//! PNG, WebP and GIF through the image crate.

use std::io::Cursor;
use std::time::Duration;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Decoded, Header, Profile, on_white, within_limits};
use crate::{Refusal, Size, limits};

fn open(bytes: &[u8]) -> Result<impl ImageDecoder, Refusal> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Refusal::damaged)?;
    reader.into_decoder().map_err(|error| match error {
        image::ImageError::Limits(_) => Refusal::TooManyPixels,
        other => Refusal::damaged(other),
    })
}

pub(super) fn header(bytes: &[u8]) -> Result<Header, Refusal> {
    let mut decoder = open(bytes)?;
    let size = Size::new(decoder.dimensions().0, decoder.dimensions().1);
    within_limits(size)?;
    let exif = decoder.exif_metadata().ok().flatten();
    let exif = exif.map(|block| block.strip_prefix(b"Exif\0\0").unwrap_or(&block).to_vec());
    let orientation =
        exif.as_deref().and_then(Orientation::from_exif_chunk).unwrap_or(Orientation::NoTransforms);
    Ok(Header { size, orientation, exif, seconds: animation_seconds(bytes, size) })
}

/// `None` for a still, and for an animation that is more work to count than the largest photo.
fn animation_seconds(bytes: &[u8], size: Size) -> Option<f64> {
    let frames = match image::guess_format(bytes).ok()? {
        ImageFormat::Gif => GifDecoder::new(Cursor::new(bytes)).ok()?.into_frames(),
        ImageFormat::WebP => {
            WebPDecoder::new(Cursor::new(bytes)).ok().filter(WebPDecoder::has_animation)?.into_frames()
        }
        _ => return None,
    };
    let most = (limits::PHOTO_PIXELS / size.pixels()) as usize;
    let delays: Vec<Duration> =
        frames.take(most).map_while(|frame| Some(frame.ok()?.delay().into())).collect();
    (2..most).contains(&delays.len()).then(|| delays.iter().sum::<Duration>().as_secs_f64())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Decoded, Refusal> {
    let mut decoder = open(bytes)?;
    let profile = Profile::from_icc(decoder.icc_profile().ok().flatten());
    Ok(Decoded { pixels: on_white(DynamicImage::from_decoder(decoder).map_err(Refusal::damaged)?), profile })
}
