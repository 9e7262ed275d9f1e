//! What ffprobe says about a file.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;

use crate::ffmpeg::Tool;
use crate::{Cancel, CaptureTime, Refusal, Result, Size};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Report {
    streams: Vec<Track>,
    format: Container,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Container {
    format_name: String,
    duration: String,
    tags: HashMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Track {
    pub index: u32,
    pub codec_name: String,
    pub width: u32,
    pub height: u32,
    pub field_order: String,
    pub color_space: String,
    pub color_transfer: String,
    pub color_primaries: String,
    codec_type: String,
    pix_fmt: String,
    sample_fmt: String,
    sample_aspect_ratio: String,
    avg_frame_rate: String,
    bit_rate: String,
    duration: String,
    disposition: Disposition,
    side_data_list: Vec<SideData>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Disposition {
    default: u8,
    attached_pic: u8,
}

#[derive(Deserialize)]
struct SideData {
    rotation: Option<f64>,
}

impl Report {
    pub fn read(path: &Path) -> Result<Self> {
        let tool = Tool::ffprobe().options("-of json -show_format -show_streams").input(path);
        let json = tool.output(&Cancel::default())?;
        Ok(serde_json::from_str(&String::from_utf8_lossy(&json)).map_err(Refusal::damaged)?)
    }

    pub fn container(&self) -> &str {
        &self.format.format_name
    }

    pub fn seconds(&self) -> Option<f64> {
        positive(&self.format.duration)
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.format.tags.get(name).map(String::as_str)
    }

    /// Apple's tag survives editing and names the time zone, so it comes first.
    pub fn taken_at(&self) -> Option<CaptureTime> {
        ["com.apple.quicktime.creationdate", "creation_time"]
            .into_iter()
            .find_map(|name| self.tag(name)?.parse().ok())
    }

    pub fn has_any_picture(&self) -> bool {
        self.pictures().next().is_some()
    }

    /// The track that a player would show.
    pub fn picture(&self) -> Option<&Track> {
        let usable = self.pictures().filter(|track| has_decoder(&track.pix_fmt) && track.size().pixels() > 0);
        usable.rev().max_by_key(|track| (track.disposition.default, track.size().pixels()))
    }

    /// Skips what cannot be decoded, such as an iPhone's spatial track.
    pub fn sound(&self) -> Option<&Track> {
        let usable =
            self.streams.iter().filter(|track| track.codec_type == "audio" && has_decoder(&track.sample_fmt));
        usable.rev().max_by_key(|track| track.disposition.default)
    }

    fn pictures(&self) -> impl DoubleEndedIterator<Item = &Track> {
        self.streams.iter().filter(|track| track.codec_type == "video" && track.disposition.attached_pic == 0)
    }
}

impl Track {
    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    pub fn seconds(&self) -> Option<f64> {
        positive(&self.duration)
    }

    pub fn frame_rate(&self) -> Option<f64> {
        ratio(&self.avg_frame_rate, '/')
    }

    pub fn bits_a_pixel(&self) -> Option<f64> {
        Some(positive(&self.bit_rate)? / self.frame_rate()? / self.size().pixels() as f64)
    }

    pub fn pixel_aspect(&self) -> f64 {
        ratio(&self.sample_aspect_ratio, ':').unwrap_or(1.0)
    }

    /// The rotation may be in any entry: Dolby Vision's record comes before it.
    pub fn is_sideways(&self) -> bool {
        let degrees = self.side_data_list.iter().find_map(|entry| entry.rotation).unwrap_or(0.0);
        (degrees.rem_euclid(180.0) - 90.0).abs() < 1.0
    }
}

/// ffprobe learns a track's pixel or sample format only by decoding some of it.
fn has_decoder(format: &str) -> bool {
    !matches!(format, "" | "unknown")
}

fn positive(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0)
}

fn ratio(text: &str, separator: char) -> Option<f64> {
    let (above, below) = text.split_once(separator)?;
    Some(positive(above)? / positive(below)?)
}
