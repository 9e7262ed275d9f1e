//! A finished short: everything that would go out, and what the family should know about it.

use std::path::PathBuf;

use knowledge::{Eyesight, ItemId};
use media::check::Verdict;
use media::timeline::Timeline;
use serde::{Deserialize, Serialize};
use store::{BlobHash, Blobs};

use crate::roles::planner::Fit;
use crate::{Studio, Wording};

store::text_id! {
    /// The hash of a short's video, cover, subtitles, title and description together.
    Seal
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Short {
    pub title: String,
    pub description: String,
    pub video: BlobHash,
    pub cover: BlobHash,
    pub subtitles: String,
    /// Its files are named by their hashes, so that it survives a move of the home.
    pub timeline: Timeline,
    /// One for each cut.
    pub items: Vec<ItemId>,
    pub checks: Vec<Verdict>,
    pub fit: Fit,
    pub eyesight: Eyesight,
    pub shows_people: bool,
    pub has_clip_sound: bool,
    /// Its folder under `exports/`.
    pub folder: String,
}

impl Short {
    pub fn seal(&self) -> Seal {
        let outgoing =
            serde_json::json!([self.video, self.cover, self.subtitles, self.title, self.description]);
        Seal(BlobHash::of(outgoing.to_string().as_bytes()).0)
    }

    pub fn wording(&self) -> Wording {
        Wording {
            title: Some(self.title.clone()),
            captions: self.timeline.cuts.iter().map(|cut| cut.caption.clone().unwrap_or_default()).collect(),
            closing: self.timeline.closing.as_ref().map(|card| card.text.clone()),
        }
    }
}

impl Studio {
    pub fn videos(&self) -> Blobs {
        self.store.blobs.with_extension("mp4")
    }

    pub fn video_path(&self, short: &Short) -> PathBuf {
        self.videos().path(&short.video)
    }

    /// A stored timeline with real paths, ready to render.
    pub async fn located(&self, timeline: &Timeline, items: &[ItemId]) -> anyhow::Result<Timeline> {
        let items = knowledge::items::get(&mut *self.store.db.read().await?, items).await?;
        Ok(timeline.clone().with_paths(|name| {
            let hash = BlobHash(name.to_string_lossy().into_owned());
            items
                .iter()
                .find(|item| item.hash == hash)
                .map_or_else(|| self.store.blobs.path(&hash), |item| self.library.path_of(item))
        }))
    }
}
