//! The vision model: fetched once, loaded when needed, and dropped when idle.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use media::RgbImage;
use models::{Embedding, ImageTower, Sight, TextTower, Vocabulary};
use serde::{Deserialize, Serialize};
use store::Home;

use crate::VisionSettings;

pub(crate) const IDLE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Eyesight {
    Ready,
    /// Switched on, but the model is not here yet.
    Missing,
    Off,
}

pub struct Eyes {
    settings: VisionSettings,
    /// Shared by all of a user's homes, since the model is large.
    cache: PathBuf,
    images: Loaded<(Vocabulary, ImageTower)>,
    texts: Loaded<TextTower>,
}

impl Eyes {
    pub fn new(settings: &VisionSettings, home: &Home) -> Self {
        let cache = directories::BaseDirs::new()
            .map_or_else(|| home.cache(), |user| user.cache_dir().join("kinreel"));
        let cache = cache.join("siglip2-base-patch16-224");
        Self { settings: settings.clone(), cache, images: Loaded::default(), texts: Loaded::default() }
    }

    pub fn folder(&self) -> &Path {
        self.settings.folder.as_deref().unwrap_or(&self.cache)
    }

    pub fn state(&self) -> Eyesight {
        match (self.settings.enabled, models::is_present(self.folder())) {
            (false, _) => Eyesight::Off,
            (true, false) => Eyesight::Missing,
            (true, true) => Eyesight::Ready,
        }
    }

    /// Downloads the model if it is wanted and missing.
    pub async fn fetch(&self, progress: impl Fn(u64)) -> anyhow::Result<()> {
        match (self.state(), &self.settings.folder) {
            (Eyesight::Missing, None) => models::download(&self.cache, progress).await,
            (Eyesight::Missing, Some(folder)) => {
                anyhow::bail!(
                    "{} does not hold model.safetensors and tokenizer.json of {}",
                    folder.display(),
                    models::MODEL
                )
            }
            _ => Ok(()),
        }
    }

    /// Blocks. Its errors are the model's, where those of `see` may be a picture's.
    pub(crate) fn open(&self) -> anyhow::Result<Arc<(Vocabulary, ImageTower)>> {
        self.images
            .get(|| Ok((Vocabulary::load(self.folder(), &self.cache)?, ImageTower::load(self.folder())?)))
    }

    /// Blocks.
    pub(crate) fn see(&self, picture: &RgbImage) -> anyhow::Result<Sight> {
        let (vocabulary, tower) = &*self.open()?;
        tower.see(picture, vocabulary)
    }

    /// Blocks.
    pub(crate) fn read(&self, text: &str) -> anyhow::Result<Embedding> {
        self.texts.get(|| TextTower::load(self.folder()))?.embed(text)
    }

    pub(crate) fn unload_if_idle(&self) {
        self.images.unload_after(IDLE);
        self.texts.unload_after(IDLE);
    }

    pub fn unload(&self) {
        self.images.unload_after(Duration::ZERO);
        self.texts.unload_after(Duration::ZERO);
    }
}

struct Loaded<T>(Mutex<Option<(Arc<T>, Instant)>>);

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Loaded<T> {
    fn get(&self, load: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<Arc<T>> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = slot.take().map_or_else(|| load().map(Arc::new), |(value, _)| Ok(value))?;
        *slot = Some((value.clone(), Instant::now()));
        Ok(value)
    }

    fn unload_after(&self, idle: Duration) {
        if let Ok(mut slot) = self.0.try_lock() {
            slot.take_if(|(_, used)| used.elapsed() >= idle);
        }
    }
}
