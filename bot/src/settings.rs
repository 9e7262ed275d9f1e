//! `kinreel.toml`, the one source of settings. Each crate defines its own section.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::Context;
use jiff::tz::TimeZone;
use knowledge::{LibrarySettings, VisionSettings};
use pipeline::words::Language;
use pipeline::{EpisodeSettings, ScheduleSettings};
use serde::Deserialize;
use store::Home;
use store::files::{self, Access};
use toml_edit::DocumentMut;

use crate::slack::SlackSettings;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub language: Language,
    pub timezone: Option<String>,
    pub slack: SlackSettings,
    pub vision: VisionSettings,
    pub library: LibrarySettings,
    pub episodes: EpisodeSettings,
    pub schedule: ScheduleSettings,
}

impl Settings {
    pub fn load(home: &Home) -> anyhow::Result<Self> {
        let wrong = || format!("{} is wrong", home.settings().display());
        let mut settings: Self = toml::from_str(&read_text(&home.settings())?).with_context(wrong)?;
        settings.zone().with_context(wrong)?;
        let user = directories::BaseDirs::new();
        let paths = settings
            .library
            .watch
            .iter_mut()
            .chain(&mut settings.vision.folder)
            .chain(&mut settings.episodes.artwork);
        for path in paths {
            *path = match (path.strip_prefix("~"), &user) {
                (Ok(rest), Some(user)) => user.home_dir().join(rest),
                _ => home.root().join(&path),
            };
        }
        Ok(settings)
    }

    pub fn zone(&self) -> anyhow::Result<TimeZone> {
        let named = |name: &str| {
            TimeZone::get(name.trim())
                .with_context(|| format!("`timezone` must be a name such as \"Asia/Seoul\", not {name:?}"))
        };
        self.timezone.as_deref().map_or_else(|| Ok(TimeZone::system()), named)
    }

    /// Changes the file atomically, keeping its comments and everything else in it.
    pub fn edit(home: &Home, change: impl FnOnce(&mut DocumentMut)) -> anyhow::Result<()> {
        let mut document: DocumentMut = read_text(&home.settings())?.parse()?;
        for section in ["slack", "vision"] {
            let mut table = toml_edit::Table::new();
            table.set_implicit(true);
            document.entry(section).or_insert(table.into());
        }
        change(&mut document);
        home.create()?;
        Ok(files::write(&home.settings(), document.to_string().as_bytes(), Access::Ordinary)?)
    }
}

/// A file that is not there is an empty one.
pub(crate) fn read_text(path: &Path) -> anyhow::Result<String> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(String::new())
        }
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}
