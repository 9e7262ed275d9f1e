//! What a version is asked to be. Each role reads only its own part, so a change reruns only what it touches.

use std::collections::BTreeSet;

use jiff::civil::Date;
use knowledge::ItemId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Brief {
    pub seed: u64,
    pub day: Date,
    /// Items to choose from first.
    pub with: Vec<ItemId>,
    /// Items that must not be used.
    pub barred: BTreeSet<ItemId>,
    /// Items that the family has seen in this episode and asked to replace.
    pub seen: BTreeSet<ItemId>,
    /// Raised to make the planner look at the library afresh.
    pub footage_take: u32,
    pub story_take: u32,
    pub music_take: u32,
    /// What the family typed in place of the writer's words.
    pub wording: Wording,
    /// Whether clips get a camera move, because one of them is too still.
    pub move_clips: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub title: Option<String>,
    /// By cut. An empty one means no caption.
    pub captions: Vec<String>,
    pub closing: Option<String>,
}

impl Wording {
    /// In characters.
    pub const LONGEST_TITLE: usize = 80;
    pub const LONGEST_CAPTION: usize = 120;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Photos,
    Words(Wording),
    Music,
    /// The same again, from what the library holds now.
    Remake,
}

impl Brief {
    pub(crate) fn new(seed: u64, day: Date, with: Vec<ItemId>) -> Self {
        Self {
            seed,
            day,
            with,
            barred: BTreeSet::new(),
            seen: BTreeSet::new(),
            footage_take: 0,
            story_take: 0,
            music_take: 0,
            wording: Wording::default(),
            move_clips: false,
        }
    }

    /// `shown` is the footage of the version being changed, and `take` is new to the episode.
    pub(crate) fn changed(mut self, change: Change, shown: &[ItemId], take: u32) -> Self {
        match change {
            Change::Words(wording) => self.wording = wording,
            Change::Music => self.music_take += 1,
            Change::Photos => {
                self.seen.extend(shown);
                self.choose_again(take);
            }
            Change::Remake => {
                self.seen.clear();
                self.with = if self.with.is_empty() { shown.to_vec() } else { self.with };
                self.choose_again(take);
            }
        }
        self
    }

    /// Typed captions were about the old pictures. A typed title and closing line still hold.
    pub(crate) fn choose_again(&mut self, take: u32) {
        self.footage_take = take;
        self.wording.captions.clear();
    }
}
