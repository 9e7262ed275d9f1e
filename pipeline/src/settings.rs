use std::path::PathBuf;

use jiff::tz::TimeZone;
use media::timeline::Look;
use serde::{Deserialize, Serialize};

use crate::words::Language;

#[derive(Clone, Debug)]
pub struct Settings {
    pub language: Language,
    pub zone: TimeZone,
    pub episodes: EpisodeSettings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EpisodeSettings {
    /// By default each episode picks one.
    pub look: Option<Look>,
    pub stickers: bool,
    /// A picture for the title and the closing card, in place of the season's.
    pub artwork: Option<PathBuf>,
    /// The studio's own captions are repeated below in this language.
    pub second_language: Option<Language>,
}

impl Default for EpisodeSettings {
    fn default() -> Self {
        Self { look: None, stickers: true, artwork: None, second_language: None }
    }
}

/// Accepted so that a settings file can carry it. Episodes are made only on request, whatever it says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScheduleSettings {
    pub per_day: Option<u8>,
}
