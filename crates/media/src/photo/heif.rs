//! HEIC and AVIF through libheif, which joins the tiles and turns the picture upright itself.

use std::sync::LazyLock;

use image::metadata::Orientation;
use image::{DynamicImage, RgbImage, RgbaImage};
use libheif_rs::{
    ColorPrimaries, ColorSpace, DecodingOptions, HeifContext, HeifError, HeifErrorCode, ImageHandle, LibHeif,
    RgbChroma, TransferCharacteristics,
};

use super::{Decoded, Header, Profile, on_white};
use crate::tone::{Colour, Primaries, Transfer};
use crate::{Refusal, Size};

static LIBRARY: LazyLock<LibHeif> = LazyLock::new(LibHeif::new);

fn refusal(error: HeifError) -> Refusal {
    match error.code {
        HeifErrorCode::UnsupportedFeature | HeifErrorCode::PluginLoadingError => {
            Refusal::Unsupported("this kind of HEIF".into())
        }
        _ => Refusal::damaged(error),
    }
}

fn open(bytes: &[u8]) -> Result<HeifContext<'_>, Refusal> {
    LazyLock::force(&LIBRARY);
    HeifContext::read_from_bytes(bytes).map_err(refusal)
}

pub(super) fn header(bytes: &[u8]) -> Result<Header, Refusal> {
    let context = open(bytes)?;
    let handle = context.primary_image_handle().map_err(refusal)?;
    let size = Size::new(handle.width(), handle.height());
    Ok(Header { size, orientation: Orientation::NoTransforms, exif: exif(&handle), seconds: None })
}

/// The block starts with the distance to its TIFF header.
fn exif(handle: &ImageHandle) -> Option<Vec<u8>> {
    let block = handle.all_metadata().into_iter().find(|block| block.item_type.0 == *b"Exif")?;
    let (offset, rest) = block.raw_data.split_first_chunk()?;
    Some(rest.get(u32::from_be_bytes(*offset) as usize..)?.to_vec())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Decoded, Refusal> {
    let context = open(bytes)?;
    let handle = context.primary_image_handle().map_err(refusal)?;
    let (chroma, channels) =
        if handle.has_alpha_channel() { (RgbChroma::Rgba, 4) } else { (RgbChroma::Rgb, 3) };
    let mut options = DecodingOptions::new().ok_or(Refusal::Damaged)?;
    options.set_convert_hdr_to_8bit(true);
    // Otherwise tiles that are missing from a truncated file come out black.
    options.set_strict_decoding(true);
    let image = LIBRARY.decode(&handle, ColorSpace::Rgb(chroma), Some(options)).map_err(refusal)?;
    let plane = image.planes().interleaved.ok_or(Refusal::Damaged)?;
    let rows = plane.data.chunks(plane.stride).filter_map(|row| row.get(..plane.width as usize * channels));
    let packed = rows.collect::<Vec<_>>().concat();
    let picture = match chroma {
        RgbChroma::Rgba => RgbaImage::from_raw(plane.width, plane.height, packed).map(DynamicImage::from),
        _ => RgbImage::from_raw(plane.width, plane.height, packed).map(DynamicImage::from),
    };
    Ok(Decoded { pixels: on_white(picture.ok_or(Refusal::Damaged)?), profile: profile(&handle) })
}

fn profile(handle: &ImageHandle) -> Profile {
    if let Some(icc) = handle.color_profile_raw() {
        return Profile::Icc(icc.data);
    }
    let Some(codes) = handle.color_profile_nclx() else { return Profile::Srgb };
    Profile::Coded(Colour {
        transfer: match codes.transfer_characteristics() {
            TransferCharacteristics::ITU_R_BT_2100_0_HLG => Transfer::Hlg,
            TransferCharacteristics::ITU_R_BT_2100_0_PQ => Transfer::Pq,
            _ => Transfer::Standard,
        },
        primaries: match codes.color_primaries() {
            ColorPrimaries::ITU_R_BT_2020_2_and_2100_0 => Primaries::Bt2020,
            ColorPrimaries::SMPTE_EG_432_1 => Primaries::DisplayP3,
            _ => Primaries::Bt709,
        },
    })
}
