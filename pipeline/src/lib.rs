//! Episodes: the roles that make them, their checks, and the decisions about them.
//!
//! A front makes typed requests inside its own transaction, and hears back through [`Notice`]s.
//! Nothing here knows about Slack.

pub mod background;
mod brief;
mod calendar;
pub mod decisions;
mod delivery;
pub mod episodes;
pub mod footage;
mod notice;
mod production;
pub mod requests;
pub mod roles;
mod settings;
mod short;
pub mod steps;
pub mod words;

use std::sync::Arc;

pub use brief::{Change, Wording};
pub use delivery::file_name;
pub use episodes::{Episode, EpisodeId, State, Version, VersionId};
use knowledge::Library;
use media::render::{Cache, Options};
pub use notice::{Audience, Event, Failure, Notice, Person, Stage};
pub use production::Progress;
pub use settings::{EpisodeSettings, ScheduleSettings, Settings};
pub use short::{Seal, Short};
use store::Store;

/// Cheap to clone.
#[derive(Clone)]
pub struct Studio {
    pub store: Store,
    pub library: Library,
    pub settings: Arc<Settings>,
    /// All chance comes from here, so that a test can repeat itself.
    seed: u64,
    on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Studio {
    pub fn new(store: Store, library: Library, settings: Settings, seed: u64) -> Self {
        Self { store, library, settings: Arc::new(settings), seed, on_progress: Arc::new(drop) }
    }

    pub fn reporting_to(self, on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Arc::new(on_progress), ..self }
    }

    pub fn render_options(&self) -> Options {
        let on_progress = self.on_progress.clone();
        Options {
            progress: Box::new(move |done, total| on_progress(Progress::Frames { done, total })),
            ..Options::new(self.store.process.scratch(), Some(Cache::at(self.render_cache())))
        }
    }

    fn render_cache(&self) -> std::path::PathBuf {
        self.store.home.cache().join("render")
    }
}

/// Runs blocking media work that stops, children and all, if this future is dropped.
pub async fn cancellable<T: Send + 'static>(
    work: impl FnOnce(media::Cancel) -> T + Send + 'static,
) -> anyhow::Result<T> {
    struct CancelOnDrop(media::Cancel);
    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.cancel();
        }
    }
    let guard = CancelOnDrop(media::Cancel::default());
    let cancel = guard.0.clone();
    store::blocking(move || work(cancel)).await
}
